#include "analysis/contexts.h"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/cxx_flags.h"

namespace stallcheck::analysis {

Contexts::Contexts(const Code& code, std::span<const Fact> facts, const Flags& flags, const std::vector<bool>& focus,
                   const ExposureOptions& exposure)
    : program_(code.program),
      graph_(code.graph),
      files_(code.linked.files),
      focus_(focus),
      roles_(findRoles(code)),
      exposures_(code, facts, roles_, exposure),
      servers_(code),
      once_(findOnceRegions(code, facts)),
      exiting_(findExitRegions(code)),
      inWorker_(findWorkerRegions(code, facts)) {
  spreadPhases(code);
  ruledOut_ = flags.ruledOutBy([&](const Edge& edge) { return servesSoFar(edge) && entriesOf(edge.callee).empty(); });
  const bool hasSeveral = servers_.follow(entries_, [&](const Edge& edge) { return servesSoFar(edge); });
  if (!ruledOut_.empty() || hasSeveral) spreadPhases(code);
  for (EdgeId edge{0}; edge < graph_.size(); ++edge) isServing_.push_back(servesSoFar(graph_[edge]));
  exposures_.spread(entries_, [&](const Edge& edge) { return servesSoFar(edge); });
  growTrees(exposure.quietKinds);
  if (focus_.empty()) return;
  growFocusTree();
  findFilesAfterFocus();
}

void Contexts::spreadPhases(const Code& code) {
  phases_.assign(program_.functions().size(), 0);
  entries_.clear();
  loopEntries_.clear();
  for (FunctionId function{0}; function < phases_.size(); ++function) {
    const link::Function& at = program_.function(function);
    if (at.node == kNone || (at.parent != kNone && (at.flags & ir::kProgramStart) == 0)) continue;
    if (roles_[at.file] == Role::Worker) spread(function, Phase::Thread);
    if (roles_[at.file] != Role::Worker && roles_[at.file] != Role::Test) spread(function, Phase::StartUp);
  }
  for (const link::Unregistered& method : code.linked.unregistered) {
    if (method.handler->entry.empty())
      spread(method.function, method.handler->when == models::When::Shutdown ? Phase::Shutdown : Phase::StartUp);
  }
  for (const NodeId decoration : program_.all(Kind::Decorate)) {
    if (program_[decoration].name() != kNone) continue;  // a framework builds the decorated class as it starts
    for (const FunctionId constructor : code.values.functions(Decorate(program_, decoration).target))
      spread(constructor, Phase::StartUp);
  }
  for (EdgeId edge{0}; edge < graph_.size(); ++edge) {
    if (graph_[edge].reach == When::Thread) spread(graph_[edge].callee, Phase::Thread);
    if (graph_[edge].reach == When::Shutdown) spread(graph_[edge].callee, Phase::Shutdown);
  }
  chooseEntries();
}

void Contexts::follow(EdgeId id, Phase phase, std::vector<std::pair<FunctionId, Phase>>& pending) const {
  const Edge& edge = graph_[id];
  if (edge.reach >= When::Thread) return;
  if (inWorker_.contains(edge.origin)) {
    phase = Phase::Thread;
  } else if (phase <= Phase::Once &&
             (isInBrowserOnly(edge) || ruledOut_.contains(edge.origin) || servers_.isCrossing(edge))) {
    return;
  } else if (phase <= Phase::Once && exiting_.contains(edge.origin)) {
    phase = Phase::Shutdown;
  } else if (phase == Phase::Serving && !servesSoFar(edge)) {
    phase = Phase::Once;
  } else if (phase == Phase::StartUp && edge.reach == When::Unknown && roleOf(edge.origin) != Role::Script) {
    return;
  }
  pending.emplace_back(edge.callee, phase);
}

// A browser's listener or method that shares a name with the server's is not the one that the server calls.
bool Contexts::isInBrowserOnly(const Edge& edge) const {
  const bool isByName = edge.guessed || edge.isEvent;
  const Role role = roles_[program_.function(edge.callee).file];
  return role == Role::Bundled ? roleOf(edge.origin) != role : isByName && role == Role::Browser;
}

bool Contexts::isGuessed(const Edge& edge) const {
  return edge.guessed || std::ranges::any_of(edge.pins, [&](EdgeId pin) { return graph_[pin].guessed; });
}

bool Contexts::servesSoFar(const Edge& edge) const {
  return edge.reach < When::Thread && !edge.once && !isInBrowserOnly(edge) && serves(edge.origin) &&
         !servers_.isCrossing(edge) && !once_.contains(edge.site) &&
         std::ranges::none_of(edge.pins, [&](EdgeId pin) { return once_.contains(graph_[pin].site); });
}

void Contexts::spread(FunctionId function, Phase phase) {
  std::vector<std::pair<FunctionId, Phase>> pending{{function, phase}};
  while (!pending.empty()) {
    const auto [next, as] = pending.back();
    pending.pop_back();
    if (has(next, as) || (as <= Phase::Once && roles_[program_.function(next).file] == Role::Test)) continue;
    phases_[next] |= 1U << static_cast<unsigned>(as);
    for (const EdgeId edge : graph_.outOf(next)) follow(edge, as, pending);
  }
}

void Contexts::activate(EntryId index) {
  const Entry& entry = graph_.entries()[index];
  entries_.push_back(index);
  if (entry.loop == kNone) return spread(entry.function, Phase::Serving);
  loopEntries_.push_back(index);
  std::vector<std::pair<FunctionId, Phase>> callees;
  for (const EdgeId edge : graph_.outOf(program_[entry.loop].function)) {
    if (program_.contains(entry.loop, graph_[edge].origin)) follow(edge, Phase::Serving, callees);
  }
  for (const auto& [function, phase] : callees) spread(function, phase);
}

bool Contexts::isTimerOfServer(const Entry& entry) const {
  const Phase phase = phaseOf(entry.site);
  return roleOf(entry.site) == Role::Server && phase != Phase::Shutdown &&
         (phase != Phase::Thread || program_.languageOf(entry.site) == ir::Language::Cxx);
}

bool Contexts::followsStartUp(NodeId node) const {
  tsl::robin_set<FunctionId> seen{program_[node].function};
  for (std::vector pending{program_[node].function}; !pending.empty();) {
    const FunctionId function = pending.back();
    pending.pop_back();
    if (startsUp(function)) return true;
    for (const EdgeId id : graph_.into(function)) {
      const Edge& edge = graph_[id];
      if (edge.reach < When::Thread && !edge.guessed && roleOf(edge.origin) == Role::Server &&
          seen.insert(program_[edge.origin].function).second)
        pending.push_back(program_[edge.origin].function);
    }
  }
  return false;
}

void Contexts::chooseEntries() {
  const std::vector<Entry>& all = graph_.entries();
  const auto activateIf = [&](Entry::Proof proof, const auto& test) {
    // All are chosen before any is followed, so that their order does not matter.
    std::vector<EntryId> chosen;
    for (EntryId index{0}; index < all.size(); ++index) {
      const Entry& entry = all[index];
      if (entry.proof != proof || roleOf(entry.site) == Role::Test) continue;
      if ((entry.kind != "timer" || isTimerOfServer(entry)) && test(entry)) chosen.push_back(index);
    }
    for (const EntryId index : chosen) activate(index);
  };
  const auto isNew = [&](const Entry& entry) {
    return roleOf(entry.site) == Role::Server &&
           phaseOf(entry.loop != kNone ? entry.loop : program_.function(entry.function).body) != Phase::Serving;
  };
  activateIf(Entry::Proof::Registered, [](const Entry&) { return true; });
  activateIf(Entry::Proof::Decorator, [&](const Entry& entry) { return entry.kind == "http" || isNew(entry); });
  // Those that nothing calls go first, since the rest may be their helpers.
  activateIf(Entry::Proof::Shape, [&](const Entry& entry) {
    return isNew(entry) &&
           std::ranges::none_of(graph_.into(entry.function), [&](EdgeId edge) { return graph_[edge].passesArguments; });
  });
  activateIf(Entry::Proof::Shape,
             [&](const Entry& entry) { return isNew(entry) && !has(entry.function, Phase::Thread); });
  activateIf(Entry::Proof::Repeats, isNew);
  activateIf(Entry::Proof::Delayed,
             [&](const Entry& entry) { return isNew(entry) && phaseOf(entry.site) == Phase::StartUp; });
  activateIf(Entry::Proof::Dispatched, [&](const Entry& entry) {
    return std::ranges::any_of(graph_.into(entry.function), [&](EdgeId edge) {
      return (program_[graph_[edge].site].flags & ir::kThroughPointer) != 0 && servesSoFar(graph_[edge]);
    });
  });
  // A command-line program hands functions to libraries too.
  tsl::robin_set<uint32_t> servers;
  for (const EntryId index : entries_) {
    const std::vector<uint32_t>& processes = files_.processes(program_.fileOf(all[index].site));
    if (all[index].kind != "timer") servers.insert(processes.begin(), processes.end());
  }
  activateIf(Entry::Proof::Handover, [&](const Entry& entry) {
    if (!isNew(entry)) return false;
    const Phase phase = phaseOf(entry.site);
    const auto isServer = [&](uint32_t process) { return servers.contains(process); };
    // Start-up often goes on inside a callback of a library that no model describes.
    const bool isSetUp =
        phase == Phase::StartUp || phase == Phase::Once || (phase == Phase::Unknown && followsStartUp(entry.site));
    return isSetUp &&
           (entry.kind != "callback" || std::ranges::any_of(files_.processes(program_.fileOf(entry.site)), isServer));
  });
  std::ranges::sort(entries_);

  link::Index<EntryId>::Pairs byFunction;
  for (const EntryId index : entries_) {
    if (all[index].function != kNone) byFunction.emplace_back(all[index].function, index);
  }
  entriesOf_ = link::Index<EntryId>(phases_.size(), byFunction);
}

EntryId Contexts::loopEntryAround(NodeId node) const {
  for (const EntryId index : loopEntries_) {
    const NodeId loop = graph_.entries()[index].loop;
    if (program_.contains(loop, node) && program_[loop].function == program_[node].function) return index;
  }
  return kNone;
}

Phase Contexts::phaseOf(NodeId node) const {
  const FunctionId function = program_[node].function;
  if (inWorker_.contains(node)) return Phase::Thread;
  if (has(function, Phase::Serving) || loopEntryAround(node) != kNone) {
    if (ruledOut_.contains(node)) return has(function, Phase::StartUp) ? Phase::StartUp : Phase::Unknown;
    if (exiting_.contains(node)) return Phase::Shutdown;
    return once_.contains(node) ? Phase::Once : Phase::Serving;
  }
  if (phases_[function] != 0) return static_cast<Phase>(std::countr_zero(phases_[function]));
  return roleOf(node) == Role::Server ? Phase::Unknown : Phase::NotServer;
}

void Contexts::grow(Tree& tree, std::vector<FunctionId> queue, Along along) const {
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const EdgeId id : graph_.outOf(queue[next])) {
      const Edge& edge = graph_[id];
      if (tree[edge.callee].depth != kNone || (along == Along::Any ? edge.reach >= When::Thread : !serves(id)) ||
          (along == Along::Exact && isGuessed(edge)))
        continue;
      if (along != Along::Any && &tree == &shortest_ && !exposures_.isWidest(edge)) continue;
      tree[edge.callee] = {id, tree[queue[next]].depth + 1};
      queue.push_back(edge.callee);
    }
  }
}

