#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "harness/verdict.h"
#include "harness/wording.h"
#include "trace/match.h"

namespace stallcheck::harness {
namespace {

constexpr double kBudgetMs = 100;

// Inside a TEST, `Run` names a member of GoogleTest's.
using Runs = std::vector<Run>;

Run between(double leastMs, double stallMs) { return {.stallMs = stallMs, .leastMs = leastMs, .status = 200}; }
Run quiet(double ms) { return between(ms, ms); }

Verdict verdictOn(const Runs& blocking, const Runs& fixed, bool sameAnswer = true) {
  const std::vector<Rounds> forms = {{"blocking", blocking}, {"fixed", fixed}};
  return judge(forms, kBudgetMs, sameAnswer).verdict;
}

TEST(Verdict, NeedsTheBudgetAndTheRatio) {
  EXPECT_EQ(verdictOn({quiet(100)}, {quiet(20)}), Verdict::Confirmed);
  EXPECT_EQ(verdictOn({quiet(99)}, {quiet(1)}), Verdict::Refuted);
  EXPECT_EQ(verdictOn({quiet(100)}, {quiet(21)}), Verdict::Refuted);
}

TEST(Verdict, RefutesAFixThatIsFasterButStillStalls) {
  EXPECT_EQ(verdictOn({quiet(5000)}, {quiet(200)}), Verdict::Refuted);
}

TEST(Verdict, EveryFixMustHold) {
  const std::vector<Rounds> forms = {{"blocking", {quiet(900)}}, {"fixed-a", {quiet(2)}}, {"fixed-b", {quiet(800)}}};
  EXPECT_EQ(judge(forms, kBudgetMs, true).reason, "`fixed-b` still stalls for 800 ms");
}

TEST(Verdict, TakesTheShortestRun) {
  EXPECT_EQ(verdictOn({quiet(400), quiet(60)}, {quiet(2), quiet(2)}), Verdict::Refuted);
  EXPECT_EQ(verdictOn({quiet(400), quiet(400)}, {quiet(300), quiet(2)}), Verdict::Confirmed);
}

TEST(Verdict, IsInconclusiveWhenNoiseCouldExplainIt) {
  EXPECT_EQ(verdictOn({between(60, 400)}, {quiet(2)}), Verdict::Inconclusive);
  EXPECT_EQ(verdictOn({quiet(400)}, {between(3, 150)}), Verdict::Inconclusive);
}

TEST(Verdict, AFixMustAnswerAlikeOrRefuse) {
  auto fixed = quiet(2);
  fixed.answer = "other";
  EXPECT_EQ(verdictOn({quiet(400)}, {fixed}), Verdict::Refuted);
  EXPECT_EQ(verdictOn({quiet(400)}, {fixed}, false), Verdict::Confirmed);
  fixed.status = 413;
  EXPECT_EQ(verdictOn({quiet(400)}, {fixed}), Verdict::Confirmed);
  fixed.status = 404;
  EXPECT_EQ(verdictOn({quiet(400)}, {fixed}, false), Verdict::Refuted);
}

TEST(Verdict, NoiseNeverTurnsItIntoItsOpposite) {
  std::mt19937 random(7);
  const auto share = [&] { return std::uniform_real_distribution(0.0, 1.0)(random); };
  const auto noisy = [&](double ms) { return between(ms * share(), ms + 300 * std::pow(share(), 4)); };
  std::map<Verdict, int> seen;
  for (int i = 0; i < 5000; ++i) {
    const double blockingMs = 1000 * share();
    const double fixedMs = 300 * std::pow(share(), 2);
    const Verdict verdict = verdictOn({noisy(blockingMs), noisy(blockingMs)}, {noisy(fixedMs), noisy(fixedMs)});
    ++seen[verdict];
    if (verdict != Verdict::Inconclusive) {
      ASSERT_EQ(verdict, verdictOn({quiet(blockingMs)}, {quiet(fixedMs)}));
    }
  }
  EXPECT_EQ(seen.size(), 3);
}

Runs curve(const std::vector<std::pair<double, double>>& points) {
  Runs runs;
  runs.reserve(points.size());
  for (const auto& [size, ms] : points) runs.push_back({.size = size, .stallMs = ms});
  return runs;
}

TEST(Growth, FitsPowersAndExponentials) {
  EXPECT_EQ(formula(fitGrowth(curve({{100, 2}, {1000, 10}, {2000, 40}, {4000, 160}}))), "n^2.0");
  EXPECT_EQ(formula(fitGrowth(curve({{20, 10}, {22, 40}, {24, 160}}))), "2.0^n");
  EXPECT_EQ(formula(fitGrowth(curve({{100, 2}, {1000, 500}}))), "-");
}

TEST(Growth, FindsWhereTheBudgetIsReached) {
  EXPECT_NEAR(sizeReaching(100, curve({{500, 6.25}, {1000, 25}, {4000, 400}})).value_or(0), 2000, 0.01);
  EXPECT_FALSE(sizeReaching(100, curve({{1000, 200}, {4000, 400}})));
  EXPECT_FALSE(sizeReaching(100, curve({{1000, 20}, {4000, 40}})));
}

TEST(Growth, LearnsNothingFromADeadline) {
  Runs runs = curve({{10, 50}, {20, 1000}});
  runs.back().stopped = true;
  EXPECT_FALSE(fitGrowth(runs));
  EXPECT_FALSE(sizeReaching(100, runs));
}

constexpr std::string_view kServer = R"(const WORDS = /^(a+)+$/;
function handle(items) {
  existsSync(path);
  for (const item of items) {
    work(item);
  }
  WORDS.test(name);
}
function step() {
  done++;
  process.nextTick(step);
}
)";

trace::Prediction finding(uint32_t line, std::pair<uint32_t, uint32_t> lines, const std::string& extent = "code",
                          const std::string& severity = "warning") {
  return {.severity = severity,
          .file = "a.js",
          .line = line,
          .endLine = line,
          .extent = extent,
          .extentLine = lines.first,
          .extentEndLine = lines.second};
}

int tie(const std::vector<trace::Frame>& stack, const std::vector<trace::Prediction>& findings,
        const std::string& call = "") {
  const source::Text server{std::string(kServer)};
  const source::Text library("return JSON.parse(body);");
  const auto textOf = [&](const std::string& file) -> const source::Text& { return file == "a.js" ? server : library; };
  const auto index = trace::predictionOf({.stack = stack, .call = call}, findings, textOf);
  return index ? static_cast<int>(*index) : -1;
}

trace::Frame inHandle(uint32_t line) { return {"a.js", line, "handle", 2}; }

TEST(Match, ACallPredictsOnlyItsOwnLine) {
  EXPECT_EQ(tie({inHandle(3)}, {finding(3, {3, 3})}), 0);
  EXPECT_EQ(tie({inHandle(5)}, {finding(3, {3, 3})}), -1);
  EXPECT_EQ(tie({{"b.js", 3, "other", 1}}, {finding(3, {3, 3})}), -1);
}

TEST(Match, ALoopPredictsItsBodyAndWhatThatCalls) {
  EXPECT_EQ(tie({{"b.js", 1, "work", 1}, inHandle(5)}, {finding(4, {4, 6})}), 0);
  EXPECT_EQ(tie({inHandle(7)}, {finding(4, {4, 6})}), -1);
}

TEST(Match, ACyclePredictsItsWholeFunction) {
  EXPECT_EQ(tie({{"a.js", 10, "step", 9}}, {finding(11, {9, 12})}), 0);
  EXPECT_EQ(tie({inHandle(3)}, {finding(11, {9, 12})}), -1);
}

TEST(Match, APatternPredictsWhereItRuns) {
  auto pattern = finding(1, {1, 1}, "pattern");
  EXPECT_EQ(tie({inHandle(7)}, {pattern}, "RegExp: ^(a+)+$"), 0);
  EXPECT_EQ(tie({inHandle(7)}, {pattern}, "RegExp: (b+)+"), -1);
  pattern.related = {{"a.js", 7}};
  EXPECT_EQ(tie({inHandle(7)}, {pattern}), 0);
}

TEST(Match, ALiftedLimitPredictsTheFrameworksParse) {
  const trace::Frame parser{"node_modules/parser/json.js", 1, "parse", 1};
  auto json = finding(3, {3, 3}, "parser");
  EXPECT_EQ(tie({parser}, {json}), 0);
  json.extent = "code";
  EXPECT_EQ(tie({parser}, {json}), -1);
}

TEST(Match, PrefersTheNearestAndThenTheGravest) {
  EXPECT_EQ(tie({inHandle(5)}, {finding(4, {4, 6}, "code", "error"), finding(5, {5, 5}, "code", "note")}), 1);
  EXPECT_EQ(tie({inHandle(5)}, {finding(5, {5, 5}, "code", "note"), finding(5, {5, 5}, "code", "error")}), 1);
}

}  // namespace
}  // namespace stallcheck::harness
