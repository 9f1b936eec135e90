#pragma once

#include <functional>

#include "analysis/contexts.h"
#include "analysis/yields.h"

namespace stallcheck::analysis {

// A loop that runs some code again and again without the event loop getting a turn.
struct Repeat {
  NodeId loop;      // a Loop, a ForEach, or a call that runs its callback for each element
  CallChain chain;  // the calls between the loop and that code, innermost first
};

enum class Across : uint8_t {
  OneStretch,  // only what runs before the next yield
  Tasks,       // also tasks that the loop starts and does not wait for
};

// The loops around a node, in its own function and in its callers, nearest first.
std::vector<Repeat> findRepeats(const Code& code, const Contexts& contexts, Yields& yields, NodeId node, Across across);

// Whether so many calls lie between the loop and the code that conditions on the way are likely to spare most turns.
bool isDistant(const Code& code, const Repeat& repeat);

// Whether a test decides, on each turn, if one of the calls between is made.
bool isConditional(const Code& code, const Repeat& repeat);

// Whether `node` stands in a branch, within the loop or within the function that the loop calls.
bool isUnderTest(const Code& code, const Repeat& repeat, NodeId node);

// Whether `node` runs as part of each turn, that is in the loop's own code or in a function on the chain.
bool runsEachTurn(const Code& code, const Repeat& repeat, NodeId node);

}  // namespace stallcheck::analysis
