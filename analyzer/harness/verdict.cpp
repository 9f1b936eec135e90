#include "harness/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/wording.h"

namespace stallcheck::harness {
namespace {

// Below this, a stall is mostly the cost of the request and the ping themselves.
constexpr double kShortestFittedMs = 8;
constexpr double kHighestPlausibleExponent = 5;

bool isSuccess(int status) { return status >= 200 && status < 300; }

// Turning away an input that is too large is a fix; failing, or lacking the route, is not.
bool isRefusal(int status) { return status == 400 || status == 413 || status == 422; }

// Each run gives a lower bound, so the best of them holds, as far as every run bears it out.
double atLeast(const Rounds& rounds) {
  return std::min(shortest(rounds).stallMs, std::ranges::max(rounds.runs, {}, &Run::leastMs).leastMs);
}

std::string wrongAnswer(const Run& blocking, const Rounds& fix, bool sameAnswer) {
  const Run& fixed = shortest(fix);
  if (fixed.status == 0 || isRefusal(fixed.status)) return "";
  if (!isSuccess(fixed.status)) return fmt::format("`{}` answers with status {}", fix.form, fixed.status);
  if (!sameAnswer || blocking.status == 0 || fixed.answer == blocking.answer) return "";
  return fmt::format("`{}` gives another answer than `blocking`; set `same-answer = false` if it may", fix.form);
}

std::string refutation(std::span<const Rounds> forms, double budgetMs, bool sameAnswer) {
  const Run& blocking = shortest(forms.front());
  if (blocking.status != 0 && !isSuccess(blocking.status)) {
    return fmt::format("`blocking` answers with status {}", blocking.status);
  }
  if (!blocking.stopped && blocking.stallMs < budgetMs) {
    return fmt::format("`blocking` stalls for only {}, within the budget", duration(blocking.stallMs));
  }
  for (const Rounds& fix : forms.subspan(1)) {
    // One unlucky run must not condemn a fix, so here it is the lowest bound that counts.
    const double least = std::ranges::min(fix.runs, {}, &Run::leastMs).leastMs;
    if (least >= budgetMs) return fmt::format("`{}` still stalls for {}", fix.form, stall(shortest(fix)));
    if (!blocking.stopped && blocking.stallMs < kRequiredRatio * least) {
      return fmt::format("`blocking` stalls less than {} times as long as `{}`", kRequiredRatio, fix.form);
    }
    if (std::string wrong = wrongAnswer(blocking, fix, sameAnswer); !wrong.empty()) return wrong;
  }
  return "";
}

}  // namespace

const Run& shortest(const Rounds& rounds) { return *std::ranges::min_element(rounds.runs, {}, &Run::stallMs); }

Judgement judge(std::span<const Rounds> forms, double budgetMs, bool sameAnswer) {
  if (std::string reason = refutation(forms, budgetMs, sameAnswer); !reason.empty()) {
    return {Verdict::Refuted, std::move(reason)};
  }
  const double blockingMs = atLeast(forms.front());
  for (const Rounds& fix : forms.subspan(1)) {
    const double fixedMs = shortest(fix).stallMs;
    if (blockingMs < budgetMs || fixedMs >= budgetMs || blockingMs < kRequiredRatio * fixedMs) {
      return {
          Verdict::Inconclusive,
          fmt::format("the machine was too busy to tell: `blocking` stalls for at least {}, and `{}` for at most {}",
                      duration(blockingMs), fix.form, duration(fixedMs))};
    }
  }
  return {Verdict::Confirmed, ""};
}

double slope(std::span<const Point> points) {
  Point mean;
  for (const Point& point : points) {
    mean.x += point.x / static_cast<double>(points.size());
    mean.y += point.y / static_cast<double>(points.size());
  }
  double covariance = 0;
  double variance = 0;
  for (const Point& point : points) {
    covariance += (point.x - mean.x) * (point.y - mean.y);
    variance += (point.x - mean.x) * (point.x - mean.x);
  }
  return covariance / variance;
}

std::optional<Growth> fitGrowth(std::span<const Run> points) {
  std::vector<Point> logLog;
  std::vector<Point> semiLog;
  for (const Run& run : points) {
    if (run.stopped || run.stallMs < kShortestFittedMs) continue;
    logLog.push_back({std::log(run.size), std::log(run.stallMs)});
    semiLog.push_back({run.size, std::log(run.stallMs)});
  }
  if (logLog.size() < 2) return std::nullopt;
  Growth growth{.exponent = slope(logLog)};
  if (growth.exponent > kHighestPlausibleExponent) growth.base = std::exp(slope(semiLog));
  return growth;
}

std::optional<double> sizeReaching(double budgetMs, std::span<const Run> points) {
  for (size_t i = points.size(); i-- > 1;) {
    const Run& below = points[i - 1];
    const Run& above = points[i];
    if (below.stallMs >= budgetMs) continue;
    if (above.stallMs < budgetMs || above.stopped) break;
    const double share = std::log(budgetMs / below.stallMs) / std::log(above.stallMs / below.stallMs);
    const double size = below.size * std::pow(above.size / below.size, share);
    const double step = std::pow(10, std::floor(std::log10(size)) - 1);  // two digits are all that it is good for
    return std::round(size / step) * step;
  }
  return std::nullopt;
}

}  // namespace stallcheck::harness
