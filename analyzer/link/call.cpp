#include "link/call.h"

namespace stallcheck::link {

using Base = models::Operand::Base;

Call::Call(const Program& program, NodeId call, bool keepsReceiver)
    : node(call), callee(CallSite(program, call).callee), arguments(program.children(call).from(1)) {
  const Node& target = program[callee];
  const NodeId object = Member(program, callee).object;
  if (!keepsReceiver && target.kind == Kind::Member && !arguments.empty() &&
      (target.name() == program.names().call || target.name() == program.names().apply)) {
    const Kind first = program[arguments.at(0)].kind;
    // A project's own `rpc.call('name', …)` is not Function.prototype.call.
    const bool isReflect = program.is(object, Kind::Global) && program.textOf(object) == "Reflect";
    rebindsThis = !isReflect && first != Kind::String && first != Kind::Template && !program.is(object, Kind::This);
  }
  if (rebindsThis) {
    spreads = target.name() == program.names().apply;
    receiver = arguments.at(0);
    arguments = arguments.from(1);
    callee = object;
  } else if ((target.kind == Kind::Member || target.kind == Kind::Index || target.kind == Kind::Variable ||
              target.kind == Kind::Global)) {
    receiver = object;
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

size_t Call::firstParameter(const Program& program, const models::Callback& callback, FunctionId function) const {
  const models::Operands& operands = callback.function;
  size_t count = 0;
  for (const NodeId given : operands.empty() ? std::vector<NodeId>() : bases(operands[0])) {
    const CallSite bind(program, given);
    while (bind.method() == "bind" && bind.argument(count + 1) != kNone) ++count;
  }
  const size_t all = count + callback.errorFirst;
  const bool takesError = callback.errorFirst > 0 && program.parameter(function, all - 1) != kNone &&
                          program.parameter(function, all) == kNone;
  return count + (takesError ? 1 : 0);
}

std::vector<NodeId> resolvedValues(const Program& program, const Call& construction) {
  const NodeId executor = construction.arguments.at(0);
  std::vector<NodeId> values;
  const NodeId resolve =
      program.is(executor, Kind::Function) ? program.parameter(program[executor].defined(), 0) : kNone;
  if (resolve == kNone) return values;
  for (NodeId node = executor; node < program[executor].after; ++node) {
    const CallSite call(program, node);
    if (program.is(node, Kind::Call) && program.parameterRead(call.callee) == resolve && call.argument(0) != kNone)
      values.push_back(call.argument(0));
  }
  return values;
}

}  // namespace stallcheck::link
