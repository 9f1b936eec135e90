// How a cost, its sizes and their evidence become a severity.
#include <cmath>

#include "rules/check.h"

namespace stallcheck::rules {
namespace {

// A step that costs less than this share of the budget is not what makes several steps a stall.
constexpr double kLeastJointShare = 0.1;

bool isCertain(const Size& size) { return size.isProven() && size.mixedAt == kNone; }

}  // namespace

Severity severityOf(const Size& size) {
  if (!isCertain(size)) return Severity::Note;
  return size.isClients() ? Severity::Error : Severity::Warning;
}

void Report::lower(std::string reason) {
  if (std::exchange(severity, Severity::Note) != Severity::Note) lowered = std::move(reason);
}

Stalls& Check::stalls() { return stalls_ ? *stalls_ : stalls_.emplace(analysis, works, sizes, prices, yields); }

std::optional<double> Check::jointStall(const Report& report) {
  const EntryId entry = contexts.serves(report.node) ? contexts.routeTo(report.node, report.chain).entry : kNone;
  if (entry == kNone) return std::nullopt;
  const Polynomial steps = stalls().ofEntry(graph.entries()[entry]).stall().map([&](const Term& term) {
    const bool counts = !term.isPlainPass && term.ms >= budgetMs * kLeastJointShare && term.ms < budgetMs &&
                        std::ranges::all_of(term.factors, isCertain, &Factor::size);
    return counts ? Polynomial(term) : Polynomial();
  });
  return steps.ms() >= budgetMs && steps.terms()[0]->site == report.node ? std::optional(steps.ms()) : std::nullopt;
}

std::string Check::assumption(const Size& size, Measure measure) const {
  if (!size.isProven() || size.expected >= size.max) return "";
  const bool inBytes = measure == Measure::Bytes ? size.shape != Shape::List : size.shape == Shape::Text;
  const std::string amount =
      inBytes
          ? bytesText(size.expected)
          : fmt::format("{} {}", countText(rounded(size.expected / (measure == Measure::Bytes ? kBytesPerRecord : 1))),
                        unitOf(size));
  const Table* table = sizes.tableOf(size);
  if (table == nullptr) return fmt::format("{} (`[sizes]` corrects this)", amount);
  return fmt::format("{}, as {}{}{}", amount, describeWriter(*table),
                     size.isChildren   ? " and the query picks one row's children"
                     : size.isFiltered ? " and the query picks a part"
                                       : "",
                     table->writer == Table::Writer::Declared ? "" : " (`[tables]` corrects this)");
}

void Check::weigh(Report& report, double ms, std::initializer_list<Size> judged, Measure measure) {
  const auto isChosen = [](const Size& size) {
    return (size.isClients() || size.origin == Origin::Inflated) && size.expected >= size.max;
  };
  const auto isExpected = [&](const Size& size) { return size.origin >= Origin::Presumed && !isChosen(size); };
  report.severity = std::ranges::any_of(judged, isChosen) && std::ranges::none_of(judged, isExpected)
                        ? Severity::Error
                        : Severity::Warning;
  std::string assumptions;
  for (const Size& size : judged) {
    explain(report, size, measure);
    const std::string text = assumption(size, measure);
    if (assumptions.find(text) == std::string::npos)
      assumptions += (assumptions.empty() ? "; assumed: " : ", and ") + text;
    if (!size.isProven())
      report.lower(size.isCut ? "the analysis met its limit before it found the size"
                              : "the size of its data is not known");
  }
  report.message += assumptions;
  if (report.severity == Severity::Note) return;
  report.stallMs = report.weightMs = ms;
  if (!std::ranges::all_of(judged, isCertain))
    report.lower("its size comes by a field or a call that other data shares");
  const auto isKeptElsewhere = [&](const Size& size) {
    return size.isClients() && isExpected(size) && program.fileOf(size.source) != program.fileOf(report.node);
  };
  if (std::ranges::any_of(judged, isKeptElsewhere))
    report.lower("a client's data gets here only by way of the server's own state");
  if (ms >= budgetMs || report.severity == Severity::Note) return;
  if (const std::optional<double> joint = ms >= budgetMs * kLeastJointShare ? jointStall(report) : std::nullopt) {
    report.stallMs = report.weightMs = *joint;
    report.message += fmt::format("; with the other steps of the same turn it takes {}", durationText(*joint));
  } else {
    report.lower(fmt::format("it takes about {} at the {} size", durationText(ms),
                             assumptions.empty() ? "largest" : "expected"));
  }
}

}  // namespace stallcheck::rules
