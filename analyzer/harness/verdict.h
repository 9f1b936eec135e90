// From runs to conclusions. Noise only ever lengthens a wait, so a run bounds the true stall from both sides: it lies
// between `leastMs` and `stallMs`. A verdict is given only when it holds at both ends.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/results.h"

namespace stallcheck::harness {

// How many times longer than each fix the blocking form must stall.
inline constexpr double kRequiredRatio = 5;

struct Rounds {
  std::string form;
  std::vector<Run> runs;  // at one size; never empty
};

const Run& shortest(const Rounds& rounds);

struct Judgement {
  Verdict verdict = Verdict::Inconclusive;
  std::string reason;
};

// `forms` has the blocking one first.
Judgement judge(std::span<const Rounds> forms, double budgetMs, bool sameAnswer);

struct Point {
  double x = 0;
  double y = 0;
};

// By least squares.
double slope(std::span<const Point> points);

// Empty with fewer than two points that are long enough to trust and were not stopped.
std::optional<Growth> fitGrowth(std::span<const Run> points);

// Interpolated between the points on either side; empty when there are none.
std::optional<double> sizeReaching(double budgetMs, std::span<const Run> points);

}  // namespace stallcheck::harness
