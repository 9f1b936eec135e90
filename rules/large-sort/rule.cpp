#include <cmath>

#include "rules/check.h"

namespace stallcheck::rules {
namespace {

// The n at which n log2 n comparisons take the budget.
double itemsFor(double comparisons) {
  double items = std::max(comparisons, 2.0);
  for (int round = 0; round < 6; ++round) items = std::max(comparisons / std::log2(items), 2.0);
  return items;
}

// Whether the comparison, or a step of the chain before it, takes the items for objects.
bool readsFields(const Check& check, const Work& work) {
  const Program& program = check.program;
  for (NodeId node = work.node; node < program[work.node].after; ++node) {
    const NodeId item = program.is(node, Kind::Member) ? program.parameterRead(Member(program, node).object) : kNone;
    if (item != kNone && program.contains(work.node, item) && !isCallee(program, node) &&
        measured(check.code, node) == kNone)
      return true;
  }
  return false;
}

}  // namespace

void largeSort(Check& check) {
  for (const Work& work : check.works) {
    if (work.kind != models::Work::Kind::Sort || !check.matters(work.node)) continue;
    const Size size = work.size(check.sizes, check.program);
    if (!size.isProven()) continue;
    const double unit = check.prices.ofWork(work, size).ns / 1e6;
    const double items = std::max(pricedAmount(size, Measure::Items), 2.0);
    const Cost cost{"n log n", rounded(itemsFor(check.budgetMs / unit)), std::string(unitOf(size))};
    std::string help =
        size.origin == Origin::Rows || size.origin == Origin::Presumed ? "let the database sort and limit the rows"
        : size.isClients()
            ? "refuse lists above a fixed length"
            : "cap the collection, keep it in order as it grows, or pick the top items without sorting the rest";
    const bool isCostly = unit > 2 * check.unitMs(work.node, work.cost);
    if (unit >= check.unitMs(work.node, "compare-locale-options")) {
      help = "build one `Intl.Collator` and sort with its `compare`; or " + help;
    } else if (unit > 2 * check.unitMs(work.node, "compare-locale")) {
      help += "; or work out each item's key once, and sort by that";
    }
    Report report{.node = work.node,
                  .message = fmt::format("{} is sorted in one go{}: {}; {}",
                                         check.name(work.subject(check.program), "this collection"),
                                         isCostly ? " with a costly comparison" : "",
                                         check.origin(size, Measure::Items), check.reaches(cost)),
                  .help = std::move(help),
                  .cost = cost,
                  .chain = check.sizes.chain(size)};
    check.weigh(report, items * std::log2(items) * unit, {size}, Measure::Items);
    const double records = items * kBytesPerClientItem / kBytesPerRecord;
    if (size.isByBytes && readsFields(check, work) && records * std::log2(records) * unit < check.budgetMs)
      report.lower("its items are records, and too few of those fit in a request");
    if (size.isByBytes && report.stallMs < kMargin * check.budgetMs)
      report.lower("only a request full of the shortest items passes the budget, and not by much");
    if (report.stallMs >= check.budgetMs || (size.max >= *cost.budgetReachedAt && size.origin != Origin::Outside))
      check.report(std::move(report));
  }
}

}  // namespace stallcheck::rules
