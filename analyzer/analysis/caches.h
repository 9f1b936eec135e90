#pragma once

#include "analysis/code.h"

namespace stallcheck::analysis {

// For code that runs only when a lasting table lacks a key, and whose function then stores that key: the key. Else
// kNone.
NodeId missedKeyAt(const Code& code, NodeId node);

}  // namespace stallcheck::analysis
