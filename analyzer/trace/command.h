#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace stallcheck::trace {

struct TraceOptions {
  std::vector<std::string> command;  // what follows `--`
  std::string format = "text";       // --format text|json
  std::string output;                // --output FILE; empty for standard error
  double budgetMs = 100;             // --budget MS, or the project's
  std::filesystem::path root;        // the project's root, found from the current folder
  // What `check --format json` prints for the root. Called once, after the command has ended.
  std::function<std::string()> checkAsJson;
};

// Returns the exit status, and throws UserError for status 2.
int runTrace(const TraceOptions& options);

}  // namespace stallcheck::trace
