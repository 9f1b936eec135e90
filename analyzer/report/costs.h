// The text of `stallcheck costs`.
#pragma once

#include <string>

#include "report/report.h"
#include "report/terminal.h"

namespace stallcheck::report {

// Without `unfold`, only the costly routes show their sizes and their costliest terms.
std::string renderCosts(const Report& report, const Terminal& terminal, bool unfold);

}  // namespace stallcheck::report
