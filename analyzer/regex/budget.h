#pragma once

#include <cstdint>

#include "regex/pattern.h"

namespace stallcheck::regex {

// Counts all the work done on one pattern, so that giving up never depends on the machine.
class Budget {
 public:
  void spend(std::uint64_t steps) {
    spent_ += steps;
    if (spent_ > kLimit) throw PatternTooComplex("its analysis takes too many steps");
  }
  [[nodiscard]] std::uint64_t spent() const { return spent_; }

 private:
  static constexpr std::uint64_t kLimit = 6'000'000;
  std::uint64_t spent_ = 0;
};

}  // namespace stallcheck::regex
