// The shapes of an automaton that let a matcher read the same text again and again.
#pragma once

#include <span>
#include <vector>

#include "regex/walk.h"

namespace stallcheck::regex {

// When `from` is `to`, two different cycles through it read the word, which takes exponential time.
// Otherwise the word leads from `from` to itself, from `from` to `to`, and from `to` to itself: one more degree.
struct Ambiguity {
  StateId from = 0;
  StateId to = 0;
  Route route;
};

// Ambiguities that one input can pass in turn.
using Chain = std::vector<const Ambiguity*>;

class AmbiguityFinder {
 public:
  AmbiguityFinder(const Automaton& automaton, Crowds& crowds, Budget& budget);

  // Call this first: the search for polynomial ones uses what it learns.
  std::vector<Ambiguity> exponential();
  std::vector<Ambiguity> polynomial();
  // For each of the polynomial ambiguities the longest chain that it begins, longest first.
  std::vector<Chain> chains(const std::vector<Ambiguity>& links);

  std::vector<Route> pumps(StateId from, StateId to, WalkOptions options);
  std::vector<Route> paths(StateId from, StateId to, WalkOptions options = {});

 private:
  [[nodiscard]] std::span<const Edge> cycleEdges(StateId state) const;
  std::vector<Route> twoCycles(StateId state, WalkOptions options);
  std::vector<Route> twoLoops(StateId from, StateId to, WalkOptions options);
  std::vector<StateId> partnersOf(StateId state);
  std::vector<bool> reachableFrom(StateId state);
  template <class Visit>
  void forEachPairOfEdges(StateId looping, StateId leaving, Atoms wanted, Visit visit);

  const Automaton& automaton_;
  Crowds& crowds_;
  Budget& budget_;
  Components all_;
  Components failing_;
  std::vector<Edge> cycleEdges_;
  std::vector<std::size_t> cycleEdgeStarts_;  // by state
  std::vector<Atoms> loopAtomsAhead_;         // by state: what the failing cycles that it can reach read
  std::vector<bool> isAmbiguous_;             // by failing component
};

}  // namespace stallcheck::regex
