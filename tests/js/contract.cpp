#include "contract.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <span>
#include <vector>

namespace stallcheck::js {
namespace {

using ir::Kind;
using ir::kNone;
using ir::Op;
using Kinds = std::span<const Kind>;

bool isAny(Kind kind, std::initializer_list<Kind> kinds) { return std::ranges::find(kinds, kind) != kinds.end(); }

Kinds skip(Kinds kinds, std::initializer_list<Kind> skipped) {
  while (!kinds.empty() && isAny(kinds[0], skipped)) kinds = kinds.subspan(1);
  return kinds;
}

bool childrenFit(const ir::Node& node, Kinds children) {
  const size_t count = children.size();
  switch (node.kind) {
    case Kind::Unknown:
    case Kind::Template:
    case Kind::Array:
    case Kind::Block:
      return true;
    case Kind::Regex:
      return count == 1 && children[0] == Kind::String;
    case Kind::Import:
      return count == (node.value == kNone ? 1 : 0);
    case Kind::ExportAll:
      return count == 1 && children[0] == Kind::Import;
    case Kind::Member:
    case Kind::Property:
    case Kind::Spread:
    case Kind::Unary:
    case Kind::Await:
    case Kind::Yield:
      return count == 1;
    case Kind::Index:
    case Kind::Computed:
    case Kind::Binary:
      return count == 2;
    case Kind::Call:
    case Kind::New:
    case Kind::Case:
      return count >= 1;
    case Kind::Function: {
      const Kinds rest = skip(children, {Kind::Parameter});
      return !rest.empty() && rest.back() == Kind::Block && rest.size() == (rest[0] == Kind::Type ? 2 : 1);
    }
    case Kind::Parameter:
      return count < 2 || (count == 2 && children[0] == Kind::Type);
    case Kind::Class:
      return count >= 1 && skip(skip(children.subspan(1), {Kind::Type}), {Kind::Property}).empty();
    case Kind::Object:
      return skip(children, {Kind::Property, Kind::Computed, Kind::Spread}).empty();
    case Kind::Assign:
      return count == 2 && isAny(children[0], {Kind::Variable, Kind::Member, Kind::Index, Kind::Exports});
    case Kind::Typed:
      return count == 2 && children[1] == Kind::Type;
    case Kind::Type:
      if (node.op != Op::NamedType) return skip(children, {Kind::Type}).empty();
      return count >= 1 && isAny(children[0], {Kind::Variable, Kind::Member, Kind::Import, Kind::Global}) &&
             skip(children.subspan(1), {Kind::Type}).empty();
    case Kind::If:
    case Kind::Decorate:
      return count == 2 || count == 3;
    case Kind::Switch:
      return count >= 1 && skip(children.subspan(1), {Kind::Case}).empty();
    case Kind::ForEach:
      return count == 3 && children[0] == Kind::Variable;
    case Kind::Loop:
    case Kind::Try:
      return count == 3;
    case Kind::Return:
    case Kind::Throw:
      return count <= 1;
    default:
      return count == 0;
  }
}

bool valueFits(const ir::Module& module, const ir::Node& node) {
  const size_t strings = module.stringEnds.size();
  if (isAny(node.kind, {Kind::String, Kind::Regex, Kind::Global, Kind::Member, Kind::Property}))
    return node.value < strings;
  if (isAny(node.kind, {Kind::Import, Kind::Class, Kind::Decorate})) return node.value < strings || node.value == kNone;
  if (isAny(node.kind, {Kind::Variable, Kind::Parameter})) return node.value < module.variables.size();
  if (node.kind == Kind::Function) return node.value < module.functions.size();
  return node.kind != Kind::Number || node.value < module.numbers.size();
}

// Later stages index by function, so each has exactly one node.
std::string breachAmongFunctions(const ir::Module& module) {
  std::vector<int> nodesOf(module.functions.size());
  for (const ir::Node& node : module.nodes) {
    if (node.kind == Kind::Function) ++nodesOf[node.value];
  }
  for (size_t function = 0; function < nodesOf.size(); ++function) {
    if (nodesOf[function] != 1) return fmt::format("function {} has {} nodes", function, nodesOf[function]);
  }
  const bool owned = std::ranges::all_of(
      module.variables, [&](const ir::Variable& variable) { return variable.function < nodesOf.size(); });
  return owned ? "" : "a variable has no function";
}

}  // namespace

std::string breachOfContract(const ir::Module& module, size_t textSize) {
  const std::vector<ir::Node>& nodes = module.nodes;
  if (nodes.empty() || nodes[0].kind != Kind::Function || nodes[0].value != 0 || nodes[0].after != nodes.size())
    return "bad root";
  std::vector<Kind> children;
  for (uint32_t index = 0; index < nodes.size(); ++index) {
    const ir::Node& node = nodes[index];
    children.clear();
    for (uint32_t child = index + 1; child < node.after; child = nodes[child].after)
      children.push_back(nodes[child].kind);
    const char* fault = node.span.begin > node.span.end || node.span.end > textSize ? "span"
                        : !valueFits(module, node)                                  ? "value"
                        : !childrenFit(node, children)                              ? "children"
                                                                                    : nullptr;
    if (fault != nullptr)
      return fmt::format("bad {} in a node of kind {} at {}", fault, static_cast<int>(node.kind), node.span.begin);
  }
  if (std::ranges::any_of(module.problems, [&](const ir::Problem& problem) { return problem.offset > textSize; }))
    return "bad problem";
  if (std::ranges::any_of(module.comments, [&](const ir::Comment& comment) { return comment.span.end > textSize; }))
    return "bad comment";
  return breachAmongFunctions(module);
}

}  // namespace stallcheck::js
