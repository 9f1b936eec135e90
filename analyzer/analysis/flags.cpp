#include "analysis/flags.h"

#include <algorithm>

namespace stallcheck::analysis {
namespace {

// Each question about a function goes through all of them.
constexpr uint16_t kMaxFlagsOfFunction = 256;

std::optional<bool> truthOf(const Program& program, NodeId node) {
  node = program.unwrap(node);
  if (node == kNone || program.is(node, Kind::Null)) return false;
  if (program.is(node, Kind::Boolean)) return program[node].value != 0;
  if (program.is(node, Kind::Number)) return program.number(node) != 0;
  if (program.is(node, Kind::String)) return !program.textOf(node).empty();
  const bool isObject =
      program.is(node, Kind::Object) || program.is(node, Kind::Array) || program.is(node, Kind::Function);
  return isObject ? std::optional(true) : std::nullopt;
}

std::optional<bool> outcomeOf(const Program& program, NodeId test, NodeId value) {
  if (!program.is(test, Kind::Binary)) return truthOf(program, value);
  const NodeId constant = Binary(program, test).right;
  value = program.unwrap(value);
  if (!program.is(value, program[constant].kind)) return std::nullopt;
  const bool isText = program.is(value, Kind::String);
  if (program[test].op == Op::BitAnd) {
    const auto isBits = [&](NodeId node) {
      return !isText && program.number(node) >= 0 && program.number(node) < 0x1p63;
    };
    if (!isBits(value) || !isBits(constant)) return std::nullopt;
    return (static_cast<uint64_t>(program.number(value)) & static_cast<uint64_t>(program.number(constant))) != 0;
  }
  if (const Op op = program[test].op; op != Op::Equal && op != Op::NotEqual) {
    if (isText) return std::nullopt;
    const double difference = program.number(value) - program.number(constant);
    if (difference == 0) return op == Op::LessEqual || op == Op::GreaterEqual;
    return (difference < 0) == (op == Op::Less || op == Op::LessEqual);
  }
  const bool isEqual =
      isText ? program[value].name() == program[constant].name() : program.number(value) == program.number(constant);
  return isEqual == (program[test].op == Op::Equal);
}

}  // namespace

NodeId defaultOf(const Program& program, NodeId parameter) {
  const NodeId last = program.children(parameter).last();
  return program.is(last, Kind::Type) ? kNone : last;
}

Flags::Flags(const Code& code, std::span<const Fact> facts) : code_(code), program_(code.program) {
  link::Index<Fact>::Pairs flags;
  std::vector<uint16_t> counts(program_.functions().size());
  for (const Fact& fact : facts) {
    const NodeId parameter = parameterTested(fact.test);
    if (parameter == kNone || counts[program_[parameter].function] == kMaxFlagsOfFunction) continue;
    ++counts[program_[parameter].function];
    flags.emplace_back(program_[parameter].function, fact);
  }
  flags_ = link::Index<Fact>(program_.functions().size(), flags);
}

// The `mode` of `mode == FAST` or `mode & WAIT`, and the `options.pause` that a variable was unpacked from.
NodeId Flags::flagIn(NodeId test) const {
  if (program_.is(test, Kind::Binary) && (isComparison(program_[test]) || program_[test].op == Op::BitAnd)) {
    const NodeId constant = Binary(program_, test).right;
    if (program_.is(constant, Kind::Number) || program_.is(constant, Kind::String)) test = Binary(program_, test).left;
  }
  const NodeId unpacked = program_.soleValue(test);
  return program_.is(unpacked, Kind::Member) ? unpacked : test;
}

NodeId Flags::parameterTested(NodeId test) const {
  NodeId read = flagIn(test);
  if (program_.is(read, Kind::Member)) read = Member(program_, read).object;
  const NodeId parameter = program_.parameterRead(read);
  const bool keepsItsValue = parameter != kNone && program_.definitions(program_[read].variable()).size() == 1;
  return keepsItsValue && (program_[parameter].flags & ir::kRest) == 0 ? parameter : kNone;
}

std::optional<bool> Flags::inCall(const Edge& edge, NodeId test) const {
  if (!edge.passesArguments || !program_.isCall(edge.site)) return std::nullopt;
  const Call call(program_, edge.site);
  if (call.spreads || program_.is(call.arguments.last(), Kind::Spread)) return std::nullopt;
  const NodeId parameter = parameterTested(test);
  NodeId argument = code_.graph.argument(edge, program_.positionOf(parameter));
  if (argument == kNone) argument = defaultOf(program_, parameter);
  const NodeId read = flagIn(test);
  if (!program_.is(read, Kind::Member)) return outcomeOf(program_, test, argument);
  // Only options that are written in the call are sure to have no other fields.
  if (!program_.is(argument, Kind::Object)) return std::nullopt;
  for (const NodeId member : program_.children(argument)) {
    if (!program_.is(member, Kind::Property)) return std::nullopt;
  }
  return outcomeOf(program_, test, code_.values.property(argument, program_.textOf(read)));
}

bool Flags::decide(FunctionId function, NodeId at) const {
  return std::ranges::any_of(flags_[function], [&](const Fact& flag) { return flag.covers(at); });
}

bool Flags::ruleOut(EdgeId id, NodeId at) const {
  const Edge& edge = code_.graph[id];
  return std::ranges::any_of(
      flags_[edge.callee], [&](const Fact& flag) { return flag.covers(at) && inCall(edge, flag.test) == !flag.holds; });
}

Regions Flags::ruledOutBy(const std::function<bool(const Edge&)>& counts) const {
  std::vector<Regions::Range> ranges;
  std::vector<EdgeId> calls;
  for (FunctionId function{0}; function < program_.functions().size(); ++function) {
    if (flags_[function].empty()) continue;
    calls.clear();
    std::ranges::copy_if(code_.graph.into(function), std::back_inserter(calls),
                         [&](EdgeId id) { return counts(code_.graph[id]); });
    for (const Fact& flag : flags_[function]) {
      const auto rulesOut = [&](EdgeId id) { return inCall(code_.graph[id], flag.test) == !flag.holds; };
      if (!calls.empty() && std::ranges::all_of(calls, rulesOut)) ranges.emplace_back(flag.from, flag.to);
    }
  }
  return Regions(std::move(ranges));
}

std::optional<bool> Flags::inAllCalls(NodeId test) const {
  if (program_[test].op == Op::Not) {
    const std::optional<bool> truth = inAllCalls(Unary(program_, test).operand);
    return truth ? std::optional(!*truth) : truth;
  }
  const NodeId parameter = parameterTested(test);
  if (parameter == kNone) return std::nullopt;
  std::optional<bool> agreed;
  for (const EdgeId edge : code_.graph.into(program_[parameter].function)) {
    const std::optional<bool> truth = inCall(code_.graph[edge], test);
    if (!truth || (agreed && agreed != truth)) return std::nullopt;
    agreed = truth;
  }
  return agreed;
}

}  // namespace stallcheck::analysis
