#include "link/call_stack.h"

#include <algorithm>

namespace stallcheck::link {
namespace {

constexpr int kMaxDepth = 24;
constexpr int kDepthOfBranch = 4;

}  // namespace

void addFunctionsIn(const Values& values, NodeId node, std::vector<FunctionId>& functions, int depth) {
  const Program& program = values.program;
  for (const ObjectId object : values.objects(node)) {
    const Object& value = values.heap[object];
    if (value.function != kNone) functions.push_back(value.function);
    if (depth == 0 || value.isInterface) continue;
    if (value.kind == Object::Kind::List) {
      for (const ObjectId element : values.heap.contents(value.elements))
        functions.push_back(values.heap[element].function);
    }
    if (!program.is(value.site, Kind::Object) && !program.is(value.site, Kind::Array)) continue;
    // One of many literals is not searched as deep, which keeps the search small.
    const int rest = values.heap.count(values.slots[node]) == 1 ? depth - 1 : 0;
    for (const NodeId part : program.children(value.site)) {
      const bool wraps = program.is(part, Kind::Property) || program.is(value.site, Kind::Object);
      addFunctionsIn(values, wraps ? program.children(part).last() : part, functions, rest);
    }
  }
}

NodeId CallStack::argument(NodeId parameter, size_t offset) {
  const FunctionId owner = program_[parameter].function;
  const auto call = std::ranges::find(calls, owner, [&](EdgeId edge) { return graph_[edge].callee; });
  if (call == calls.end()) {
    if (wanted == kNone) wanted = owner;
    return kNone;
  }
  const NodeId passed = graph_.argument(graph_[*call], program_.positionOf(parameter) + offset);
  if (passed != kNone) return program_.is(passed, Kind::Spread) ? kNone : passed;
  const NodeId fallback = program_.children(parameter).last();
  return program_.is(fallback, Kind::Type) ? kNone : fallback;
}

// The one literal among the holder's values that holds the handler.
NodeId CallStack::rowOf(NodeId holder) const {
  NodeId row = kNone;
  for (const ObjectId object : values_.objects(handler_ == kNone ? kNone : holder)) {
    const NodeId site = values_.heap[object].site;
    if (!program_.is(site, Kind::Object)) continue;
    std::vector<FunctionId> functions;
    addFunctionsIn(values_, site, functions, 2);
    if (std::ranges::find(functions, handler_) == functions.end()) continue;
    if (row != kNone) return kNone;
    row = site;
  }
  return row;
}

NodeId CallStack::follow(NodeId node) { return follow(node, 0); }

NodeId CallStack::follow(NodeId node, int depth) {
  for (; node != kNone && depth < kMaxDepth; ++depth) {
    node = program_.unwrap(node);
    NodeId next = program_.soleValue(node);
    if (const NodeId parameter = program_.parameterRead(node); parameter != kNone) {
      if ((program_[parameter].flags & ir::kRest) == 0) next = argument(parameter, 0);
    } else if (program_.is(node, Kind::Index) && program_.is(Subscript(program_, node).key, Kind::Number)) {
      const NodeId rest = program_.parameterRead(follow(Subscript(program_, node).object, depth + kDepthOfBranch));
      const double position = program_.number(Subscript(program_, node).key);
      if (rest != kNone && (program_[rest].flags & ir::kRest) != 0 && position >= 0 && position < kMaxDepth)
        next = argument(rest, static_cast<size_t>(position));
    } else if (program_.is(node, Kind::Member)) {
      next = property(Member(program_, node).object, program_.textOf(node), depth + kDepthOfBranch);
      if (const NodeId row = next == kNone ? rowOf(Member(program_, node).object) : kNone; row != kNone)
        next = values_.property(row, program_.textOf(node));
    } else if (program_.is(node, Kind::Binary) && (program_[node].op == Op::Nullish || program_[node].op == Op::Or)) {
      next = program_.is(follow(Binary(program_, node).left, depth + kDepthOfBranch), Kind::String)
                 ? Binary(program_, node).left
                 : kNone;
    }
    if (next == kNone) break;
    node = next;
  }
  return node;
}

NodeId CallStack::property(NodeId node, std::string_view name) { return property(node, name, 0); }

NodeId CallStack::property(NodeId node, std::string_view name, int depth) {
  node = follow(node, depth);
  if (!program_.is(node, Kind::Object) || depth >= kMaxDepth) return values_.property(node, name);
  NodeId found = kNone;
  for (const NodeId member : program_.children(node)) {
    if (program_.is(member, Kind::Property) && program_.textOf(member) == name)
      found = Property(program_, member).value;
    if (!program_.is(member, Kind::Spread)) continue;
    if (const NodeId spread = property(Unary(program_, member).operand, name, depth + 2 * kDepthOfBranch);
        spread != kNone)
      found = spread;
  }
  return found;
}

std::optional<std::string> CallStack::text(NodeId node) { return text(node, 0); }

std::optional<std::string> CallStack::text(NodeId node, int depth) {
  node = follow(node);
  if (node == kNone || depth > kDepthOfBranch) return std::nullopt;
  if (std::optional<std::string> constant = values_.text(node)) return constant;
  // `method.toLowerCase()`
  if (program_.is(node, Kind::Call) && program_.lastName(node).ends_with("Case") &&
      program_.is(CallSite(program_, node).callee, Kind::Member))
    return text(CallSite(program_, node).object, depth + 1);
  if (!program_.is(node, Kind::Template) && (!program_.is(node, Kind::Binary) || program_[node].op != Op::Add))
    return std::nullopt;
  std::string joined;
  for (const NodeId part : program_.children(node)) joined += text(part, depth + 1).value_or("…");
  return joined;
}

}  // namespace stallcheck::link
