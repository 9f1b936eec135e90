// Findings that are already known, from the baseline file or from an earlier commit.
#pragma once

#include <compare>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "report/report.h"

namespace stallcheck::workspace {

inline constexpr std::string_view kBaselineName = "stallcheck-baseline.json";

// It holds no line, so that it outlives edits around it.
struct Known {
  std::string file;
  std::string function;
  std::string rule;
  std::string code;
  Severity severity = Severity::Note;
  std::string entry;  // tells twins apart, where it can
  auto operator<=>(const Known&) const = default;
};

Known knownAs(const report::Finding& finding);

struct Comparison {
  std::vector<report::Finding> fresh;  // absent before, or graver now
  std::vector<Known> kept;             // matched, under today's file name and at the lower of the two severities
  std::vector<Known> unmatched;
};

// Where the code of a file may be today.
struct Moves {
  std::function<bool(const std::string& file)> isGone;                       // then in any file with no known finding
  std::function<std::vector<std::string>(const std::string& file)> heirsOf;  // of a file that is still there
};

// Each known finding answers for one of today's at most.
Comparison compare(std::vector<report::Finding> findings, const std::vector<Known>& known, const Moves& moves);

// Both throw UserError.
std::vector<Known> readBaseline(const std::filesystem::path& file);
void writeBaselineFile(const std::filesystem::path& file, std::vector<Known> known);

}  // namespace stallcheck::workspace
