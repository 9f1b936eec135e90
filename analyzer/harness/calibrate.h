#pragma once

#include <string>
#include <string_view>

#include "harness/bench.h"

namespace stallcheck::harness {

// The shipped rules/costs.toml with this machine's figures. What cannot be measured here, or is not of `language`
// when that is given, becomes a comment, so that the shipped figure applies. Throws Broken and Interrupted.
std::string calibrate(const Bench& bench, std::string_view language);

}  // namespace stallcheck::harness
