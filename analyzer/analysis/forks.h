#pragma once

#include "analysis/once.h"

namespace stallcheck::analysis {

// Code that runs only in the child of a `fork`, also one that a wrapper makes, and that holds no event loop.
std::vector<Regions::Range> findForkedRanges(const Code& code, std::span<const Fact> facts);

}  // namespace stallcheck::analysis
