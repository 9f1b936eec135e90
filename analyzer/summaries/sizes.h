// Answers "how large can this get?", for one path of callers or for the worst of them.
#pragma once

#include "summaries/interpreter.h"

namespace stallcheck::summaries {

class Sizes {
 public:
  explicit Sizes(const Analysis& analysis)
      : interpreter_(analysis),
        graph_(analysis.code.graph),
        flags_(analysis.flags),
        servers_(analysis.contexts.servers()) {}

  Size of(NodeId node, Measure measure, const CallChain& chain = {});
  Size of(const Call& call, const models::Operands& operands, Measure measure, const CallChain& chain = {});
  Size turns(NodeId loop, const CallChain& chain = {});
  // The size that a bound at this node has when the calls of `chain` lead there.
  Size resolve(Bound bound, NodeId at, const CallChain& chain = {});
  // `chain`, followed by the callers that a size came through.
  [[nodiscard]] CallChain chain(const Size& size, CallChain chain = {}) const;

  // For bounds that are still to be resolved. Each use starts a new question, about the code at `at`.
  Interpreter& symbolic(NodeId at);
  [[nodiscard]] const Table* tableOf(const Size& size) const { return interpreter_.tableOf(size); }
  [[nodiscard]] bool isExhausted() const { return interpreter_.isExhausted(); }

 private:
  Interpreter interpreter_;
  const link::CallGraph& graph_;
  const Flags& flags_;
  const Servers& servers_;
};

}  // namespace stallcheck::summaries
