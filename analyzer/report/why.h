#pragma once

#include <string>

#include "report/report.h"
#include "report/terminal.h"

namespace stallcheck::report {

// Plain lines of text, with terminal escapes only when `terminal` has colour.
std::string renderWhy(const Why& why, const Terminal& terminal = {});

}  // namespace stallcheck::report
