#include "report/costs.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/text.h"
#include "report/wording.h"

namespace stallcheck::report {
namespace {

constexpr size_t kStallWidth = 9;
constexpr size_t kWidestName = 60;
constexpr size_t kTermsShown = 3;
constexpr double kShareWorthDetail = 0.1;  // of the budget

std::string titleOf(const Route& route) {
  const Entry& entry = route.entry;
  return printable(entry.name) +
         (entry.exposure == Exposure::Public ? "" : fmt::format(" ({})", nameOf(entry.exposure)));
}

std::string describeSize(const Route::Size& size) {
  std::string_view basis = "assumed";
  if (size.judgedAt == size.expected) basis = "expected";
  if (size.judgedAt == size.max) basis = "at most";
  return printable(fmt::format("{}: {} {} ({})", size.name, amount(size.judgedAt, size.unit), basis, size.origin));
}

std::string renderDetails(const Route& route, double budgetMs, const Terminal& terminal, bool unfold) {
  std::string text;
  const auto addLine = [&](std::string_view line, const Place* place = nullptr) {
    text += padded("", kStallWidth + 2).append(line);
    text += place == nullptr ? "\n" : "  " + terminal.paint(Ink::Faint, terminal.place(*place)) + '\n';
  };
  if (const auto [stalls, maxMs] = route.observed; stalls > 0)
    addLine(fmt::format("observed: {}, the longest {}", counted(stalls, "stall"), duration(maxMs)));
  if (route.budgetReachedAt) {
    addLine(printable(
        fmt::format("{}; {:g} ms at about {}", route.formula, budgetMs, amount(*route.budgetReachedAt, route.unit))));
  } else if (!route.sizes.empty()) {
    addLine(printable(route.formula));
  }
  if (!unfold && route.stallMs < budgetMs * kShareWorthDetail) return text;
  for (const Route::Size& size : route.sizes) addLine(describeSize(size), &size.source);
  const size_t shown = unfold ? route.terms.size() : std::min(route.terms.size(), kTermsShown);
  for (const Route::Term& term : std::span(route.terms).first(shown)) addLine(duration(term.ms) + " at", &term.place);
  if (shown < route.terms.size()) addLine("and " + counted(route.terms.size() - shown, "smaller step"));
  return text;
}

std::string renderTotals(const Report& report) {
  if (report.since.empty() && report.routes.empty()) return "";
  if (report.routes.empty()) return fmt::format("No cost has risen since {}.\n", printable(report.since));
  const auto passes = [&](const Route& route) { return route.stallMs > report.budgetMs; };
  return fmt::format("\n{}{}, {} over the budget of {:g} ms. The times are estimates.\n",
                     counted(report.routes.size(), "entry point"),
                     report.since.empty() ? "" : " with a higher cost than at " + printable(report.since),
                     std::ranges::count_if(report.routes, passes), report.budgetMs);
}

}  // namespace

std::string renderCosts(const Report& report, const Terminal& terminal, bool unfold) {
  size_t width = 0;
  for (const Route& route : report.routes) width = std::min(std::max(width, widthOf(titleOf(route))), kWidestName);
  std::string text;
  for (const Route& route : report.routes) {
    const std::string stall = fmt::format("{:>{}}", duration(route.stallMs), kStallWidth);
    text += fmt::format("{}  {}  {}", terminal.paint(route.stallMs > report.budgetMs ? Ink::Warning : Ink::Bold, stall),
                        padded(titleOf(route), width), terminal.paint(Ink::Faint, terminal.place(route.entry.place)));
    if (!report.since.empty()) text += route.previousMs ? "  was " + duration(*route.previousMs) : "  new";
    text += '\n' + renderDetails(route, report.budgetMs, terminal, unfold);
  }
  return text + renderTotals(report) + renderCoverage(report);
}

}  // namespace stallcheck::report
