// An automaton with one path for each way in which a backtracking matcher can read a text, and perhaps a few more.
// Ways that the matcher never tries, because an earlier one is sure to match, are left out.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regex/alphabet.h"
#include "regex/flow.h"

namespace stallcheck::regex {

using StateId = std::uint16_t;
inline constexpr StateId kStartState = 0;

struct Edge {
  Atoms label = 0;
  Atoms failing = 0;  // the part of `label` after which the matcher may have to come back and go on searching
  StateId to = 0;
  NodeId loop = kNoLoop;  // the outermost that goes round
};

struct State {
  Passage accepts{0, 0};
  std::uint32_t firstEdge = 0;
  std::uint32_t endEdge = 0;
  bool searching = false;  // in the search loop
  bool loopHead = false;   // every cycle has one
};

struct Automaton {
  std::vector<State> states;
  std::vector<Edge> edges;

  [[nodiscard]] std::span<const Edge> from(StateId id) const {
    return {edges.data() + states[id].firstEdge, edges.data() + states[id].endEdge};
  }
};

Automaton buildAutomaton(const Pattern& pattern, const Alphabet& alphabet, Scan scan, Budget& budget);

// Strongly connected components. An edge never leads to a component with a greater number.
struct Components {
  std::vector<std::uint32_t> of;  // by state
  std::vector<Atoms> cycleAtoms;  // by component; empty when it has no cycle

  [[nodiscard]] bool onCycle(StateId state) const { return cycleAtoms[of[state]] != 0; }
};

// Over the edges whose member `atoms` is not empty.
Components findComponents(const Automaton& automaton, Atoms Edge::* atoms);

}  // namespace stallcheck::regex
