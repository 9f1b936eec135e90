// Reports for people.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "finding/rule_info.h"
#include "report/report.h"
#include "report/terminal.h"

namespace stallcheck::report {

struct TextOptions {
  Terminal terminal;
  std::optional<Severity> lowestShown;  // by default warnings, or notes when there is no entry point
  bool unfold = false;                  // every finding and every step of a path in full
};

std::string renderText(const Report& report, const TextOptions& options);
// A line for each finding and nothing else; renderConciseSummary() has the rest.
std::string renderConcise(const Report& report, const TextOptions& options);
std::string renderConciseSummary(const Report& report, const TextOptions& options);
// How many files, entry points and problems there are.
std::string renderCoverage(const Report& report);
std::string renderEntries(const Report& report, const Terminal& terminal);
std::string renderUnreached(const Report& report, const Terminal& terminal);
std::string renderRules(std::span<const RuleInfo> rules, const Terminal& terminal);
std::string renderProblems(const Report& report, const Terminal& terminal);

// One of our own Markdown pages.
std::string renderPage(std::string_view markdown, const Terminal& terminal);

}  // namespace stallcheck::report
