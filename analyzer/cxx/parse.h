#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cxx_driver/unit_report.h"

namespace stallcheck::cxx {

// Parses one translation unit and summarises each file of it that lies under `root`. `command` starts with the real
// path of Clang's program. Empty, with the reason on standard error, when Clang would not start the parse.
std::optional<cxx_driver::UnitReport> summariseUnit(const std::string& root, const std::vector<std::string>& command);

}  // namespace stallcheck::cxx
