// Counted repeats such as {1,160} are analysed twice: shrunk, so that they cannot pass for growth, and opened, as
// loops.
#pragma once

#include <cstdint>
#include <optional>

#include "regex/pattern.h"

namespace stallcheck::regex {

// True too of a bound so high that it saves nothing.
bool isLoop(const Node& node);
bool hasLoop(const Pattern& pattern);

struct ShrunkPattern {
  Pattern pattern;
  std::uint32_t largestBound;  // of those that were lowered
};
// Nothing when no bound is large.
std::optional<ShrunkPattern> withSmallCounts(const Pattern& pattern);
// Nothing when the counted repeats allow too few ways to match for any input to be slow.
std::optional<Pattern> withOpenCounts(const Pattern& pattern);

}  // namespace stallcheck::regex
