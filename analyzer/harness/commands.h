// The command `measure`. It returns its exit status, and throws UserError for status 2.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::harness {

struct MeasureOptions {
  std::vector<std::string> folders;   // DIR...; empty for the shipped fixtures
  std::string format = "text";        // --format text|json|html
  std::string output;                 // --output FILE; empty for standard output
  std::vector<std::string> rules;     // --rule ID: only the fixtures of these rules
  std::string language;               // --language js|cxx; empty for both
  double budgetMs = 100;              // --budget MS
  bool calibrate = false;             // --calibrate: write the constants of rules/costs.toml instead
  bool libraries = false;             // --libraries: calibrate library calls, by the benchmarks in `folders`
  std::vector<std::string> packages;  // --package NAME: only the benchmarks of these packages
  std::string from;                   // --from FILE: report an earlier run's JSON instead of measuring
};

int runMeasure(const MeasureOptions& options);

// The measured before and after of a rule's shipped fixtures, as a Markdown section; empty when it has none.
std::string measuredCostOf(std::string_view rule);

}  // namespace stallcheck::harness
