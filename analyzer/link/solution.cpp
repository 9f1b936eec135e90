#include "link/solution.h"

#include <algorithm>

#include "support/bytes.h"

namespace stallcheck::link {
namespace {

// The parts that are kept as hash tables or with pointers, as plain arrays.
struct Flattened {
  struct Handler {
    Unregistered entry;  // without its model
    size_t model;        // among the library's handlers
  };

  std::string surroundings;
  std::vector<uint8_t> inSkeleton;
  std::vector<Slot> slots;  // of the skeleton's nodes
  std::vector<std::pair<NodeId, FileId>> imported;
  std::vector<std::pair<NodeId, models::PathId>> receives;
  std::vector<std::pair<uint64_t, FunctionId>> getters;
  std::vector<Handler> unregistered;
};

void transferSolution(auto& stream, auto& flattened, auto& values, auto& linked) {
  stream.array(flattened.surroundings);
  stream.array(flattened.inSkeleton);
  stream.array(flattened.slots);
  stream.array(flattened.imported);
  stream.array(flattened.receives);
  stream.array(flattened.getters);
  stream.array(flattened.unregistered);
  stream.array(values.returnSlots);
  stream.array(values.exportSlots);
  stream.array(linked.indirectCalls);
  stream.array(linked.inheritedConstructors);
  stream.array(linked.wrappedCalls);
  stream.array(linked.librarySubclasses);
  stream.array(linked.keptReceivers);
  stream.value(linked.complete);
  Heap::transfer(stream, values.heap);
}

}  // namespace

std::string encodeSolution(const Values& values, const Linked& linked, std::string_view surroundings) {
  Flattened flattened{.surroundings = std::string(surroundings),
                      .inSkeleton = values.program.inSkeleton(),
                      .imported = {values.imported.begin(), values.imported.end()},
                      .receives = {linked.receives.begin(), linked.receives.end()},
                      .getters = {linked.getters.begin(), linked.getters.end()}};
  flattened.slots.reserve(values.program.skeletonSize());
  for (NodeId node{0}; node < values.program.nodeCount(); ++node) {
    if (flattened.inSkeleton[node] != 0) flattened.slots.push_back(values.slots[node]);
  }
  const std::vector<models::Handler> models = values.library.handlers();
  for (Unregistered entry : linked.unregistered) {
    const auto model = std::ranges::find(models, std::exchange(entry.handler, nullptr), &models::Handler::callback);
    entry.library = {};
    flattened.unregistered.push_back({entry, static_cast<size_t>(model - models.begin())});
  }
  constexpr size_t kUsualBytesPerNode = 32;
  std::string bytes;
  bytes.reserve(values.program.nodeCount() * kUsualBytesPerNode);
  ByteWriter writer(bytes);
  transferSolution(writer, flattened, values, linked);
  return bytes;
}

std::string decodeSolution(std::string_view bytes, Values& values, Linked& linked) {
  const Program& program = values.program;
  Flattened flattened;
  ByteReader reader(bytes);
  transferSolution(reader, flattened, values, linked);
  if (!reader.usedExactly() || flattened.slots.size() != program.skeletonSize() ||
      std::cmp_not_equal(std::ranges::count(flattened.inSkeleton, 1), program.skeletonSize()))
    return "";

  std::vector<NodeId> today(flattened.inSkeleton.size(), kNone);
  NodeId next{0};
  auto slot = flattened.slots.begin();
  for (size_t earlier = 0; earlier < today.size(); ++earlier) {
    if (flattened.inSkeleton[earlier] != 1) continue;
    while (program.inSkeleton()[next] == 0) ++next;
    values.slots[today[earlier] = next] = *slot++;
    ++next;
  }
  const auto renumbered = [&](NodeId node) { return node < today.size() ? today[node] : kNone; };
  const auto renumber = [&](NodeId& node) { node = renumbered(node); };

  values.heap.restore(renumber);
  values.imported.reserve(flattened.imported.size());
  for (const auto& [node, file] : flattened.imported) values.imported.emplace(renumbered(node), file);
  for (const auto& [node, path] : flattened.receives) linked.receives.emplace(renumbered(node), path);
  linked.getters.insert(flattened.getters.begin(), flattened.getters.end());
  const std::vector<models::Handler> models = values.library.handlers();
  for (auto [entry, model] : flattened.unregistered) {
    if (model >= models.size()) return "";
    entry.handler = models[model].callback;
    entry.library = models[model].library;
    renumber(entry.decoration);
    linked.unregistered.push_back(entry);
  }
  for (IndirectCall& call : linked.indirectCalls) {
    renumber(call.site);
    renumber(call.registration);
  }
  for (auto& [site, constructor] : linked.inheritedConstructors) renumber(site);
  std::ranges::for_each(linked.wrappedCalls, renumber);
  std::ranges::for_each(linked.keptReceivers, renumber);
  return std::move(flattened.surroundings);
}

}  // namespace stallcheck::link
