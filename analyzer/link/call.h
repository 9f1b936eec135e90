#pragma once

#include <vector>

#include "link/views.h"
#include "models/api.h"

namespace stallcheck::link {

// The parts of a Call or New node, seen through `f.call(…)` and `f.apply(…)`.
struct Call {
  Call(const Program& program, NodeId call) : Call(program, call, (program[call].flags & kKeepsReceiver) != 0) {}
  Call(const Program& program, NodeId call, bool keepsReceiver);

  // The expressions that an operand starts from, before its steps. None for `<Type>`.
  [[nodiscard]] std::vector<NodeId> bases(const models::Operand& operand) const;
  // The first of those, or kNone.
  [[nodiscard]] NodeId base(const models::Operand& operand) const;
  // The first operand's expression when it has no steps, or kNone.
  [[nodiscard]] NodeId plain(const models::Operands& operands) const;

  // The position of the parameter that gets the callback's first: after those that `f.bind(self, a, b)` fills, or an
  // error.
  [[nodiscard]] size_t firstParameter(const Program& program, const models::Callback& callback,
                                      FunctionId function) const;

  NodeId node;
  NodeId callee;
  NodeId receiver = kNone;
  Siblings arguments;
  bool rebindsThis = false;
  bool spreads = false;  // the one argument is a list of arguments
};

// What the executor of `new Promise(resolve => …)` passes to `resolve`.
std::vector<NodeId> resolvedValues(const Program& program, const Call& construction);

}  // namespace stallcheck::link
