// Turns the ambiguities of a pattern into inputs, and keeps the worst on which the matcher really slows down.
#pragma once

#include <functional>
#include <optional>

#include "regex/budget.h"
#include "regex/gauge.h"

namespace stallcheck::regex {

struct Proof {
  Attack attack;
  Growth growth;
  NodeId firstLoop = 0;  // the Repeats at fault; one that is 0 is the search loop
  NodeId lastLoop = 0;
};

struct Claim {
  const Pattern& model;     // whose automaton is searched
  const Pattern& measured;  // which the matcher runs; it differs from the model only in its counts
  Scan scan;
  int lowestDegree = 2;
  std::function<bool(const Attack&)> holds;  // a last test of an attack that grew; may be empty
};

// Throws PatternTooComplex when the budget ends before anything is proved.
std::optional<Proof> prove(const Claim& claim, Budget& budget);

}  // namespace stallcheck::regex