void Contexts::growFromEntries(std::span<const EntryId> entries, Along along) {
  std::vector<FunctionId> roots;
  const auto plant = [&](FunctionId function, Reached reached) {
    if (shortest_[function].depth != kNone) return;
    shortest_[function] = reached;
    roots.push_back(function);
  };
  for (const EntryId index : entries) {
    const Entry& entry = graph_.entries()[index];
    if (along == Along::Exact && entry.isGuessed()) continue;
    if (entry.function != kNone && exposures_.isWidest(index)) plant(entry.function, {index, 0});
    for (const EdgeId edge :
         entry.loop == kNone ? std::span<const EdgeId>() : graph_.outOf(program_[entry.loop].function)) {
      if (program_.contains(entry.loop, graph_[edge].origin) && serves(edge) && exposures_.isWidest(graph_[edge]))
        plant(graph_[edge].callee, {edge, 1});
    }
  }
  grow(shortest_, std::move(roots), along);
}

void Contexts::growTrees(std::span<const std::string> quietKinds) {
  shortest_.resize(phases_.size());
  // A path from a request explains more than one from a timer, and any is better than one the project has turned down.
  const auto rank = [&](const Entry& entry) {
    if (std::ranges::find(quietKinds, entry.kind) != quietKinds.end()) return 2;
    return entry.kind == "timer" ? 1 : 0;
  };
  // Of equal paths, the one that is shown must not depend on the names of files.
  std::array<std::vector<EntryId>, 3> ranked;
  for (const EntryId index : entries_) ranked[rank(graph_.entries()[index])].push_back(index);
  const auto reached = [&] {
    std::vector<FunctionId> functions;
    for (FunctionId function{0}; function < shortest_.size(); ++function) {
      if (shortest_[function].depth != kNone) functions.push_back(function);
    }
    std::ranges::stable_sort(functions, {}, [&](FunctionId function) {
      return link::pairKey(shortest_[function].depth, program_.indexInFile(program_.function(function).node));
    });
    return functions;
  };
  for (std::vector<EntryId>& entries : ranked) {
    std::ranges::stable_sort(entries, {}, [&](EntryId index) {
      const std::string_view name = graph_.entries()[index].name;
      return std::pair(name.find(" /") == std::string_view::npos, name);
    });
  }
  // A guess is shown only where no exact path exists, or only one that the project has turned down.
  const std::span<const std::vector<EntryId>> all(ranked);
  for (const auto ranks : {all.first(2), all.last(1)}) {
    for (const std::vector<EntryId>& entries : ranks) growFromEntries(entries, Along::Exact);
    grow(shortest_, reached(), Along::Serving);
    for (const std::vector<EntryId>& entries : ranks) growFromEntries(entries, Along::Serving);
  }
  grow(shortest_, reached(), Along::Any);
}

