// Whether an `await` lets the event loop poll. It does only when what it awaits comes from I/O or a timer.
// What cannot be followed is taken to yield, so doubt never becomes a finding.
#pragma once

#include <vector>

#include "analysis/code.h"
#include "analysis/flags.h"

namespace stallcheck::analysis {

class Yields {
 public:
  Yields(const Code& code, const Flags& flags);

  // Whether awaiting the value of this expression can let the loop poll.
  bool awaiting(NodeId node);
  // Whether the code of a subtree, functions inside it apart, can let the loop poll. For a loop, whether a turn can.
  bool within(NodeId root);
  // Whether every turn of a loop that runs `node`, which may be kNone, does so. An await behind a condition does not
  // count, unless a counter or a clock makes it regular.
  bool onEachTurn(NodeId loop, NodeId node);
  // Whether that always happens between the start of its function and this node.
  bool before(NodeId node);

 private:
  enum class State : uint8_t { Unvisited, Visiting, No, Yes };

  bool at(NodeId node);
  bool anywhereIn(NodeId root);
  bool isSkippable(NodeId point, NodeId root, NodeId beside);
  [[nodiscard]] bool isRegular(NodeId test) const;
  bool evaluate(NodeId node);
  bool calling(NodeId site);
  bool running(FunctionId function);
  bool runningFor(EdgeId edge);
  bool yieldsAsResult(FunctionId function, NodeId value);
  bool settlesLater(FunctionId executor);
  bool operand(const Call& call, const models::Operand& operand);

  const Code& code_;
  const Program& program_;
  const Flags& flags_;
  std::vector<State> functions_;
  tsl::robin_map<NodeId, bool> loops_;
  int depth_ = 0;
};

}  // namespace stallcheck::analysis
