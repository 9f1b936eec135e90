#include <cmath>

#include "rules/check.h"

namespace stallcheck::rules {
namespace {

constexpr double kThreads = 4;
// Behind this many jobs, a newcomer waits for the default budget even when each is at the quick end of its kind.
constexpr double kHeavyJobs = 32;
constexpr double kLightJobs = 5000;
constexpr uint8_t kMostDoubt = 3;
constexpr size_t kNearCalls = 3;

}  // namespace

void poolSaturation(Check& check) {
  for (const link::ApiUse& use : check.graph.uses()) {
    if (use.api->pool == models::Pool::None || !check.matters(use.node)) continue;
    const bool isHeavy = use.api->pool == models::Pool::Heavy;
    const double jobs = isHeavy ? kHeavyJobs : kLightJobs;
    for (const Repeat& repeat : findRepeats(check.code, check.contexts, check.yields, use.node, Across::Tasks)) {
      const Size count = check.sizes.turns(repeat.loop);
      if (!count.reaches(jobs) && !(isHeavy && count.mayReach(jobs))) continue;
      const Measure measure = count.isCount ? Measure::Value : Measure::Items;
      // A folder's files are short jobs that the disk would bound anyway.
      const bool isHarmful = count.isProven() && count.doubt <= kMostDoubt &&
                             (isHeavy ? !isDistant(check.code, repeat)
                                      : repeat.chain.size() <= kNearCalls && count.origin != Origin::Folder);
      Report report{
          use.node,
          isHarmful ? Severity::Warning : Severity::Note,
          fmt::format("`{}` is queued on the thread pool for every item at once, and other file, DNS and "
                      "crypto work waits behind it; the count is {}",
                      check.apiName(use), check.origin(count, measure)),
          "run a few at a time, with a concurrency limit below the pool's size",
          isHeavy ? check.budgetMs : check.budgetMs / 10,
          Cost{"n", isHeavy ? std::ceil(kThreads * check.budgetMs / check.unitMs(use.node, "key-derivation")) : jobs,
               "jobs"},
          check.sizes.chain(count, repeat.chain),
          {{repeat.loop, "this starts them all"}}};
      check.explain(report, count, measure);
      check.report(std::move(report));
    }
  }
}

}  // namespace stallcheck::rules
