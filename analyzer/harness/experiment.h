#pragma once

#include <functional>
#include <string>

#include "harness/bench.h"
#include "harness/fixture.h"
#include "harness/results.h"

namespace stallcheck::harness {

// Runs every form at every size and judges the largest. Throws Broken and Interrupted.
void measureInto(Result& result, const Fixture& fixture, const Bench& bench, double budgetMs,
                 const std::function<void(const std::string& step)>& onStep);

}  // namespace stallcheck::harness