bool Contexts::touchesFocus(const Edge& edge) const {
  return inFocus(edge.site) || std::ranges::any_of(edge.pins, [&](EdgeId pin) { return inFocus(graph_[pin].site); });
}

void Contexts::growFocusTree() {
  throughFocus_.resize(phases_.size());
  std::vector<FunctionId> roots;
  const auto plant = [&](FunctionId function, Reached reached) {
    if (throughFocus_[function].depth == kNone) roots.push_back(function);
    if (reached.depth >= throughFocus_[function].depth) return;
    throughFocus_[function] = reached;
  };
  for (const EntryId index : entries_) {
    const Entry& entry = graph_.entries()[index];
    if (entry.function != kNone && inFocus(entry.site)) plant(entry.function, {index, 0});
  }
  for (EdgeId id{0}; id < graph_.size(); ++id) {
    const Edge& edge = graph_[id];
    if (!serves(id) || !touchesFocus(edge)) continue;
    const uint32_t depth = shortest_[program_[edge.origin].function].depth;
    plant(edge.callee, {id, depth == kNone ? 1 : depth + 1});
  }
  std::ranges::stable_sort(roots, {}, [&](FunctionId function) { return throughFocus_[function].depth; });
  grow(throughFocus_, std::move(roots), Along::Serving);
}

