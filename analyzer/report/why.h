#pragma once

#include <string>

#include "report/report.h"

namespace stallcheck::report {

// Plain lines of text, with terminal escapes only when `color` is set.
std::string renderWhy(const Why& why, bool color = false);

}  // namespace stallcheck::report
