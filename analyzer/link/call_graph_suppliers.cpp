// Ties each call of a parameter to the sites that pass the function, so that `retry(fn)` used at start-up and in a
// handler does not make start-up's callback a serving one.
#include <algorithm>

#include "link/call_graph.h"

namespace stallcheck::link {
namespace {

constexpr size_t kMaxPins = 7;
constexpr int kStepsPerCall = 20'000;
constexpr int kMaxInnerCalls = 3;
constexpr int kMaxRounds = 4;

// A local that is never pointed at anything is a struct itself.
bool isOnStack(const Program& program, NodeId node) {
  if (!program.is(node, Kind::Variable) || program.variable(program[node].variable()).function == kNone) return false;
  const std::span<const NodeId> definitions = program.definitions(program[node].variable());
  return std::ranges::all_of(definitions, [&](NodeId definition) {
    if (!program.is(definition, Kind::Assign)) return false;
    const NodeId value = program.unwrap(Assign(program, definition).value);
    return program.is(value, Kind::Null) || program.is(value, Kind::Block) || program.is(value, Kind::Object);
  });
}

}  // namespace

// How far `function` runs from the call of `owner`, which lies around it. Nothing when it can run without that call.
std::optional<When> CallGraph::distanceFrom(FunctionId owner, FunctionId function, int depth) const {
  When farthest = When::Now;
  for (;; function = program_.function(function).parent) {
    if (function == kNone || isEntry_[function] || hasLoopEntry_[function]) return std::nullopt;
    if (function == owner) return farthest;
    if (escapes_[function]) return std::nullopt;
    bool attached = program_.isCall(program_.consumer(program_.function(function).node));
    FunctionId last = program_.function(function).parent;
    for (const EdgeId id : into(function)) {
      const Edge& edge = edges_[id];
      if (!program_.contains(program_.function(owner).node, edge.site)) return std::nullopt;
      attached = true;
      farthest = std::max(farthest, edge.when);
      const FunctionId caller = program_[edge.site].function;
      if (std::exchange(last, caller) == caller || caller == function || depth == kMaxInnerCalls) continue;
      if (!distanceFrom(owner, caller, depth + 1)) return std::nullopt;
    }
    if (!attached) return std::nullopt;
  }
}

void CallGraph::findSuppliers(const Edge& edge, NodeId source, std::vector<EdgeId>& pins, When reach,
                              std::vector<Edge>& edges) {
  const NodeId parameter = program_.parameterRead(source);
  const FunctionId owner = parameter == kNone ? kNone : program_[parameter].function;
  const bool repeats = std::ranges::any_of(pins, [&](EdgeId pin) { return edges_[pin].callee == owner; });
  const std::optional<When> distance = owner == kNone ? std::nullopt : distanceFrom(owner, program_[source].function);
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
      findSuppliers(edge, passed, pins, std::max(reach, *distance), edges);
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
    edges.push_back(std::move(bound));
    --supplierSteps_;
  }
}

void CallGraph::bindToSuppliers(const Deferred& deferred, std::vector<Edge>& edges) {
  const std::vector<FunctionId> callees = values_.functions(deferred.source);
  if (callees.empty()) return;
  const size_t first = edges.size();
  std::vector<EdgeId> pins;
  supplierSteps_ = kStepsPerCall;
  findSuppliers(deferred.edge, deferred.source, pins, deferred.edge.when, edges);
  // A part of the answer would depend on the order of the files.
  if (supplierSteps_ < 0) edges.erase(edges.begin() + static_cast<ptrdiff_t>(first), edges.end());
  std::vector<FunctionId> served;
  for (size_t index = first; index < edges.size(); ++index) served.push_back(edges[index].callee);
  std::ranges::sort(served);
  const FunctionId owner = program_[program_.parameterRead(deferred.source)].function;
  const bool isKept = !distanceFrom(owner, program_[deferred.source].function) && !isEntry_[owner];
  for (const FunctionId function : callees) {
    if (std::ranges::binary_search(served, function)) continue;
    edges.emplace_back(deferred.edge).callee = function;
    if (isKept && !escapes_[function]) escaping_.push_back(function);
  }
}

// In C, `walk(&options)` calls the `options.visit` of this caller, and not what others have put in their own structs.
void CallGraph::bindStackCallbacks() {
  const auto isField = [&](NodeId node) {
    return program_.is(node, Kind::Variable) && program_.firstChild(node) != kNone;
  };
  std::vector<Edge> bound;
  for (EdgeId id{0}; id < edges_.size(); ++id) {
    const Edge& edge = edges_[id];
    const NodeId field =
        program_.is(edge.site, Kind::Call) ? program_.unwrap(CallSite(program_, edge.site).callee) : kNone;
    const NodeId holder = isField(field) ? program_.parameterRead(program_.unwrap(program_.firstChild(field))) : kNone;
    if (holder == kNone || !edge.pins.empty() || hasLoopEntry_[program_[holder].function]) continue;
    const size_t first = bound.size();
    bool isStoredElsewhere = false;
    for (const NodeId store : program_.definitions(program_[field].variable())) {
      if (!program_.is(store, Kind::Assign) ||
          !std::ranges::binary_search(values_.functions(Assign(program_, store).value), edge.callee))
        continue;
      const NodeId local = program_.unwrap(program_.firstChild(Assign(program_, store).target));
      const size_t before = bound.size();
      for (const EdgeId call :
           isOnStack(program_, local) ? into(program_[holder].function) : std::span<const EdgeId>()) {
        if (!program_.samePlace(argument(edges_[call], program_.positionOf(holder)), local)) continue;
        bound.push_back(edge);
        bound.back().origin = edges_[call].site;
        bound.back().pins = {call};
      }
      isStoredElsewhere |= bound.size() == before;
    }
    if (isStoredElsewhere || bound.size() == first) {
      bound.erase(bound.begin() + static_cast<ptrdiff_t>(first), bound.end());
      continue;
    }
    // Other edges name this one by its id, so it keeps its place.
    edges_[id] = std::move(bound.back());
    bound.pop_back();
  }
  std::ranges::move(bound, std::back_inserter(edges_));
}

// A closure that a scheduler keeps does not run for the helper that made it, so each round may free more callbacks.
void CallGraph::bindDeferred() {
  escapes_.resize(program_.functions().size());
  std::vector<Edge> edges;
  for (int round = 0; round == 0 || (round < kMaxRounds && !escaping_.empty()); ++round) {
    for (const FunctionId function : std::exchange(escaping_, {})) escapes_[function] = true;
    edges.clear();
    for (const Deferred& deferred : deferred_) bindToSuppliers(deferred, edges);
  }
  std::erase_if(edges, [&](const Edge& edge) { return !fitsSignature(edge); });
  std::ranges::move(edges, std::back_inserter(edges_));
  deferred_.clear();
}

}  // namespace stallcheck::link
