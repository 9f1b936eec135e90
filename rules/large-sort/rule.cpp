#include <cmath>

#include "analysis/work.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

constexpr uint8_t kMostDoubt = 3;

// The dearest kind of comparison that a comparator makes, itself or in a helper.
double comparisonMs(const Check& check, NodeId site, int depth) {
  double dearest = 0;
  const auto price = [&](const models::Api* api) {
    if (api != nullptr && api->work && api->work->cost.starts_with("compare-"))
      dearest = std::max(dearest, check.unitMs(site, api->work->cost));
  };
  price(check.graph.apiAt(site));
  for (const ObjectId object : check.values.objects(check.program.child(site, 1))) {
    const models::PathId path = check.values.heap[object].path;
    if (path != models::kNoPath && !check.values.library.apis(path).empty())
      price(check.values.library.apis(path).back());
  }
  for (const EdgeId edge : depth > 0 ? check.graph.at(site) : std::span<const EdgeId>()) {
    check.program.eachOwn(check.program.function(check.graph[edge].callee).body, [&](NodeId node) {
      if (check.program.isCall(node)) dearest = std::max(dearest, comparisonMs(check, node, depth - 1));
    });
  }
  return dearest;
}

// The n at which n log2 n comparisons take the budget.
double itemsFor(double comparisons) {
  double items = std::max(comparisons, 2.0);
  for (int round = 0; round < 6; ++round) items = std::max(comparisons / std::log2(items), 2.0);
  return items;
}

}  // namespace

void largeSort(Check& check) {
  for (const Work& work : findWork(check.code)) {
    if (work.kind != models::Work::Kind::Sort || !check.matters(work.node)) continue;
    const Size size = work.size(check.sizes, check.program);
    if (!size.isProven()) continue;
    const double plain = check.unitMs(work.node, work.cost);
    const double unit = std::max(plain, comparisonMs(check, work.node, 2));
    const double limit = itemsFor(check.budgetMs / unit);
    if (size.max < limit) continue;
    const Cost cost{"n log n", rounded(limit), std::string(unitOf(size))};
    std::string help =
        size.origin == Origin::Rows || size.origin == Origin::Presumed ? "let the database sort and limit the rows"
        : size.isClients()
            ? "refuse lists above a fixed length"
            : "cap the collection, keep it in order as it grows, or pick the top items without sorting the rest";
    if (unit > 10 * check.unitMs(work.node, "compare-locale"))
      help = "build one `Intl.Collator` and sort with its `compare`; or " + help;
    const double items = std::min(size.max, 500'000.0);
    // One group out of many is as large as all of them only when the data is lopsided.
    Report report{
        work.node,
        (size.isPart && !size.isClients()) || size.doubt > kMostDoubt ? Severity::Note : severityOf(size),
        fmt::format("{} is sorted{} in one go: {}; {}", check.name(work.subject(check.program), "this collection"),
                    unit > plain ? " by locale" : "", check.origin(size, Measure::Items), check.reaches(cost)),
        std::move(help),
        items * std::log2(items) * unit,
        cost,
        check.sizes.chain(size)};
    check.explain(report, size, Measure::Items);
    check.report(std::move(report));
  }
}

}  // namespace stallcheck::rules
