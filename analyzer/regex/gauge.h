// Runs the matcher on ever longer forms of an input and says how its steps grow.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "regex/budget.h"
#include "regex/matcher.h"

namespace stallcheck::regex {

struct Attack {
  struct Part {
    Text prefix;
    Text pump;
  };
  std::vector<Part> parts;
  Text suffix;

  [[nodiscard]] std::size_t pumpLength() const;
  [[nodiscard]] std::size_t fixedLength() const;
  [[nodiscard]] Text pumped(std::size_t times) const;
};

// Steps are about scale * n^degree, or scale * base^n, for n characters of pumps.
struct Growth {
  bool exponential = false;
  int degree = 1;
  double scale = 1;
  double base = 1;
};

class Gauge {
 public:
  Gauge(const Pattern& pattern, Scan scan, Budget& budget) : matcher_(pattern, scan), budget_(budget) {}

  std::optional<Growth> exponential(const Attack& attack);
  std::optional<Growth> polynomial(const Attack& attack, int highestDegree);
  // Whether the attack takes more than `steps` with about `length` characters of pumps.
  bool exceeds(const Attack& attack, std::size_t length, std::uint64_t steps);

 private:
  Outcome run(const Attack& attack, std::size_t times, std::uint64_t limit);
  [[nodiscard]] std::uint64_t linearAllowance(const Attack& attack, std::size_t times) const;

  Matcher matcher_;
  Budget& budget_;
};

}  // namespace stallcheck::regex
