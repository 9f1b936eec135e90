#include "link/call_graph.h"

#include <algorithm>

#include "link/entries.h"

namespace stallcheck::link {
namespace {

// An argument that can be more functions than this is more likely data that the heap could not tell apart.
constexpr size_t kMaxUnknownCallbacks = 4;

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

}  // namespace

CallGraph::CallGraph(const Values& values, const Linked& linked)
    : values_(values),
      program_(values.program),
      useAt_(program_.nodeCount(), kNone),
      runsOnce_(program_.functions().size()) {
  for (const Kind kind : {Kind::Call, Kind::New}) {
    for (const NodeId site : program_.all(kind)) resolveCall(site, linked);
  }
  for (const IndirectCall& call : linked.indirectCalls) {
    const bool isEvent = call.reason == IndirectCall::Reason::Event;
    const bool listensOnce = isEvent && program_.textOf(call.registration + 1) == "once" &&
                             program_.functionAt(call.registration).parent == kNone;
    edges_.push_back({.site = call.site,
                      .callee = call.function,
                      .passesArguments = true,
                      .firstArgument = static_cast<uint8_t>(isEvent ? 1 : 0),
                      .guessed = !isEvent,
                      .once = listensOnce});
    if (!isEvent && unresolved_ > 0) --unresolved_;
  }
  for (const auto& [site, constructor] : linked.inheritedConstructors) {
    edges_.push_back({.site = site, .callee = constructor, .passesArguments = true});
  }
  addGetterEdges(linked);
  std::ranges::stable_sort(uses_, {}, &ApiUse::node);
  for (uint32_t index = 0; index < uses_.size(); ++index) useAt_[uses_[index].node] = index;
  findWriters();
  reindex();

  entries_ = findEntries(values, linked, *this);
  isEntry_.resize(program_.functions().size());
  hasLoopEntry_.resize(program_.functions().size());
  for (const Entry& entry : entries_) {
    if (entry.function != kNone && entry.proof != Entry::Proof::Shape) isEntry_[entry.function] = true;
    if (entry.loop != kNone) hasLoopEntry_[program_[entry.loop].function] = true;
  }
  bindDeferred();
  for (Edge& edge : edges_) edge.once |= runsOnce_[edge.callee];
  reindex();
}

void CallGraph::findWriters() {
  Index::Pairs writers;
  for (const ApiUse& use : uses_) {
    const bool writesFile = use.api->blocks || use.api->pool != models::Pool::None;
    if (!use.api->writes || writesFile || !program_.isCall(use.node)) continue;
    NodeId target = program_.rootOf(Call(program_, use.node).plain(use.api->writes->to));
    if (program_.is(target, Kind::Call)) target = program_.rootOf(Call(program_, target).receiver);  // `text.data()`
    if (program_.is(target, Kind::Variable)) writers.emplace_back(program_[target].value, use.node);
  }
  if (!writers.empty()) writers_ = Index(program_.variableCount(), writers);
}

void CallGraph::reindex() {
  for (Edge& edge : edges_) {
    if (edge.origin != kNone) continue;
    edge.origin = edge.site;
    edge.reach = edge.when;
  }
  std::vector<std::pair<uint64_t, EdgeId>> order(edges_.size());
  const auto sortBy = [&](NodeId Edge::* place) {
    for (EdgeId edge = 0; edge < edges_.size(); ++edge)
      order[edge] = {pairKey(edges_[edge].*place, edges_[edge].callee), edge};
    std::ranges::sort(order);
  };
  sortBy(&Edge::origin);
  Index::Pairs into;
  Index::Pairs outOf;
  for (const auto& [key, edge] : order) {
    into.emplace_back(edges_[edge].callee, edge);
    outOf.emplace_back(program_[edges_[edge].origin].function, edge);
  }
  into_ = Index(program_.functions().size(), into);
  outOf_ = Index(program_.functions().size(), outOf);
  sortBy(&Edge::site);
  bySite_.clear();
  for (const auto& [key, edge] : order) bySite_.push_back(edge);
}

std::span<const EdgeId> CallGraph::at(NodeId site) const {
  return std::ranges::equal_range(bySite_, site, {}, [&](EdgeId edge) { return edges_[edge].site; });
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
  } else if (!hasTargets) {
    addUnknownCallbacks(call);
    if (!isOutside) ++unresolved_;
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
  found.path = linked.anyMembers[program_[call.callee].value];
  if (found.path == models::kNoPath) return found;
  bool isList = false;
  for (const ObjectId object : values_.objects(call.receiver))
    isList |= values_.heap[object].kind == Object::Kind::List;
  if (!hasTargets || isList) found.api = values_.choose(call, found.path);
  return found;
}

void CallGraph::addEdges(Edge edge, NodeId source) {
  source = program_.unwrap(source);
  if (program_.parameterRead(source) != kNone) {
    deferred_.push_back({std::move(edge), source});
    return;
  }
  for (const ObjectId object : values_.objects(source)) {
    edge.callee = values_.heap[object].function;
    if (edge.callee != kNone) edges_.push_back(edge);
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

// An unmodelled library is taken to call the functions that it is given, at a time that we do not know.
void CallGraph::addUnknownCallbacks(const Call& call) {
  const auto offer = [&](NodeId source) {
    size_t functions = 0;
    for (const ObjectId object : values_.objects(source)) {
      const Object& value = values_.heap[object];
      if (value.kind == Object::Kind::Function && !program_.is(value.site, Kind::Function)) return;
      if (value.function != kNone) ++functions;
    }
    if (functions > 0 && (functions <= kMaxUnknownCallbacks || program_.parameterRead(source) != kNone)) {
      addEdges({.site = call.node, .when = When::Unknown}, source);
    }
  };
  for (const NodeId argument : call.arguments) {
    if (!program_.is(argument, Kind::Object) && !program_.is(argument, Kind::Array)) {
      offer(argument);
      continue;
    }
    for (const NodeId member : program_.children(argument))
      offer(program_.is(member, Kind::Property) ? member + 1 : member);
  }
}

void CallGraph::addGetterEdges(const Linked& linked) {
  if (linked.getterNames.empty()) return;
  std::vector<bool> isGetter(program_.nameCount());
  for (const Name name : linked.getterNames) isGetter[name] = true;
  for (NodeId node = 0; node < program_.nodeCount(); ++node) {
    if (program_[node].kind != Kind::Member || !isGetter[program_[node].value]) continue;
    for (const FunctionId function : values_.functions(node)) {
      const Node& holder = program_[program_[program_.function(function).node].parent];
      if (holder.kind == Kind::Property && (holder.flags & ir::kGetter) != 0 && holder.value == program_[node].value) {
        edges_.push_back({.site = node, .callee = function});
      }
    }
  }
}

}  // namespace stallcheck::link
