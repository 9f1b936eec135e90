#include "analysis/work.h"

#include <algorithm>

namespace stallcheck::analysis {
namespace {

constexpr NodeId kNearby = 2000;

}  // namespace

NodeId Work::subject(const Program& program) const {
  if (program.is(node, Kind::Spread)) return node + 1;
  if (program.is(node, Kind::ForEach)) return program.second(node);
  if (model != nullptr) {
    const NodeId base = Call(program, node).base(model->over[0]);
    return !model->over[0].steps.empty() && program.is(base, Kind::Array) ? program.child(base, 0) : base;
  }
  NodeId collection = kNone;
  program.anyOwn(node + 1, [&](NodeId part) {
    if (program.is(part, Kind::Member) && program[part].value == program.names().length) collection = part + 1;
    return collection != kNone;
  });
  return collection;
}

Size Work::size(Sizes& sizes, const Program& program, const CallChain& chain) const {
  const Measure measure = kind == models::Work::Kind::Json ? Measure::Bytes : Measure::Items;
  if (model != nullptr) return sizes.of(Call(program, node), model->over, measure, chain);
  return program.is(node, Kind::Spread) ? sizes.of(node + 1, measure, chain) : sizes.turns(node, chain);
}

std::vector<Work> findWork(const Code& code) {
  const Program& program = code.program;
  std::vector<Work> found;
  for (const link::ApiUse& use : code.graph.uses()) {
    const std::optional<models::Work>& model = use.api->work;
    if (!model || model->kind == models::Work::Kind::Heavy || !program.isCall(use.node)) continue;
    const bool onlyPricesAComparison = model->kind == models::Work::Kind::Pass && model->cost.starts_with("compare");
    if (!onlyPricesAComparison && Call(program, use.node).base(model->over[0]) != kNone)
      found.push_back({use.node, model->kind, model->cost, &*model});
  }
  for (const Kind kind : {Kind::Loop, Kind::ForEach}) {
    for (const NodeId node : program.all(kind)) found.push_back({node, models::Work::Kind::Pass, "pair"});
  }
  for (const NodeId node : program.all(Kind::Spread)) {
    found.push_back(
        {node, models::Work::Kind::Copy, program.is(program[node].parent, Kind::Object) ? "copy-key" : "copy-item"});
  }
  std::ranges::sort(found, {}, &Work::node);
  return found;
}

bool isHandledAsList(const Code& code, NodeId node) {
  const Program& program = code.program;
  FunctionId outermost = program[node].function;
  while (program.function(outermost).parent != kNone &&
         program.function(program.function(outermost).parent).parent != kNone)
    outermost = program.function(outermost).parent;
  const NodeId root = program.function(outermost).node;
  for (NodeId at = std::max(root, node - std::min(node, kNearby)); at < std::min(program[root].after, node + kNearby);
       ++at) {
    if (program.is(at, Kind::ForEach) && program.samePlace(program.second(at), node)) return true;
    if (!code.graph.hasTrait(at, Trait::List)) continue;
    const Call call(program, at);
    if (program.samePlace(program.is(call.receiver, Kind::Global) ? call.arguments.at(0) : call.receiver, node))
      return true;
  }
  return false;
}

}  // namespace stallcheck::analysis
