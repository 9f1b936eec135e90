// The commands and handlers of a C or C++ server that has a loop of its own. They count only where that loop reaches
// them.
#include <algorithm>
#include <set>

#include "ir/cxx_flags.h"
#include "link/entries.h"

namespace stallcheck::link {
namespace {

Entry dispatched(const Program& program, FunctionId function, NodeId site, const std::string& name) {
  return {.kind = "callback",
          .name = name,
          .library = "own loop",
          .site = site == kNone ? program.function(function).node : site,
          .function = function,
          .proof = Entry::Proof::Dispatched};
}

// A struct's initialiser is a Block that assigns to each field. A row's first text names its first function.
void addCommand(const Values& values, NodeId row, std::vector<Entry>& entries) {
  const Program& program = values.program;
  std::optional<std::string> name;
  for (const NodeId field : program.children(row)) {
    const NodeId value = program.is(field, Kind::Assign) ? program.unwrap(Assign(program, field).value) : kNone;
    if (!name && program.is(value, Kind::String)) name = program.textOf(value);
    const NodeId function = program.soleValue(value);
    if (!name || !program.is(function, Kind::Function)) continue;
    entries.push_back(dispatched(program, program[function].defined(), field, "command " + *name));
    return;
  }
}

}  // namespace

std::vector<Entry> findDispatchedEntries(const Values& values, const CallGraph& graph, std::span<const Entry> loops) {
  const Program& program = values.program;
  std::vector<Entry> entries;
  if (program.units().empty() || program.units()[0].module->language != ir::Language::Cxx) return entries;
  for (NodeId node{0}; node < program.nodeCount(); ++node) {
    if (program.is(node, Kind::Block) && program.is(program[node].parent, Kind::Array))
      addCommand(values, node, entries);
  }
  // The function that waits, and those between it and the loop, call the handlers of events.
  std::set<FunctionId> dispatchers;
  for (const Entry& entry : loops) {
    if (entry.loop != kNone) dispatchers.insert(program[entry.loop].function);
  }
  for (const ApiUse& use : graph.uses()) {
    if (use.api->trait != models::Trait::Polls || dispatchers.empty()) continue;
    dispatchers.insert(program[use.node].function);
    for (const EdgeId edge : graph.into(program[use.node].function))
      dispatchers.insert(program[graph[edge].site].function);
  }
  std::set<FunctionId> named;
  for (const Entry& entry : entries) named.insert(entry.function);
  for (const FunctionId dispatcher : dispatchers) {
    for (const EdgeId id : graph.outOf(dispatcher)) {
      const Edge& edge = graph[id];
      const std::string_view name = program.text(program.function(edge.callee).name);
      if ((program[edge.site].flags & ir::kThroughPointer) != 0 && !dispatchers.contains(edge.callee) &&
          named.insert(edge.callee).second)
        entries.push_back(dispatched(program, edge.callee, kNone, "handler " + std::string(name)));
    }
  }
  return entries;
}

}  // namespace stallcheck::link
