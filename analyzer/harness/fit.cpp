#include "harness/fit.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/verdict.h"

namespace stallcheck::harness {
namespace {

constexpr double kBudgetNs = 100e6;
// Caches and the collector bend linear work this far.
constexpr double kSteepestLinear = 1.4;
// What is left of a shorter time, once the fixed cost is taken off, is mostly noise.
constexpr double kShortestFittedNs = 200'000;

// Above 1 only when every step is steep, and then in halves, so that two runs agree.
double exponentOf(std::span<const Timing> timings, double fixedNs) {
  std::vector<Point> logLog;
  for (const auto& [size, ns] : timings) {
    if (ns - fixedNs > kShortestFittedNs) logLog.push_back({std::log(size), std::log(ns - fixedNs)});
  }
  for (size_t i = 1; i < logLog.size(); ++i) {
    if (!(slope(std::span(logLog).subspan(i - 1, 2)) > kSteepestLinear)) return 1;
  }
  return logLog.size() < 2 ? 1 : std::round(2 * slope(logLog)) / 2;
}

Timing nearestBudget(std::span<const Timing> timings, double fixedNs) {
  const auto distance = [&](const Timing& timing) {
    return std::abs(std::log(std::max(1.0, timing.ns - fixedNs) / kBudgetNs));
  };
  return std::ranges::min(timings, {}, distance);
}

}  // namespace

models::Price fitPrice(std::span<const Timing> ordinary, std::span<const Timing> worst) {
  const Timing first = ordinary.front();
  models::Price price{.fixedNs = first.ns};
  if (const Timing anchor = nearestBudget(ordinary, first.ns); anchor.size > first.size && anchor.ns > first.ns) {
    price.exponent = exponentOf(ordinary, first.ns);
    const double firstUnits = std::pow(first.size, price.exponent);
    const double units = std::pow(anchor.size, price.exponent);
    price.fixedNs = std::max(0.0, first.ns - (firstUnits * (anchor.ns - first.ns) / (units - firstUnits)));
    price.ns = (anchor.ns - price.fixedNs) / units;
  }
  price.worstNs = price.ns;
  price.worstExponent = price.exponent;
  if (worst.empty()) return price;
  if (const Timing anchor = nearestBudget(worst, price.fixedNs); anchor.ns > price.fixedNs) {
    price.worstExponent = exponentOf(worst, price.fixedNs);
    price.worstNs = (anchor.ns - price.fixedNs) / std::pow(anchor.size, price.worstExponent);
  }
  return price;
}

}  // namespace stallcheck::harness
