#pragma once

#include <vector>

#include "link/program.h"

namespace stallcheck::link {

// The files that an Import with a computed specifier can load: those that fit its constant parts.
std::vector<FileId> computedImports(const Program& program, NodeId import, const ir::ImportResolver& resolve);

}  // namespace stallcheck::link
