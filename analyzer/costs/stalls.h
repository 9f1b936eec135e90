// The cost summary of each function, composed over its statements, loops, calls and yields. It belongs to one thread.
#pragma once

#include <unordered_map>

#include "analysis/repeats.h"
#include "costs/prices.h"
#include "costs/timeline.h"

namespace stallcheck::costs {

class Stalls {
 public:
  Stalls(const Analysis& analysis, std::span<const Work> works, Sizes& sizes, Prices& prices, Yields& yields);

  // In terms of no caller: an entry point's own inputs are resolved.
  Timeline ofEntry(const Entry& entry);
  // Prices a term at its factors' sizes. It is empty when it can never matter.
  Polynomial priced(Term term);

 private:
  Timeline ofFunction(FunctionId function);
  Timeline ofCode(NodeId node);
  Timeline ofStatements(NodeId first, NodeId end);
  Timeline ofLoop(NodeId loop);
  Timeline ofCall(NodeId node);
  Timeline ofEdge(EdgeId id);
  Timeline seenByCaller(const Timeline& callee, EdgeId id);
  [[nodiscard]] const Work* workAt(NodeId node, bool isAnswer) const;
  Polynomial ofWorkAt(NodeId node, bool isAnswer);
  Polynomial ofBlockingCall(NodeId node, const models::Blocks& model);
  Polynomial repeated(const Polynomial& turn, NodeId loop);
  [[nodiscard]] bool isWaitedFor(NodeId call) const;

  const Analysis& analysis_;
  const Code& code_;
  const Program& program_;
  Sizes& sizes_;
  Prices& prices_;
  Yields& yields_;
  std::span<const Work> works_;
  std::unordered_map<FunctionId, Timeline> functions_;
  int depth_ = 0;
};

}  // namespace stallcheck::costs
