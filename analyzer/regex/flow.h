// A pattern as a graph with empty moves, on the way to its automaton. Counts are unrolled. A reference becomes a copy
// of its group; lookaround becomes a test of the next atom, beside a dead end that does the work of its body.
#pragma once

#include <cstdint>
#include <vector>

#include "regex/alphabet.h"
#include "regex/matcher.h"

namespace stallcheck::regex {

using FlowId = std::uint32_t;
// A Repeat never has this id, since its body comes before it. So of two nested loops, the outer has the greater id.
inline constexpr NodeId kNoLoop = 0;

// What a test lets through, by the next atom.
struct Passage {
  Atoms possibly = kAllAtoms;
  Atoms surely = kAllAtoms;
};

struct FlowNode {
  enum class Move : std::uint8_t {
    Consume,    // one of `passage.possibly`
    Fork,       // `next`, and on failure `other`
    Test,       // `passage`
    LookBack,   // the assertion `origin`, which depends on the previous atom
    TurnStart,  // these two bracket a turn that must not be empty
    TurnEnd,
    Turn,  // the loop `origin` goes round
    Accept,
    DeadEnd,
  };
  Move move = Move::DeadEnd;
  FlowId next = 0;
  FlowId other = 0;
  NodeId origin = 0;
  Passage passage;
};

struct Flow {
  std::vector<FlowNode> nodes;
  FlowId start = 0;
  FlowId skip = kNone;  // the search loop's move to the next start
};

Flow buildFlow(const Pattern& pattern, const Alphabet& alphabet, Scan scan, Budget& budget);

}  // namespace stallcheck::regex
