// The longest stall of one entry point, as a sum of terms over the sizes of its data.
#pragma once

#include "finding/finding.h"

namespace stallcheck {

struct RouteCost {
  struct Size {
    std::string name;    // as the code spells it; unique in the route
    std::string origin;  // rows, client, state, file, outside, constant, declared or unknown
    std::string unit;    // rows, items or bytes
    std::optional<double> expected;
    std::optional<double> max;
    double judgedAt = 0;  // what the terms were priced at
    Location source;
  };
  struct Factor {
    uint32_t size = 0;  // index into sizes
    double power = 1;
    bool log = false;  // it is multiplied by its logarithm too
  };
  struct Term {
    Location location;
    double ns = 0;  // the coefficient
    std::vector<Factor> factors;
    double ms = 0;
    std::vector<Step> trace;
  };

  EntryPoint entry;
  double stallMs = 0;
  std::string growth;   // "1", "n", "n log n", "n^2"…
  std::string formula;  // "1.5 ns × orders × refunds + 460 ns × orders"
  // The stall reaches the budget when the sizes that can grow are this large, in `unit`s.
  std::optional<double> budgetReachedAt;
  std::string unit;
  std::vector<Size> sizes;
  std::vector<Term> terms;  // costliest first
};

}  // namespace stallcheck
