#include <cmath>

#include "rules/check.h"

namespace stallcheck::rules {
namespace {

constexpr double kThreads = 4;
// Behind this many jobs with no price, a newcomer waits for the default budget even when each is quick for its kind.
constexpr double kHeavyJobs = 32;
constexpr double kLightJobs = 5000;
constexpr size_t kNearCalls = 3;
// What a job's input is taken to be when its size is not known.
constexpr double kUsualBytes = 100'000;

// How many jobs keep a newcomer waiting for the budget.
double jobsAtBudget(Check& check, const link::ApiUse& use) {
  if (!use.api->job || !check.program.isCall(use.node))
    return use.api->pool == models::Pool::Heavy ? kHeavyJobs : kLightJobs;
  const models::Job& job = *use.api->job;
  const Call call(check.program, use.node);
  double amount = 1;
  if (!job.over.empty()) {
    const Size bytes = check.sizes.of(call, job.over, Measure::Bytes);
    amount = bytes.isProven() && !bytes.isPart ? pricedAmount(bytes, Measure::Bytes) : kUsualBytes;
  } else if (!job.times.empty()) {
    const std::optional<double> times = check.values.number(check.values.expression(call, job.times));
    if (!times) return kHeavyJobs;
    amount = *times;
  }
  const models::Price price = check.prices.of(use.node, job.cost);
  const double ms = Curve{price.fixedNs, price.ns, price.exponent}.msAt(amount);
  return std::clamp(std::ceil(kThreads * check.budgetMs / ms), kThreads + 1, kLightJobs);
}

}  // namespace

void poolSaturation(Check& check) {
  for (const link::ApiUse& use : check.graph.uses()) {
    if (use.api->pool == models::Pool::None || !check.matters(use.node)) continue;
    const std::vector<Repeat> repeats = findRepeats(check.code, check.contexts, check.yields, use.node, Across::Tasks);
    if (repeats.empty()) continue;
    const double jobs = jobsAtBudget(check, use);
    const bool isHeavy = jobs < kLightJobs;
    for (const Repeat& repeat : repeats) {
      const Size count = check.sizes.turns(repeat.loop);
      if (!count.mayReach(jobs) || (!isHeavy && !count.isProven())) continue;
      const Measure measure = count.isCount ? Measure::Value : Measure::Items;
      Report report{
          .node = use.node,
          .message = fmt::format("`{}` is queued on the thread pool for every item at once, and other file, DNS and "
                                 "crypto work waits behind it; the count is {}",
                                 check.apiName(use), check.origin(count, measure)),
          .help = "run a few at a time, with a concurrency limit below the pool's size",
          .cost = Cost{"n", jobs, "jobs"},
          .chain = check.sizes.chain(count, repeat.chain),
          .labels = {{repeat.loop, "this starts them all"}},
          .extent = Extent::Kind::Pool};
      check.weigh(report, pricedAmount(count, measure) / jobs * check.budgetMs, {count}, measure);
      // The loop itself stays free.
      report.severity = std::min(report.severity, Severity::Warning);
      if (isHeavy ? isDistant(check.code, repeat) : repeat.chain.size() > kNearCalls)
        report.lower("the loop is so many calls away that most turns may not get here");
      if (count.expected < count.max &&
          (isConditional(check.code, repeat) || isUnderTest(check.code, repeat, use.node)))
        report.lower("a test on each turn may spare most of them");
      if (!isHeavy && count.origin == Origin::Folder)
        report.lower("a folder's files are short jobs that the disk would bound anyway");
      check.report(std::move(report));
    }
  }
}

}  // namespace stallcheck::rules
