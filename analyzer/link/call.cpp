#include "link/call.h"

namespace stallcheck::link {

using Base = models::Operand::Base;

Call::Call(const Program& program, NodeId call, bool keepsReceiver)
    : node(call), callee(call + 1), arguments(program.children(call).from(1)) {
  const Node& target = program[callee];
  if (!keepsReceiver && target.kind == Kind::Member && !arguments.empty() &&
      (target.value == program.names().call || target.value == program.names().apply)) {
    const Kind first = program[arguments.at(0)].kind;
    // A project's own `rpc.call('name', …)` is not Function.prototype.call.
    const bool isReflect = program.is(callee + 1, Kind::Global) && program.textOf(callee + 1) == "Reflect";
    rebindsThis = !isReflect && first != Kind::String && first != Kind::Template && !program.is(callee + 1, Kind::This);
  }
  if (rebindsThis) {
    spreads = target.value == program.names().apply;
    receiver = arguments.at(0);
    arguments = arguments.from(1);
    ++callee;
  } else if (target.after > callee + 1 && (target.kind == Kind::Member || target.kind == Kind::Index ||
                                           target.kind == Kind::Variable || target.kind == Kind::Global)) {
    receiver = callee + 1;
  }
}

NodeId Call::base(const models::Operand& operand) const {
  switch (operand.base) {
    case Base::This:
      return receiver;
    case Base::Argument:
    case Base::ArgumentsFrom:
      return arguments.at(operand.index);
    case Base::Last:
      return arguments.last();
    case Base::Result:
      return node;
    case Base::Type:
      break;
  }
  return kNone;
}

std::vector<NodeId> Call::bases(const models::Operand& operand) const {
  std::vector<NodeId> nodes;
  if (operand.base == Base::ArgumentsFrom) {
    for (const NodeId argument : arguments.from(operand.index)) nodes.push_back(argument);
  } else if (const NodeId only = base(operand); only != kNone) {
    nodes.push_back(only);
  }
  return nodes;
}

NodeId Call::plain(const models::Operands& operands) const {
  return operands.empty() || !operands[0].steps.empty() ? kNone : base(operands[0]);
}

size_t Call::boundCount(const Program& program, const models::Operands& operands) const {
  size_t count = 0;
  for (const NodeId given : operands.empty() ? std::vector<NodeId>() : bases(operands[0])) {
    if (!program.is(given, Kind::Call) || !program.is(given + 1, Kind::Member) ||
        program[given + 1].value != program.names().bind)
      continue;
    while (program.child(given, count + 2) != kNone) ++count;
  }
  return count;
}

std::vector<NodeId> resolvedValues(const Program& program, const Call& construction) {
  const NodeId executor = construction.arguments.at(0);
  std::vector<NodeId> values;
  if (!program.is(executor, Kind::Function) || !program.is(executor + 1, Kind::Parameter)) return values;
  for (NodeId node = executor; node < program[executor].after; ++node) {
    if (program.is(node, Kind::Call) && program.parameterRead(node + 1) == executor + 1 &&
        program.child(node, 1) != kNone)
      values.push_back(program.second(node));
  }
  return values;
}

}  // namespace stallcheck::link
