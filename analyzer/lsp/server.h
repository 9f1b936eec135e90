#pragma once

#include "workspace/options.h"

namespace stallcheck::lsp {

// Speaks the Language Server Protocol on standard input and output until the client leaves, and returns the exit
// status. Every project that the client opens is analysed with `options`, under a root of its own.
int serve(workspace::Options options);

}  // namespace stallcheck::lsp
