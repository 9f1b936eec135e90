#include <cmath>

#include "rules/check.h"

namespace stallcheck::rules {
namespace {

// A call that takes this share of the budget on any input holds up every request of a busy route.
constexpr double kCostlyShare = 0.05;
// A library that passes the budget on less than this is worth a note even when its input is not known.
constexpr double kUsualBytes = 1 << 20;
// What one item's own data is priced at.
constexpr double kItemBytes = 100;
constexpr double kFewItems = 200;

std::string remedy(const Work& work) {
  return work.model->instead.empty() ? "limit the size of the input, or make the call in a worker pool"
                                     : work.model->instead;
}

std::string nameOf(const Check& check, const Work& work) { return check.apiName(*check.graph.useAt(work.node)); }

void examineInput(Check& check, const Work& work) {
  const Measure measure = check.prices.measureOf(work);
  const Size size = work.model->over.empty() ? Size::constant(0, Shape::Unknown, kNone)
                                             : work.size(check.sizes, check.program, measure);
  const Curve curve = check.prices.ofWork(work, size);
  if (curve.fixedNs / 1e6 >= check.budgetMs * kCostlyShare) {
    check.report({.node = work.node,
                  .severity = curve.fixedNs / 1e6 >= check.budgetMs ? Severity::Error : Severity::Warning,
                  .message = fmt::format("`{}` computes on the event loop, at least {} a call", nameOf(check, work),
                                         durationText(curve.fixedNs / 1e6)),
                  .help = remedy(work),
                  .weightMs = curve.fixedNs / 1e6,
                  .cost = Cost{"1"}});
  }
  if (curve.ns == 0 || curve.fixedNs / 1e6 >= check.budgetMs) return;
  const double limit = curve.sizeAt(check.budgetMs);
  const Cost cost{curve.exponent == 1 ? "n" : fmt::format("n^{:g}", curve.exponent), rounded(limit),
                  std::string(measure == Measure::Bytes ? "bytes" : unitOf(size))};
  Report report{.node = work.node,
                .message = fmt::format("`{}` works through {} in one go: {}; {}", nameOf(check, work),
                                       check.name(work.subject(check.program), "its input"),
                                       check.origin(size, measure), check.reaches(cost)),
                .help = remedy(work),
                .cost = cost,
                .chain = check.sizes.chain(size)};
  check.weigh(report, curve.msAt(pricedAmount(size, measure)), {size}, measure);
  const bool isSlow = limit <= kUsualBytes;
  // Hashing or encoding a body costs less than receiving and parsing it did.
  if (!isSlow && size.isClients() && curve.ns < check.prices.of(work.node, "json-parse").ns) return;
  if (report.stallMs >= check.budgetMs || (isSlow && size.mayReach(limit))) check.report(std::move(report));
}

// Items that are worth costly work are records, so fewer fit in a request than of the shortest kind.
void weighItems(Check& check, Report& report, const Size& items, double eachMs) {
  const Measure measure = items.isCount ? Measure::Value : Measure::Items;
  const double ms =
      pricedAmount(items, measure) * eachMs * (items.isByBytes ? kBytesPerClientItem / kBytesPerRecord : 1);
  check.weigh(report, ms, {items}, measure);
  if ((items.isByBytes || items.expected < items.max) && ms < kMargin * check.budgetMs)
    report.lower(fmt::format("it takes about {} at the assumed size, which is near the budget", durationText(ms)));
}

// The costly calls that one loop repeats, and whose time adds up there.
struct Repeated {
  const Work* costliest = nullptr;
  Repeat repeat;
  double costliestMs = 0;
  std::map<NodeId, double> msBySite;  // of the loop's own calls, each of which may go to one of several functions
};
// By the place that is reported, and the loop.
using RepeatedCalls = std::map<std::pair<NodeId, NodeId>, Repeated>;

// A helper that others call too is not at fault for a loop in another file, so the loop is reported then.
NodeId placeOf(const Check& check, const Work& work, const Repeat& repeat) {
  const bool isElsewhere = check.program.fileOf(repeat.loop) != check.program.fileOf(work.node);
  return isElsewhere || check.sizes.turns(repeat.loop).origin == Origin::Elapsed ? repeat.loop : work.node;
}

void gatherRepeats(Check& check, const Work& work, RepeatedCalls& calls) {
  const double each =
      check.prices.ofWork(work, Size()).msAt(check.prices.measureOf(work) == Measure::Bytes ? kItemBytes : 1);
  if (each * 1e6 < kHeavyTurnNs) return;
  for (const Repeat& repeat : findRepeats(check.code, check.contexts, check.yields, work.node, Across::OneStretch)) {
    Repeated& sum = calls[{placeOf(check, work, repeat), repeat.loop}];
    const auto isOwn = [&](EdgeId edge) { return check.graph[edge].passesArguments; };
    const auto outermost = std::ranges::find_if(repeat.chain.rbegin(), repeat.chain.rend(), isOwn);
    double& ms = sum.msBySite[outermost == repeat.chain.rend() ? work.node : check.graph[*outermost].site];
    ms = std::max(ms, each);
    if (each > sum.costliestMs) std::tie(sum.costliest, sum.repeat, sum.costliestMs) = std::tuple(&work, repeat, each);
  }
}

void judgeRepeats(Check& check, NodeId place, const Repeated& calls) {
  const Work& work = *calls.costliest;
  const Repeat& repeat = calls.repeat;
  double each = 0;
  for (const auto& [site, ms] : calls.msBySite) each += ms;
  const Size turns = check.sizes.turns(repeat.loop);
  const Measure measure = turns.isCount ? Measure::Value : Measure::Items;
  const Cost cost{"n", rounded(check.budgetMs / each), std::string(unitOf(turns))};
  const bool isSlow = each >= check.budgetMs / 10'000;
  if (!turns.mayReach(*cost.budgetReachedAt) || (!turns.isProven() && !isSlow)) return;
  const bool isAtLoop = place == repeat.loop;
  Report report{
      .node = place,
      .message = fmt::format("`{}` {} about {} for each item of {}: {}; {}", nameOf(check, work),
                             each > calls.costliestMs ? "and other calls take" : "takes", nanosecondsText(each * 1e6),
                             check.name(subjectOfLoop(check.code, repeat.loop), "a loop"), check.origin(turns, measure),
                             check.reaches(cost)),
      .help = "cap or paginate the items, or work in slices that yield to the loop; or " + remedy(work),
      .cost = cost,
      .chain = check.sizes.chain(turns, isAtLoop ? CallChain() : repeat.chain),
      .labels = {{isAtLoop ? work.node : repeat.loop, isAtLoop ? "the costly call" : "repeated by this loop"}}};
  if (isAtLoop) report.cause = work.node;
  weighItems(check, report, turns, each);
  if (turns.expected < turns.max && !isAtLoop && isUnderTest(check.code, repeat, work.node))
    report.lower("a test on each turn may spare most of them");
  // A call this slow passes the budget even if few turns make it.
  if (*cost.budgetReachedAt > kFewItems && isDistant(check.code, repeat) && isConditional(check.code, repeat))
    report.lower("tests on the way may spare most turns");
  check.report(std::move(report));
}

void examineLoop(Check& check, const Work& work) {
  const TurnPrice turn = check.prices.ofTurn(work.node);
  // Heavy library calls are reported where they stand.
  const double ns = turn.ns - turn.libraryNs;
  if (ns < kHeavyTurnNs || !check.contexts.serves(work.node) ||
      (work.isLoop() && check.yields.onEachTurn(work.node, kNone)))
    return;
  const Size size = work.size(check.sizes, check.program);
  const Cost cost{"n", rounded(check.budgetMs * 1e6 / ns), std::string(unitOf(size))};
  // A count is unbounded-loop's.
  if (size.isCount || size.origin == Origin::Constant || !size.mayReach(*cost.budgetReachedAt)) return;
  Report report{
      .node = work.node,
      .message = fmt::format("each item of {} takes about {}, with no yield in between: {}; {}",
                             check.name(work.subject(check.program), "this loop"), nanosecondsText(ns),
                             check.origin(size, Measure::Items), check.reaches(cost)),
      .help = size.isClients()
                  ? "refuse lists above a fixed length"
                  : "cap or paginate the data, or work through it in slices that yield to the loop (`setImmediate`)",
      .cost = cost,
      .chain = check.sizes.chain(size)};
  weighItems(check, report, size, ns / 1e6);
  if (size.isByBytes && ns < kBytesPerRecord * check.prices.of(work.node, "json-parse-worst").ns)
    report.lower("parsing the request can cost more than this loop");
  check.report(std::move(report));
}

}  // namespace

void heavyCall(Check& check) {
  RepeatedCalls repeated;
  for (const Work& work : check.works) {
    if (!check.matters(work.node)) continue;
    if (work.kind == models::Work::Kind::Heavy) {
      examineInput(check, work);
      gatherRepeats(check, work, repeated);
    } else if (work.kind == models::Work::Kind::Pass || work.kind == models::Work::Kind::Scan) {
      examineLoop(check, work);
    }
  }
  for (const auto& [places, calls] : repeated) judgeRepeats(check, places.first, calls);
}

}  // namespace stallcheck::rules
