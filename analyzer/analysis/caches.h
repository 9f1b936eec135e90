#pragma once

#include "analysis/code.h"

namespace stallcheck::analysis {

// For code that runs only when a lasting table lacks a key, and whose function then stores that key: the key. Else
// kNone.
NodeId missedKeyAt(const Code& code, NodeId node);

// Whether a call runs only when a check has found its path missing, and that path is the same for every request.
bool createsFixedPath(const Code& code, NodeId call);

}  // namespace stallcheck::analysis
