#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cxx_driver/unit_report.h"

namespace stallcheck::cxx {

// Parses one translation unit and summarises each file of it that lies under `root`. `command` starts with the real
// path of Clang's program. Empty, with the reason on standard error, when Clang would not start the parse.
std::optional<cxx_driver::UnitReport> summariseUnit(const std::string& root, const std::vector<std::string>& command);

// Compiles a header of libraries' includes into `output`. The report lists only what was read. Empty after any error.
std::optional<cxx_driver::UnitReport> precompile(const std::string& root, const std::vector<std::string>& command,
                                                 const std::string& output);

}  // namespace stallcheck::cxx
