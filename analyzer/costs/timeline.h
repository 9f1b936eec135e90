// What code costs between its yields to the event loop. A stall is the longest run with no yield in it.
#pragma once

#include <memory>
#include <vector>

#include "summaries/bound.h"

namespace stallcheck::costs {

using namespace summaries;

struct Factor {
  Bound bound;
  Size size;  // the worst that any caller makes it
  Measure measure = Measure::Items;
  NodeId subject = kNone;
  double power = 1;
  bool log = false;
};

// `ns` times the product of the factors.
struct Term {
  NodeId site = kNone;
  double ns = 0;
  std::vector<Factor> factors;
  CallChain chain;
  bool isPlainPass = false;  // it goes once through its data and does little for each item
  bool isCopy = false;       // what it copies may be short at first, and grow in a loop around it
  uint8_t tests = 0;         // of the calls in `chain`, those that a condition decides
  double ms = 0;
};

// A sum of terms, costliest first. Only the costliest are kept.
class Polynomial {
 public:
  Polynomial() = default;
  explicit Polynomial(Term term);

  [[nodiscard]] const std::vector<std::shared_ptr<const Term>>& terms() const { return terms_; }
  [[nodiscard]] double ms() const;
  Polynomial& operator+=(const Polynomial& other);
  // Becomes the costlier of the two.
  void raiseTo(const Polynomial& other);
  // `change` gives the polynomial that replaces a term.
  template <typename Change>
  [[nodiscard]] Polynomial map(const Change& change) const {
    Polynomial result;
    for (const auto& term : terms_) result += change(*term);
    return result;
  }

 private:
  std::vector<std::shared_ptr<const Term>> terms_;
};

struct Timeline {
  bool passes = true;   // some path has no yield
  bool yields = false;  // some path has one
  Polynomial through;   // along a path with no yield
  Polynomial head;      // from the start to the first yield
  Polynomial tail;      // from the last yield to the end
  Polynomial longest;   // between two yields

  static Timeline yield() { return {.passes = false, .yields = true}; }

  // This code, and then that.
  void append(const Timeline& next);
  // This code, or else that.
  void branch(const Timeline& other);
  // As a task that is started and not waited for: its starter pays only up to the first yield.
  [[nodiscard]] Timeline detached() const;
  // As a task that runs in a later turn of the event loop.
  [[nodiscard]] Timeline deferred() const { return {.longest = stall()}; }
  [[nodiscard]] Polynomial stall() const;

  template <typename Change>
  [[nodiscard]] Timeline map(const Change& change) const {
    return {passes, yields, through.map(change), head.map(change), tail.map(change), longest.map(change)};
  }
};

}  // namespace stallcheck::costs
