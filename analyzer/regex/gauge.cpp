#include "regex/gauge.h"

#include <algorithm>
#include <cmath>

namespace stallcheck::regex {
namespace {

std::size_t timesFor(const Attack& attack, std::size_t length) {
  return (length + attack.pumpLength() - 1) / attack.pumpLength();
}

std::vector<double> differences(std::vector<double> values) {
  for (std::size_t i = 0; i + 1 < values.size(); ++i) values[i] = values[i + 1] - values[i];
  values.pop_back();
  return values;
}

}  // namespace

std::size_t Attack::pumpLength() const {
  std::size_t length = 0;
  for (const Part& part : parts) length += part.pump.size();
  return length;
}

std::size_t Attack::fixedLength() const {
  std::size_t length = suffix.size();
  for (const Part& part : parts) length += part.prefix.size();
  return length;
}

Text Attack::pumped(std::size_t times) const {
  Text text;
  text.reserve(fixedLength() + (times * pumpLength()));
  for (const Part& part : parts) {
    text += part.prefix;
    for (std::size_t i = 0; i < times; ++i) text += part.pump;
  }
  return text += suffix;
}

Outcome Gauge::run(const Attack& attack, std::size_t times, std::uint64_t limit) {
  constexpr std::uint64_t kLongestRun = 2'000'000;
  budget_.spend(20 + attack.fixedLength() + (times * attack.pumpLength()));
  const Outcome outcome = matcher_.run(attack.pumped(times), std::min(limit, kLongestRun));
  budget_.spend(outcome.steps);
  return outcome;
}

// What running every instruction at every character would cost.
std::uint64_t Gauge::linearAllowance(const Attack& attack, std::size_t times) const {
  return (attack.fixedLength() + (times * attack.pumpLength())) * matcher_.programSize();
}

bool Gauge::exceeds(const Attack& attack, std::size_t length, std::uint64_t steps) {
  return run(attack, timesFor(attack, length), steps).stopped;
}

// Each further pump must at least double the steps that the one before it added.
std::optional<Growth> Gauge::exponential(const Attack& attack) {
  constexpr std::size_t kScreeningTimes = 12;
  constexpr std::uint64_t kEnoughSteps = 8'000;
  constexpr std::uint64_t kMostSteps = 300'000;
  constexpr std::size_t kMostTimes = 24;
  constexpr std::size_t kFewestSamples = 5;
  if (!run(attack, kScreeningTimes, 1U << (kScreeningTimes - 1)).stopped) return std::nullopt;

  std::vector<double> steps;
  bool exploded = false;
  while (steps.size() < kMostTimes && !exploded) {
    const Outcome outcome = run(attack, steps.size(), kMostSteps);
    exploded = outcome.stopped;
    if (!exploded) steps.push_back(static_cast<double>(outcome.steps));
    const std::size_t count = steps.size();
    if (count < kFewestSamples || outcome.steps < kEnoughSteps) continue;
    // A polynomial's ratios fall towards 1.
    const std::vector<double> added = differences(steps);
    const auto ratioAt = [&](std::size_t i) { return added[i] / std::max(added[i - 1], 1.0); };
    if (ratioAt(count - 2) >= 1.9 && ratioAt(count - 2) >= 0.96 * ratioAt(count - 3)) break;
    if (exploded || count == kMostTimes) return std::nullopt;
  }
  if (exploded ? linearAllowance(attack, steps.size()) > kMostSteps : steps.back() < kEnoughSteps) return std::nullopt;
  if (steps.size() < 2) steps.resize(2, kMostSteps);

  const auto length = static_cast<double>(attack.pumpLength());
  const double ratio = std::max(2.0, steps.back() / std::max(steps[steps.size() - 2], 1.0));
  return Growth{.exponential = true,
                .scale = std::max(steps.back(), 1.0) / std::pow(ratio, static_cast<double>(steps.size() - 1)),
                .base = std::pow(ratio, 1 / length)};
}

// Steps are an exact polynomial in the number of pumps, so a few short runs and their differences give the degree.
std::optional<Growth> Gauge::polynomial(const Attack& attack, int highestDegree) {
  constexpr std::size_t kPastSmallCounts = 12;
  constexpr std::size_t kCheckedLength = 96;
  constexpr std::uint64_t kMostSteps = 40'000;
  const auto highest = static_cast<std::size_t>(highestDegree);
  const std::size_t first = std::max<std::size_t>(2, timesFor(attack, kPastSmallCounts / (highest - 1)));
  const std::size_t stride = highest > 3 ? 1 : 2;
  const auto length = static_cast<double>(attack.pumpLength());

  std::vector<double> steps;
  std::size_t times = first;
  for (; steps.size() < highest + 2; times += stride) {
    const Outcome outcome = run(attack, times, kMostSteps + (times * linearAllowance(attack, times)));
    steps.push_back(static_cast<double>(outcome.steps));
    if (outcome.stopped) {
      // Too steep to sample in full.
      return Growth{.degree = highestDegree,
                    .scale = steps.back() / std::pow(static_cast<double>(times) * length, highestDegree)};
    }
    if (steps.size() == 3 && steps[2] - steps[1] <= steps[1] - steps[0]) return std::nullopt;
  }
  times -= stride;

  const std::vector<double> slopes = differences(steps);
  const std::vector<double> bends = differences(slopes);
  Growth growth;
  double factorial = 1;
  for (auto row = bends; growth.degree < highestDegree && std::ranges::min(row) > 0; row = differences(row)) {
    factorial *= ++growth.degree;
    growth.scale = std::ranges::min(row) / factorial / std::pow(static_cast<double>(stride) * length, growth.degree);
  }
  if (growth.degree == 1) return std::nullopt;

  // A fixed count can bend the curve for a while, so it must still bend further on.
  const auto steepness = static_cast<std::size_t>(growth.degree - 1);
  const std::size_t checkedLength = kCheckedLength / (steepness * steepness);
  const std::size_t strides = std::max<std::size_t>(3, timesFor(attack, checkedLength) / stride);
  const auto further = static_cast<double>(strides);
  const double expected =
      steps.back() + (further * slopes.back()) + (0.35 * std::ranges::min(bends) * further * further);
  if (!run(attack, times + (strides * stride), static_cast<std::uint64_t>(expected)).stopped) return std::nullopt;
  return growth;
}

}  // namespace stallcheck::regex
