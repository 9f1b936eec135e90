// Ties each call of a parameter to the sites that pass the function, so that `retry(fn)` used at start-up and in a
// handler does not make start-up's callback a serving one.
#include <algorithm>

#include "link/call_graph.h"

namespace stallcheck::link {
namespace {

constexpr size_t kMaxPins = 5;
constexpr int kStepsPerCall = 20'000;

}  // namespace

// How far `site` runs from the call of `owner`, the function around it. Nothing when it can run without that call.
std::optional<When> CallGraph::distanceFrom(FunctionId owner, NodeId site) const {
  When farthest = When::Now;
  for (FunctionId function = program_[site].function;; function = program_.function(function).parent) {
    if (function == kNone || isEntry_[function] || hasLoopEntry_[function]) return std::nullopt;
    if (function == owner) return farthest;
    bool attached = program_.isCall(program_.consumer(program_.function(function).node));
    for (const EdgeId id : into(function)) {
      const Edge& edge = edges_[id];
      if (!program_.contains(program_.function(owner).node, edge.site)) return std::nullopt;
      attached = true;
      farthest = std::max(farthest, edge.when);
    }
    if (!attached) return std::nullopt;
  }
}

void CallGraph::findSuppliers(const Edge& edge, NodeId source, std::vector<EdgeId>& pins, When reach,
                              std::vector<FunctionId>& served) {
  const NodeId parameter = program_.parameterRead(source);
  const FunctionId owner = parameter == kNone ? kNone : program_[parameter].function;
  const bool repeats = std::ranges::any_of(pins, [&](EdgeId pin) { return edges_[pin].callee == owner; });
  const std::optional<When> distance = owner == kNone ? std::nullopt : distanceFrom(owner, source);
  if (repeats && distance) return;
  if (distance && pins.size() < kMaxPins && (program_[parameter].flags & ir::kRest) == 0) {
    const uint32_t position = program_.positionOf(parameter);
    bool followed = false;
    for (const EdgeId id : into(owner)) {
      const NodeId passed = program_.unwrap(argument(edges_[id], position));
      if (--supplierSteps_ < 0) return;
      followed |= edges_[id].passesArguments;
      if (passed == kNone) continue;
      pins.push_back(id);
      findSuppliers(edge, passed, pins, std::max(reach, *distance), served);
      pins.pop_back();
    }
    if (followed) return;
  }
  if (pins.empty()) return;
  for (const FunctionId function : values_.functions(source)) {
    Edge bound = edge;
    bound.callee = function;
    bound.origin = edges_[pins.back()].site;
    bound.reach = reach;
    bound.pins.assign(pins.rbegin(), pins.rend());
    edges_.push_back(std::move(bound));
    served.push_back(function);
    --supplierSteps_;
  }
}

void CallGraph::bindDeferred() {
  for (auto& [edge, source] : deferred_) {
    const std::vector<FunctionId> callees = values_.functions(source);
    if (callees.empty()) continue;
    std::vector<EdgeId> pins;
    std::vector<FunctionId> served;
    supplierSteps_ = kStepsPerCall;
    findSuppliers(edge, source, pins, edge.when, served);
    std::ranges::sort(served);
    for (const FunctionId function : callees) {
      if (std::ranges::binary_search(served, function)) continue;
      edge.callee = function;
      edges_.push_back(edge);
    }
  }
  deferred_.clear();
}

}  // namespace stallcheck::link
