#include "link/call_graph.h"

#include <algorithm>

#include "habits/habits.h"
#include "ir/cxx_flags.h"
#include "link/entries.h"
#include "link/handovers.h"
#include "support/parallel.h"

namespace stallcheck::link {
namespace {

When whenOf(models::When when) {
  switch (when) {
    case models::When::Now:
      return When::Now;
    case models::When::Each:
      return When::Each;
    case models::When::Microtask:
      return When::Microtask;
    case models::When::Later:
      return When::Later;
    case models::When::Timer:
      return When::Timer;
    case models::When::Thread:
      return When::Thread;
    case models::When::Shutdown:
      return When::Shutdown;
    case models::When::Event:
      break;
  }
  return When::Unknown;
}

std::vector<NodeId> findListenCalls(const Values& values) {
  const habits::Words& methods = habits::list("listen-methods");
  std::vector<NodeId> calls;
  std::ranges::copy_if(values.program.all(Kind::Call), std::back_inserter(calls), [&](NodeId site) {
    return methods.contains(values.program.lastName(site)) && !values.heap.isApart(site);
  });
  return calls;
}

}  // namespace

CallGraph::CallGraph(const Values& values, const Linked& linked, unsigned jobs)
    : values_(values), program_(values.program), runsOnce_(program_.functions().size()) {
  inParallel(jobs, {[&] { addCalls(linked); },
                    [&] {
                      useAt_.assign(program_.nodeCount(), kNone);
                      listenCalls_ = findListenCalls(values);
                    }});
  std::ranges::stable_sort(uses_, {}, &ApiUse::node);
  for (uint32_t index = 0; index < uses_.size(); ++index) useAt_[uses_[index].node] = index;
  findWriters();
  reindex();

  const std::vector<Handover> handovers = findHandovers(values, linked, *this);
  addHandovers(handovers);
  reindex();

  entries_ = findEntries(values, linked, *this, handovers);
  isEntry_.resize(program_.functions().size());
  hasLoopEntry_.resize(program_.functions().size());
  for (const Entry& entry : entries_) {
    const bool isCertain = entry.proof == Entry::Proof::Registered || entry.proof == Entry::Proof::Repeats ||
                           entry.proof == Entry::Proof::Decorator;
    if (entry.function != kNone && isCertain) isEntry_[entry.function] = true;
    if (entry.loop != kNone) hasLoopEntry_[program_[entry.loop].function] = true;
  }
  bindDeferred();
  bindStackCallbacks();
  for (Edge& edge : edges_) edge.once |= runsOnce_[edge.callee];
  reindex();
}

void CallGraph::addCalls(const Linked& linked) {
  edges_.reserve(program_.all(Kind::Call).size() * 2);
  for (const Kind kind : {Kind::Call, Kind::New}) {
    for (const NodeId site : program_.all(kind)) resolveCall(site, linked);
  }
  for (const IndirectCall& call : linked.indirectCalls) {
    const bool isEvent = call.registration != kNone;
    const bool listensOnce = isEvent && program_.textOf(CallSite(program_, call.registration).callee) == "once" &&
                             program_.functionAt(call.registration).parent == kNone;
    edges_.push_back({.site = call.site,
                      .callee = call.function,
                      .passesArguments = call.passesArguments,
                      .firstArgument = call.firstArgument,
                      .guessed = call.guess != Guess::None,
                      .once = listensOnce,
                      .guess = call.guess,
                      .isEvent = isEvent});
    if (call.guess == Guess::UniqueName && unresolved_ > 0) --unresolved_;
  }
  for (const auto& [site, constructor] : linked.inheritedConstructors) {
    edges_.push_back({.site = site, .callee = constructor, .passesArguments = true});
  }
  addGetterEdges(linked);
}

void CallGraph::findWriters() {
  Index<NodeId>::Pairs writers;
  for (const ApiUse& use : uses_) {
    const bool writesFile = use.api->blocks || use.api->pool != models::Pool::None;
    if (!use.api->writes || writesFile || !program_.isCall(use.node)) continue;
    NodeId target = program_.rootOf(Call(program_, use.node).plain(use.api->writes->to));
    if (program_.is(target, Kind::Call)) target = program_.rootOf(Call(program_, target).receiver);  // `text.data()`
    if (program_.is(target, Kind::Variable)) writers.emplace_back(program_[target].name(), use.node);
  }
  if (!writers.empty()) writers_ = Index<NodeId>(program_.variableCount(), writers);
}

void CallGraph::reindex() {
  for (Edge& edge : edges_) {
    if (edge.origin != kNone) continue;
    edge.origin = edge.site;
    edge.reach = edge.when;
  }
  std::vector<std::pair<uint64_t, EdgeId>> order(edges_.size());
  const auto sortBy = [&](NodeId Edge::* place) {
    for (EdgeId edge{0}; edge < edges_.size(); ++edge)
      order[edge] = {pairKey(edges_[edge].*place, edges_[edge].callee), edge};
    std::ranges::sort(order);
  };
  sortBy(&Edge::origin);
  Index<EdgeId>::Pairs into;
  Index<EdgeId>::Pairs outOf;
  for (const auto& [key, edge] : order) {
    into.emplace_back(edges_[edge].callee, edge);
    outOf.emplace_back(program_[edges_[edge].origin].function, edge);
  }
  into_ = Index<EdgeId>(program_.functions().size(), into);
  outOf_ = Index<EdgeId>(program_.functions().size(), outOf);
  sortBy(&Edge::site);
  bySite_.clear();
  sites_.clear();
  for (const auto& [key, edge] : order) {
    bySite_.push_back(edge);
    sites_.push_back(edges_[edge].site);
  }
}

std::span<const EdgeId> CallGraph::at(NodeId site) const {
  const auto found = std::ranges::equal_range(sites_, site);
  return std::span(bySite_).subspan(found.begin() - sites_.begin(), found.size());
}

NodeId CallGraph::argument(const Edge& edge, size_t position) const {
  if (!edge.passesArguments) return kNone;
  const Call call(program_, edge.site);
  if (call.spreads) return kNone;
  size_t index = 0;
  for (const NodeId argument : call.arguments) {
    if (program_.is(argument, Kind::Spread) || index++ == position + edge.firstArgument) return argument;
  }
  return kNone;
}

const ApiUse* CallGraph::useAt(NodeId node) const {
  return node == kNone || useAt_[node] == kNone ? nullptr : &uses_[useAt_[node]];
}

const models::Api* CallGraph::apiAt(NodeId node) const {
  const ApiUse* use = program_.isCall(node) ? useAt(node) : nullptr;
  return use == nullptr ? nullptr : use->api;
}

bool CallGraph::hasTrait(NodeId node, models::Trait trait) const {
  const models::Api* api = apiAt(node);
  return api != nullptr && api->trait == trait;
}

void CallGraph::resolveCall(NodeId site, const Linked& linked) {
  const Call call(program_, site);
  bool hasTargets = false;
  bool isOutside = false;
  for (const ObjectId object : values_.objects(call.callee)) {
    (values_.heap[object].kind == Object::Kind::Function ? hasTargets : isOutside) = true;
  }
  if (hasTargets && !std::ranges::binary_search(linked.wrappedCalls, site)) {
    addEdges({.site = site, .passesArguments = true}, call.callee);
  }
  if (const ApiUse use = findUse(call, hasTargets, linked); use.api != nullptr) {
    uses_.push_back(use);
    addCallbacks(call, use);
  } else if (!hasTargets && !isOutside) {
    ++unresolved_;
  }
}

ApiUse CallGraph::findUse(const Call& call, bool hasTargets, const Linked& linked) const {
  ApiUse found{call.node, nullptr, models::kNoPath};
  bool isModelled = false;
  for (const ObjectId object : values_.objects(call.callee)) {
    const Object& value = values_.heap[object];
    if (value.kind != Object::Kind::Library || value.path > found.path) continue;
    isModelled |= values_.library.result(value.path) != models::kNoPath;
    if (const models::Api* api = values_.choose(call, value.path)) found = {call.node, api, value.path};
  }
  if (found.api != nullptr || isModelled || !program_.is(call.callee, Kind::Member)) return found;
  found.path = linked.anyMembers[program_[call.callee].name()];
  if (found.path == models::kNoPath) return found;
  bool isList = false;
  for (const ObjectId object : values_.objects(call.receiver))
    isList |= values_.heap[object].kind == Object::Kind::List;
  if (!hasTargets || isList) found.api = values_.choose(call, found.path);
  return found;
}

// `find() { return this.inner.find(); }`: the wrapper has the type of what it wraps, but does not wrap itself.
bool CallGraph::forwardsToOthers(NodeId callee) const {
  if (!program_.is(callee, Kind::Member) || program_.is(Member(program_, callee).object, Kind::This) ||
      program_[callee].name() != program_.function(program_.thisOwner(program_[callee].function)).name)
    return false;
  NodeId receiver = program_.unwrap(Member(program_, callee).object);
  if (const NodeId value = program_.soleValue(receiver); value != kNone) receiver = program_.unwrap(value);
  if (program_.is(receiver, Kind::Call)) receiver = CallSite(program_, receiver).callee;
  return !program_.is(receiver, Kind::This) && program_.is(program_.rootOf(receiver), Kind::This) &&
         values_.functions(callee).size() > 1;
}

bool CallGraph::fitsSignature(const Edge& edge) const {
  if (!edge.passesArguments || (program_[edge.site].flags & ir::kThroughPointer) == 0) return true;
  const size_t count = program_.positionOf(program_.children(edge.site).last());
  return program_.parameter(edge.callee, count) == kNone &&
         (count == 0 || program_.parameter(edge.callee, count - 1) != kNone);
}

// One generic helper may have made every `Wrapped<Service>`, so the type's argument tells which service this is.
// Empty when the receiver has no such type, or its argument lacks the method.
std::vector<ObjectId> CallGraph::methodsOfGenericType(NodeId callee) const {
  std::vector<ObjectId> methods;
  if (!program_.is(callee, Kind::Member) || values_.heap.count(values_.slots[callee]) < 2) return methods;
  const NodeId type = values_.declaredType(Member(program_, callee).object);
  if (type == kNone || program_[type].op != Op::NamedType) return methods;
  const auto addMethodsOf = [&](NodeId holder) {
    for (const ObjectId instance : values_.objects(holder))
      values_.heap.read(instance, program_[callee].name(), methods);
  };
  for (const NodeId argument : program_.children(type).from(1)) addMethodsOf(argument);
  if (!methods.empty()) addMethodsOf(type);
  return methods;
}

void CallGraph::addEdges(Edge edge, NodeId source) {
  source = program_.unwrap(source);
  if (program_.parameterRead(source) != kNone) {
    deferred_.push_back({std::move(edge), source});
    return;
  }
  const FunctionId wrapper =
      edge.passesArguments && forwardsToOthers(source) ? program_.thisOwner(program_[source].function) : kNone;
  std::vector<ObjectId> declared = methodsOfGenericType(source);
  const std::vector<FunctionId> held = declared.empty() ? std::vector<FunctionId>() : values_.functions(source);
  std::erase_if(declared,
                [&](ObjectId method) { return !std::ranges::binary_search(held, values_.heap[method].function); });
  for (const ObjectId object : values_.objects(source)) {
    if (!declared.empty() && std::ranges::count(declared, object) == 0) continue;
    edge.callee = values_.heap[object].function;
    if (edge.callee != kNone && edge.callee != wrapper && fitsSignature(edge)) edges_.push_back(edge);
  }
}

void CallGraph::addCallbacks(const Call& call, const ApiUse& use) {
  if (use.api->wrapsOnce) {
    for (const FunctionId function : values_.functions(call.arguments.at(0))) runsOnce_[function] = true;
  }
  for (const models::Callback& callback : use.api->calls) {
    if (!callback.entry.empty()) continue;
    Edge edge{.site = call.node, .when = whenOf(callback.when), .model = &callback};
    for (const models::Operand& operand : callback.function) {
      if (!operand.steps.empty()) {
        for (const ObjectId object : values_.objects(call, operand)) {
          edge.callee = values_.heap[object].function;
          if (edge.callee != kNone) edges_.push_back(edge);
        }
        continue;
      }
      for (const NodeId source : call.bases(operand)) {
        addEdges(edge, source);
        if (program_.isCall(source) || edge.when > When::Microtask) continue;
        for (const ObjectId object : values_.objects(source)) {
          const Object& value = values_.heap[object];
          if (value.kind != Object::Kind::Library || value.site != kNone) continue;
          if (const auto apis = values_.library.apis(value.path); !apis.empty() && apis.back()->blocks) {
            uses_.push_back({source, apis.back(), value.path});
          }
        }
      }
    }
  }
}

void CallGraph::addHandovers(std::span<const Handover> handovers) {
  for (const Handover& handover : handovers) {
    Edge edge{.site = handover.site, .callee = handover.method, .when = When::Unknown};
    // What is written in the call itself is plainly meant to be called.
    edge.guessed = handover.source == kNone || !program_.contains(handover.site, handover.source);
    edge.guess = edge.guessed ? Guess::Handover : Guess::None;
    handover.source == kNone ? edges_.push_back(std::move(edge)) : addEdges(std::move(edge), handover.source);
  }
}

void CallGraph::addGetterEdges(const Linked& linked) {
  if (linked.getters.empty()) return;
  std::vector<bool> isGetter(program_.nameCount());
  for (const auto& [key, function] : linked.getters) isGetter[Name(key)] = true;
  for (NodeId node{0}; node < program_.nodeCount(); ++node) {
    if (program_[node].kind != Kind::Member || !isGetter[program_[node].name()] || values_.slots[node] == kNone)
      continue;
    std::vector<ObjectId> holders;
    tsl::robin_set<ObjectId> seen;
    const auto take = [&](Lists<ObjectId>::Range objects) {
      for (const ObjectId object : objects) {
        if (seen.insert(object).second) holders.push_back(object);
      }
    };
    take(values_.objects(Member(program_, node).object));
    while (!holders.empty()) {
      const ObjectId holder = holders.back();
      holders.pop_back();
      const auto getter = linked.getters.find(pairKey(holder, program_[node].name()));
      getter == linked.getters.end() ? take(values_.heap.bases(holder))
                                     : edges_.push_back({.site = node, .callee = getter->second});
    }
  }
}

}  // namespace stallcheck::link
