#pragma once

#include <string>
#include <vector>

#include "harness/bench.h"

namespace stallcheck::harness {

// A costs file with the prices of the benchmarks in `folders`, or of the shipped ones; only those of `packages`, if any
// are named. One that cannot be measured becomes a comment with the reason. Throws UserError and Interrupted.
std::string calibrateLibraries(const Bench& bench, const std::vector<std::string>& folders,
                               const std::vector<std::string>& packages);

}  // namespace stallcheck::harness
