// Parameters that a function tests or compares with a constant, and what callers' constant arguments decide of those
// tests.
#pragma once

#include <functional>
#include "analysis/conditions.h"
#include "analysis/once.h"

namespace stallcheck::analysis {

class Flags {
 public:
  Flags(const Code& code, std::span<const Fact> facts);

  // Whether a test of one of the function's parameters decides if `at` is reached.
  [[nodiscard]] bool decide(FunctionId function, NodeId at) const;
  // Whether a constant argument of this call keeps the callee from reaching `at`.
  [[nodiscard]] bool ruleOut(EdgeId edge, NodeId at) const;
  // The code that no call which `counts` can reach.
  [[nodiscard]] Regions ruledOutBy(const std::function<bool(const Edge&)>& counts) const;
  // The truth of a test, when it reads a parameter and all callers agree on it.
  [[nodiscard]] std::optional<bool> inAllCalls(NodeId test) const;

 private:
  [[nodiscard]] NodeId flagIn(NodeId test) const;
  [[nodiscard]] NodeId parameterTested(NodeId test) const;
  [[nodiscard]] std::optional<bool> inCall(const Edge& edge, NodeId test) const;

  const Code& code_;
  const Program& program_;
  link::Index<Fact> flags_;  // by the function that has the parameter
};

// The expression that a parameter has when a call leaves it out, or kNone.
NodeId defaultOf(const Program& program, NodeId parameter);

}  // namespace stallcheck::analysis
