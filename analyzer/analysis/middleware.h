#pragma once

#include <vector>

#include "analysis/contexts.h"

namespace stallcheck::analysis {

// The functions that see a request before this entry point does, in order: middleware that is mounted in its package on
// a prefix of its URL, and those that stand before it in its own registration. None for kNone.
std::vector<FunctionId> middlewareBefore(const Code& code, const Contexts& contexts, EntryId entry);

}  // namespace stallcheck::analysis
