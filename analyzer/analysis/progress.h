#pragma once

#include <span>
#include <vector>

#include "analysis/code.h"

namespace stallcheck::analysis {

// What can bring a loop or a cycle of calls to its end.
enum class Ending : uint8_t {
  OwnWork,    // it changes something that its tests read, or we cannot tell
  Clock,      // only time passing
  OtherCode,  // only a change that something else must make
  Never,      // it has no test
};

// The conditions under which a loop stops: its own, and those around each `break`, `return` or `throw`.
std::vector<NodeId> exitTests(const Program& program, NodeId loop);

// The conditions that decide whether `node` is reached in its function.
std::vector<NodeId> testsBefore(const Code& code, NodeId node);

// The code of its function that runs together with `node`: no branch that leaves before it, or that it rules out.
std::vector<NodeId> turnThrough(const Code& code, NodeId node);

// `turn` holds the subtrees that run on each turn.
Ending endingOf(const Code& code, std::span<const NodeId> tests, std::span<const NodeId> turn);

}  // namespace stallcheck::analysis