void Contexts::findFilesAfterFocus() {
  afterFocus_ = focus_;
  std::vector<bool> isReached(phases_.size());
  std::vector<FunctionId> pending;
  const auto reach = [&](FunctionId function) {
    if (function == kNone || isReached[function]) return;
    isReached[function] = afterFocus_[program_.function(function).file] = true;
    pending.push_back(function);
  };
  for (const Entry& entry : graph_.entries()) {
    if (inFocus(entry.site)) reach(entry.loop == kNone ? entry.function : program_[entry.loop].function);
  }
  for (EdgeId edge{0}; edge < graph_.size(); ++edge) {
    if (touchesFocus(graph_[edge]) || inFocus(graph_[edge].origin)) reach(graph_[edge].callee);
  }
  while (!pending.empty()) {
    const FunctionId function = pending.back();
    pending.pop_back();
    for (const EdgeId edge : graph_.outOf(function)) reach(graph_[edge].callee);
  }
}

uint32_t Contexts::distance(const Edge& edge) const {
  const FunctionId caller = program_[edge.origin].function;
  const bool focused = focus_.empty() || touchesFocus(edge) || throughFocus_[caller].depth != kNone;
  const uint32_t narrowness = Audience().rank() - exposures_.at(edge.origin).rank();
  return std::min<uint32_t>(shortest_[caller].depth, 1000) + narrowness * 1000 + (focused ? 0 : 10'000);
}

Route Contexts::routeTo(NodeId node, CallChain chain) const {
  Route route = pathTo(node, chain, std::nullopt);
  if (route.entry == kNone) return route;
  // The shortest way to a shared helper may start in another server than the one that goes on to this node.
  Servers::Set needed = servers_.around(node);
  for (const EdgeId edge : chain) needed &= servers_.around(graph_[edge].site);
  if ((needed & servers_.around(graph_.entries()[route.entry].site)) != 0) return route;
  Route own = pathTo(node, std::move(chain), needed);
  return own.entry == kNone ? route : own;
}

Route Contexts::pathTo(NodeId node, CallChain chain, std::optional<Servers::Set> within) const {
  Route route{.touchesFocus = inFocus(node)};
  while (route.entry == kNone) {
    const FunctionId function = program_[node].function;
    const auto pinned = std::ranges::find(chain, function, [&](EdgeId edge) { return graph_[edge].callee; });
    Reached step{kNone, 1};
    // A wrapper's own handler calls those of all its routes, each of which is an entry point with the route's name.
    const auto isWrapped = [&](EdgeId edge) {
      const Reached own = shortest_[function];
      return own.depth == 0 && graph_.entries()[own.from].caller != kNone &&
             program_.contains(graph_.entries()[own.from].site, graph_[edge].site);
    };
    if (pinned != chain.end() && phaseOf(graph_[*pinned].origin) <= Phase::Once && !isWrapped(*pinned)) {
      step.from = *pinned;
      chain.erase(pinned);
    } else if (route.entry = loopEntryAround(node); route.entry != kNone) {
      break;
    } else if (within) {
      const auto [entry, edge] = servers_.stepInto(function, *within);
      step = entry != kNone ? Reached{entry, 0} : edge != kNone ? Reached{edge, 1} : Reached();
    } else {
      step =
          !route.touchesFocus && throughFocus_[function].depth != kNone ? throughFocus_[function] : shortest_[function];
    }
    if (step.depth == kNone) return {.touchesFocus = route.touchesFocus};
    if (step.depth == 0) {
      route.entry = EntryId(step.from);
      break;
    }
    const Edge& edge = graph_[EdgeId(step.from)];
    route.edges.push_back(EdgeId(step.from));
    route.edges.insert(route.edges.end(), edge.pins.rbegin(), edge.pins.rend());
    for (const EdgeId pin : edge.pins) std::erase(chain, pin);
    route.touchesFocus |= touchesFocus(edge);
    node = edge.origin;
  }
  route.touchesFocus |= inFocus(graph_.entries()[route.entry].site);
  route.guessed = graph_.entries()[route.entry].isGuessed() ||
                  std::ranges::any_of(route.edges, [&](EdgeId edge) { return graph_[edge].guessed; });
  std::ranges::reverse(route.edges);
  return route;
}

}  // namespace stallcheck::analysis
