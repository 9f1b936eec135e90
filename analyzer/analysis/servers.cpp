#include "analysis/servers.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <queue>

namespace stallcheck::analysis {

Servers::Servers(const Code& code) : program_(code.program), graph_(code.graph) {
  const link::FileRoles& files = code.linked.files;
  std::vector<uint32_t> listening;
  for (const NodeId call : code.graph.listenCalls()) {
    const std::vector<uint32_t>& processes = files.processes(program_.fileOf(call));
    // With a text, it listens to a channel or an event.
    if (processes.size() == 1 && program_.languageOf(call) == ir::Language::JavaScript &&
        !program_.is(CallSite(program_, call).argument(0), Kind::String))
      listening.push_back(processes[0]);
  }
  link::sortUnique(listening);
  if (listening.size() < 2 || listening.size() > std::numeric_limits<Set>::digits) return;
  steps_.resize(listening.size());
  for (FileId file{0}; file < program_.units().size(); ++file) {
    Set set = 0;
    for (size_t server = 0; server < listening.size(); ++server)
      set |= std::ranges::binary_search(files.processes(file), listening[server]) ? Set{1} << server : 0;
    byFile_.push_back(set == 0 ? kAll : set);
  }
}

bool Servers::follow(std::span<const EntryId> entries, const Serves& serves) {
  if (steps_.empty()) return false;
  runners_.clear();  // so that `serves` finds no crossing meanwhile
  std::vector<Set> runners(program_.functions().size());
  for (size_t server = 0; server < steps_.size(); ++server) {
    const Set own = Set{1} << server;
    steps_[server].assign(runners.size(), {});
    std::queue<FunctionId> queue;
    const auto reach = [&](FunctionId function, Step step) {
      if ((runners[function] & own) != 0 || (around(program_.function(function).node) & own) == 0) return;
      runners[function] |= own;
      steps_[server][function] = step;
      queue.push(function);
    };
    for (const EntryId index : entries) {
      const Entry& entry = graph_.entries()[index];
      if ((around(entry.site) & own) != 0)
        reach(entry.loop == kNone ? entry.function : program_[entry.loop].function, {.entry = index});
    }
    for (; !queue.empty(); queue.pop()) {
      for (const EdgeId edge : graph_.outOf(queue.front())) {
        if (serves(graph_[edge])) reach(graph_[edge].callee, {.edge = edge});
      }
    }
  }
  runners_ = std::move(runners);
  return true;
}

bool Servers::isCrossing(const Edge& edge) const {
  const Set callers = runners_.empty() ? 0 : runners_[program_[edge.origin].function];
  return callers != 0 && (callers & around(program_.function(edge.callee).node)) == 0;
}

Servers::Step Servers::stepInto(FunctionId function, Set servers) const {
  const Set runners = runners_.empty() ? 0 : runners_[function] & servers;
  return runners == 0 ? Step() : steps_[std::countr_zero(runners)][function];
}

}  // namespace stallcheck::analysis
