#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/report.h"

namespace stallcheck::trace {

struct TraceOptions {
  std::vector<std::string> operands;  // the command, or further profiles
  std::vector<std::string> profiles;  // --from FILE
  bool strict = false;                // --strict
  std::string format = "text";        // --format text|json
  std::string output;                 // --output FILE; empty for standard error, or standard output with --from
  double budgetMs = 100;              // --budget MS, or the project's
  std::filesystem::path root;         // the project's root, found from the current folder
  // The answers of `check` and `why` for the root. They are asked for after the command has ended.
  std::function<report::Report()> check;
  std::function<std::optional<report::Why>(const std::string& file, uint32_t line)> why;
};

// Returns the exit status, and throws UserError for status 2.
int runTrace(const TraceOptions& options);

}  // namespace stallcheck::trace
