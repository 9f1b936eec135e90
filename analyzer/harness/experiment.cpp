#include "harness/experiment.h"

#include "harness/verdict.h"
#include "harness/wording.h"

namespace stallcheck::harness {
namespace {

// The same job can take twice as long in one process as in the next, so no verdict rests on one run.
constexpr size_t kRounds = 2;
// Anything short of a confirmation is tried again, in case a burst of noise caused it.
constexpr size_t kMostRounds = 4;

std::vector<Arguments> serversOf(const Fixture& fixture, const Bench& bench) {
  std::vector<std::filesystem::path> sources;
  sources.reserve(fixture.forms.size());
  for (const Form& form : fixture.forms) sources.push_back(form.source);
  std::vector<Arguments> servers;
  if (fixture.language == "cxx") {
    for (const std::string& program : bench.compile(sources, fixture.flags)) servers.push_back({program});
  } else {
    for (const std::filesystem::path& source : sources) servers.push_back({"node", source});
  }
  return servers;
}

// The forms take turns, so that a slow spell of the machine falls on all of them.
void addRounds(std::vector<Rounds>& forms, size_t count, double size, const Fixture& fixture, const Bench& bench,
               const std::vector<Arguments>& servers) {
  std::vector<Arguments> order;
  std::vector<std::string> names;
  for (size_t i = 0; i < count * forms.size(); ++i) {
    order.push_back(servers[i % forms.size()]);
    names.push_back(forms[i % forms.size()].form);
  }
  std::vector<Run> runs = bench.drive(fixture, size, order, names);
  for (size_t i = 0; i < runs.size(); ++i) forms[i % forms.size()].runs.push_back(std::move(runs[i]));
}

}  // namespace

void measureInto(Result& result, const Fixture& fixture, const Bench& bench, double budgetMs,
                 const std::function<void(const std::string& step)>& onStep) {
  if (fixture.language == "cxx") onStep("compiling");
  const std::vector<Arguments> servers = serversOf(fixture, bench);
  std::vector<Curve> curves(fixture.forms.size());
  Judgement judgement;
  for (const double size : fixture.sizes) {
    onStep(amount(size, fixture.unit));
    std::vector<Rounds> forms;
    forms.reserve(fixture.forms.size());
    for (const Form& form : fixture.forms) forms.push_back({.form = form.name});
    addRounds(forms, size == fixture.sizes.back() ? kRounds : 1, size, fixture, bench, servers);
    while (size == fixture.sizes.back()) {
      judgement = judge(forms, budgetMs, fixture.sameAnswer);
      if (judgement.verdict == Verdict::Confirmed || forms.front().runs.size() >= kMostRounds) break;
      addRounds(forms, 1, size, fixture, bench, servers);
    }
    for (size_t i = 0; i < forms.size(); ++i) {
      curves[i].form = forms[i].form;
      curves[i].points.push_back(shortest(forms[i]));
    }
  }
  result.verdict = judgement.verdict;
  result.reason = judgement.reason;
  result.growth = fitGrowth(curves.front().points);
  result.budgetReachedAt = sizeReaching(budgetMs, curves.front().points);
  result.curves = std::move(curves);
}

}  // namespace stallcheck::harness
