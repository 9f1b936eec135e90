#include "link/route_prefixes.h"

#include <algorithm>

namespace stallcheck::link {
namespace {

constexpr int kMaxNesting = 8;
constexpr size_t kMaxRouters = 4;

}  // namespace

RoutePrefixes::RoutePrefixes(const Values& values, const CallGraph& graph)
    : values_(values), program_(values.program), graph_(graph) {
  for (const ApiUse& use : graph.uses()) {
    if (!use.api->mounts || !program_.isCall(use.node) || values.heap.isApart(use.node)) continue;
    CallStack stack(values, graph);
    stack.follow(values.expression(Call(program_, use.node), use.api->mounts->key));
    // In a wrapper such as `mount(path, router)`, each caller mounts another router.
    const FunctionId wrapper = stack.wanted;
    if (wrapper == kNone || graph.into(wrapper).empty()) {
      addMount(use, stack);
      continue;
    }
    for (const EdgeId edge : graph.into(wrapper)) {
      stack.calls = {edge};
      if (!values.heap.isApart(graph[edge].site)) addMount(use, stack);
    }
  }
}

void RoutePrefixes::addMount(const ApiUse& use, CallStack& stack) {
  const Call call(program_, use.node);
  const NodeId key = stack.follow(values_.expression(call, use.api->mounts->key));
  Mount mount{call.receiver, stack.site(use.node), values_.text(key).value_or("")};
  // In `app.register(a).register(b)`, both are mounted on `app`.
  while (graph_.apiAt(mount.parent) == use.api) mount.parent = Call(program_, mount.parent).receiver;
  if (program_.parameterRead(mount.parent) != kNone) mount.parent = stack.follow(mount.parent);
  for (const ObjectId router : values_.objects(use.api->mounts->from.empty() ? use.node : kNone)) {
    if (values_.heap[router].site != kNone) ownPrefixes_[router] = mount.prefix;
  }
  for (const models::Operand& operand : use.api->mounts->from) {
    for (const NodeId given : call.bases(operand)) {
      const NodeId child = stack.follow(given);
      const NodeId holder = program_.is(child, Kind::Member) ? Member(program_, child).object
                            : program_.is(child, Kind::Call) ? Call(program_, child).receiver
                                                             : kNone;
      const bool isOfOneClass = holder != kNone && values_.heap.count(values_.slots[holder]) == 1;
      const NodeId owner = isOfOneClass ? values_.heap[*values_.objects(holder)].site : kNone;
      mount.owner = program_.is(owner, Kind::Class) ? owner : kNone;
      for (const ObjectId router : values_.objects(stack.calls.empty() ? given : child)) {
        if (values_.heap[router].isLibraryInstance()) mounts_[router].push_back(mount);
      }
    }
  }
}

std::string RoutePrefixes::of(NodeId router, NodeId registration, int depth) const {
  std::vector<std::string> found;
  const NodeId owner = program_.classAround(registration);
  size_t routers = 0;
  for (const ObjectId object : values_.objects(router)) routers += mounts_.count(object);
  for (const ObjectId object : values_.objects(routers <= (depth < 2 ? kMaxRouters : 1) ? router : kNone)) {
    const auto own = ownPrefixes_.find(object);
    std::string prefix = own == ownPrefixes_.end() ? "" : own->second;
    if (const auto known = mounts_.find(object); known != mounts_.end() && depth < kMaxNesting) {
      std::vector<Mount> mounts = known->second;
      if (std::ranges::find(mounts, owner, &Mount::owner) != mounts.end())
        std::erase_if(mounts, [&](const Mount& mount) { return mount.owner != owner; });
      const Mount& first = mounts[0];
      if (std::ranges::all_of(mounts, [&](const Mount& mount) { return mount.prefix == first.prefix; }))
        prefix.insert(0, of(first.parent, first.site, depth + 1) + first.prefix);
    }
    if (!prefix.empty()) found.push_back(std::move(prefix));
  }
  sortUnique(found);
  return found.size() == 1 ? found[0] : "";
}

}  // namespace stallcheck::link
