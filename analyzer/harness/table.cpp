#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "harness/formats.h"
#include "harness/wording.h"
#include "report/terminal.h"

namespace stallcheck::harness {
namespace {

using Row = std::vector<std::string>;

// The first and last columns hold words, and those between them figures.
std::string layOut(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row.front(), widths.front());
    for (size_t i = 1; i + 1 < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += "  " + row.back();
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

void addRows(std::vector<Row>& rows, const Result& result) {
  const std::string name = report::printable(result.name);
  const std::string verdict(nameOf(result.verdict));
  if (result.curves.empty()) {
    rows.push_back({name, "-", "-", "-", "-", "-", "-", verdict});
    return;
  }
  const Run& blocking = result.blocking();
  const Run& fixed = result.worstFix();
  rows.push_back({name, report::printable(amount(blocking.size, result.unit)), stall(blocking),
                  percent(blocking.utilisation), stall(fixed), percent(fixed.utilisation), formula(result.growth),
                  verdict});
  if (result.curves.size() == 2) return;
  for (const Curve& fix : std::span(result.curves).subspan(1)) {
    const Run& run = fix.points.back();
    rows.push_back({"  " + report::printable(fix.form), "", "", "", stall(run), percent(run.utilisation), "", ""});
  }
}

std::string notesOn(const Result& result) {
  const std::string name = report::printable(result.name);
  std::string notes = result.reason.empty() ? "" : fmt::format("{}: {}\n", name, report::printable(result.reason));
  for (const auto line : std::views::split(result.output, '\n'))
    notes += fmt::format("  | {}\n", report::printable(std::string_view(line.begin(), line.end())));
  for (const Curve& curve : result.curves) {
    const Run& run = curve.points.back();
    const std::string form = report::printable(curve.form);
    if (run.stopped)
      notes += fmt::format("{}: `{}` did not yield, and was stopped after {}\n", name, form, duration(run.stallMs));
    if (run.status >= 400 && result.verdict == Verdict::Confirmed) {
      notes += fmt::format("{}: `{}` refuses the request, with status {}\n", name, form, run.status);
    }
  }
  if (result.timesVictim && !result.curves.empty()) {
    notes += fmt::format("{}: the times are another request's wait; the loop itself stalled for {}\n", name,
                         duration(result.blocking().loopMs));
  }
  return notes;
}

}  // namespace

std::string toTable(const Results& results) {
  std::vector<Row> rows = {{"fixture", "size", "blocking", "busy", "fixed", "busy", "growth", "verdict"}};
  std::string notes;
  for (const Result& result : results.fixtures) {
    addRows(rows, result);
    notes += notesOn(result);
  }
  const auto count = [&](Verdict verdict) { return std::ranges::count(results.fixtures, verdict, &Result::verdict); };
  return fmt::format(
      "{}\n{}{}Times are the longest stall; `busy` is the loop's utilisation. Budget {:g} ms; {}.\n"
      "{} confirmed, {} refuted, {} inconclusive\n",
      layOut(rows), notes, notes.empty() ? "" : "\n", results.budgetMs, report::printable(results.machine),
      count(Verdict::Confirmed), count(Verdict::Refuted), count(Verdict::Inconclusive));
}

std::string toMarkdown(const Results& results, std::string_view rule) {
  std::string items;
  for (const Result& result : results.fixtures) {
    if (result.rule != rule || result.curves.empty()) continue;
    const Run& blocking = result.blocking();
    items += fmt::format("- {} (`{}`).\n  At {}: ", result.summary, result.name, amount(blocking.size, result.unit));
    items += blocking.stopped ? "no end before the fix" : stall(blocking) + " before the fix";
    for (const Curve& fix : std::span(result.curves).subspan(1)) {
      const std::string how = fix.form == "fixed" ? "after" : "with " + fix.form.substr(fix.form.find('-') + 1);
      items += fmt::format(", {} {}", stall(fix.points.back()), how);
    }
    items += ".\n";
    if (result.growth && result.budgetReachedAt) {
      items += fmt::format("  It grows as {} and reaches {:g} ms at {}.\n", formula(result.growth), results.budgetMs,
                           amount(*result.budgetReachedAt, result.unit));
    }
  }
  if (items.empty()) return "";
  return fmt::format(
      "## Measured\n\nThe longest that another client waited, on {}.\n"
      "`stallcheck measure --rule {}` measures it on your machine.\n\n{}",
      results.machine, rule, items);
}

}  // namespace stallcheck::harness
