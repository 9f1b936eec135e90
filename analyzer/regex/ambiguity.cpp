#include "regex/ambiguity.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

namespace stallcheck::regex {
namespace {

// One word may be an artefact of approximating lookaround, so a few are kept for each place.
constexpr int kMostPerComponent = 3;
constexpr Trio kUnreachable{0, 0, std::numeric_limits<StateId>::max()};

}  // namespace

AmbiguityFinder::AmbiguityFinder(const Automaton& automaton, Crowds& crowds, Budget& budget)
    : automaton_(automaton),
      crowds_(crowds),
      budget_(budget),
      all_(findComponents(automaton, &Edge::label)),
      failing_(findComponents(automaton, &Edge::failing)),
      loopAtomsAhead_(automaton.states.size()),
      isAmbiguous_(failing_.cycleAtoms.size()) {
  std::vector<StateId> order(automaton.states.size());
  std::iota(order.begin(), order.end(), StateId{0});
  std::ranges::sort(order, {}, [&](StateId state) { return all_.of[state]; });
  std::vector<Atoms> ahead(all_.cycleAtoms.size());
  for (const StateId state : order) {
    Atoms& atoms = ahead[all_.of[state]];
    atoms |= failing_.cycleAtoms[failing_.of[state]];
    for (const Edge& edge : automaton.from(state)) atoms |= ahead[all_.of[edge.to]];
  }
  for (const StateId state : order) loopAtomsAhead_[state] = ahead[all_.of[state]];

  for (std::size_t state = 0; state < order.size(); ++state) {
    cycleEdgeStarts_.push_back(cycleEdges_.size());
    for (const Edge& edge : automaton.from(static_cast<StateId>(state))) {
      if (all_.of[edge.to] == all_.of[state]) cycleEdges_.push_back(edge);
    }
  }
  cycleEdgeStarts_.push_back(cycleEdges_.size());
}

std::span<const Edge> AmbiguityFinder::cycleEdges(StateId state) const {
  return {cycleEdges_.data() + cycleEdgeStarts_[state], cycleEdges_.data() + cycleEdgeStarts_[state + 1]};
}

std::vector<Ambiguity> AmbiguityFinder::exponential() {
  std::vector<Ambiguity> found;
  std::vector<int> tries(failing_.cycleAtoms.size());
  for (std::size_t index = 0; index < automaton_.states.size(); ++index) {
    const auto state = static_cast<StateId>(index);
    const std::uint32_t component = failing_.of[state];
    if (!automaton_.states[state].loopHead || automaton_.states[state].searching || !failing_.onCycle(state)) continue;
    // One state decides for its whole component.
    if (tries[component] >= (isAmbiguous_[component] ? kMostPerComponent : 1)) continue;
    ++tries[component];
    for (Route& route : twoCycles(state, {})) {
      isAmbiguous_[component] = true;
      found.push_back({state, state, std::move(route)});
    }
  }
  // The shortest word makes the slowest input, and blames the innermost loop.
  std::ranges::stable_sort(found, {}, [](const Ambiguity& fork) { return fork.route.word.size(); });
  return found;
}

std::vector<Ambiguity> AmbiguityFinder::polynomial() {
  std::vector<Ambiguity> found;
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> counts;
  for (std::size_t index = 0; index < automaton_.states.size(); ++index) {
    const auto from = static_cast<StateId>(index);
    if (!automaton_.states[from].loopHead || !all_.onCycle(from)) continue;
    for (const StateId to : partnersOf(from)) {
      if (failing_.of[from] == failing_.of[to] && !isAmbiguous_[failing_.of[to]]) continue;
      int& count = counts[{all_.of[from], failing_.of[to]}];
      if (count == kMostPerComponent) continue;
      for (Route& route : twoLoops(from, to, {})) {
        ++count;
        found.push_back({from, to, std::move(route)});
      }
    }
  }
  return found;
}

// One path stays on its cycle. The other must fail once the two have parted, or the matcher would never come back.
template <class Visit>
void AmbiguityFinder::forEachPairOfEdges(StateId looping, StateId leaving, Atoms wanted, Visit visit) {
  budget_.spend(cycleEdges(looping).size());
  for (const Edge& first : cycleEdges(looping)) {
    if ((first.label & wanted) == 0) continue;
    budget_.spend(automaton_.from(leaving).size());
    for (const Edge& second : automaton_.from(leaving)) {
      const Atoms atoms =
          wanted & first.label & (looping == leaving ? second.label : second.failing) & loopAtomsAhead_[second.to];
      if (atoms != 0) visit(atoms, first, second);
    }
  }
}

// The states on failing cycles that some word leads to from `state` while it also leads back to `state`.
std::vector<StateId> AmbiguityFinder::partnersOf(StateId state) {
  std::vector<StateId> partners;
  // Rotating a word moves both ends of an ambiguity, so one of them can be taken at a loop's head.
  bool cycleIsThisState = true;
  Walk walk(crowds_, budget_, {});
  walk.find({state, state, 0}, kUnreachable, [&](Trio at) {
    if (at[0] != state && !automaton_.states[state].searching) cycleIsThisState = false;
    if (at[0] == state && at[1] != state && failing_.onCycle(at[1])) partners.push_back(at[1]);
    forEachPairOfEdges(at[0], at[1], kAllAtoms, [&](Atoms atoms, const Edge& first, const Edge& second) {
      walk.step(atoms, {first.to, second.to, 0});
    });
  });
  std::erase_if(partners, [&](StateId partner) {
    return automaton_.states[partner].searching || (cycleIsThisState && !automaton_.states[partner].loopHead);
  });
  return partners;
}

std::vector<Route> AmbiguityFinder::pumps(StateId from, StateId to, WalkOptions options) {
  return from == to ? twoCycles(from, options) : twoLoops(from, to, options);
}

std::vector<Route> AmbiguityFinder::twoCycles(StateId state, WalkOptions options) {
  const auto staysInside = [&](const Edge& edge) { return failing_.of[edge.to] == failing_.of[state]; };
  Walk walk(crowds_, budget_, options);
  // The third number says whether the paths have parted.
  return walk.find({state, state, 0}, {state, state, 1}, [&](Trio at) {
    budget_.spend(cycleEdges(at[0]).size() * cycleEdges(at[1]).size());
    for (const Edge& first : cycleEdges(at[0])) {
      if (!staysInside(first)) continue;
      for (const Edge& second : cycleEdges(at[1])) {
        if (!staysInside(second)) continue;
        const StateId parted = &first != &second ? 1 : at[2];
        walk.step(first.failing & second.failing,
                  {std::min(first.to, second.to), std::max(first.to, second.to), parted},
                  {std::max(first.loop, second.loop), kNoLoop});
      }
    }
  });
}

std::vector<Route> AmbiguityFinder::twoLoops(StateId from, StateId to, WalkOptions options) {
  Walk walk(crowds_, budget_, options);
  return walk.find({from, from, to}, {from, to, to}, [&](Trio at) {
    budget_.spend(cycleEdges(at[2]).size());
    for (const Edge& third : cycleEdges(at[2])) {
      if (failing_.of[third.to] != failing_.of[to]) continue;
      forEachPairOfEdges(at[0], at[1], third.failing, [&](Atoms atoms, const Edge& first, const Edge& second) {
        if (all_.of[second.to] < all_.of[to]) return;
        walk.step(atoms, {first.to, second.to, third.to}, {first.loop, third.loop});
      });
    }
  });
}

std::vector<Route> AmbiguityFinder::paths(StateId from, StateId to, WalkOptions options) {
  if (from == to) return {Route()};
  Walk walk(crowds_, budget_, options);
  return walk.find({from, 0, 0}, {to, 0, 0}, [&](Trio at) {
    budget_.spend(automaton_.from(at[0]).size());
    for (const Edge& edge : automaton_.from(at[0])) {
      if (all_.of[edge.to] >= all_.of[to]) walk.step(from == kStartState ? edge.label : edge.failing, {edge.to, 0, 0});
    }
  });
}

std::vector<bool> AmbiguityFinder::reachableFrom(StateId state) {
  budget_.spend(automaton_.edges.size());
  std::vector<bool> reached(automaton_.states.size());
  reached[state] = true;
  for (std::vector<StateId> pending{state}; !pending.empty();) {
    const StateId current = pending.back();
    pending.pop_back();
    for (const Edge& edge : automaton_.from(current)) {
      if (edge.failing == 0 || reached[edge.to]) continue;
      reached[edge.to] = true;
      pending.push_back(edge.to);
    }
  }
  return reached;
}

std::vector<Chain> AmbiguityFinder::chains(const std::vector<Ambiguity>& links) {
  std::vector<Chain> result;
  result.reserve(links.size());
  for (const Ambiguity& link : links) result.push_back({&link});
  if (links.size() < 2) return result;

  std::ranges::stable_sort(result, {}, [&](const Chain& chain) { return failing_.of[chain[0]->to]; });
  std::vector<bool> reached;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const StateId end = result[i][0]->to;
    if (i == 0 || end != result[i - 1][0]->to) reached = reachableFrom(end);
    budget_.spend(i);
    const Chain* longest = nullptr;
    for (const Chain& later : std::span(result).first(i)) {
      if (!reached[later[0]->from] || failing_.of[later[0]->to] == failing_.of[end]) continue;
      if (longest == nullptr || later.size() >= longest->size()) longest = &later;
    }
    if (longest != nullptr) result[i].insert(result[i].end(), longest->begin(), longest->end());
  }
  // Among equals the shorter word makes the slower input.
  std::ranges::stable_sort(result, [](const Chain& a, const Chain& b) {
    return a.size() != b.size() ? a.size() > b.size() : a[0]->route.word.size() < b[0]->route.word.size();
  });
  return result;
}

}  // namespace stallcheck::regex
