#include "summaries/sizes.h"

namespace stallcheck::summaries {

Interpreter& Sizes::symbolic(NodeId at) {
  interpreter_.startQuestion(at);
  return interpreter_;
}

Size Sizes::of(NodeId node, Measure measure, const CallChain& chain) {
  return resolve(symbolic(node).measure(node, {measure}), node, chain);
}

Size Sizes::of(const Call& call, const models::Operands& operands, Measure measure, const CallChain& chain) {
  return resolve(symbolic(call.node).operands(call, operands, {measure}), call.node, chain);
}

Size Sizes::turns(NodeId loop, const CallChain& chain) { return resolve(symbolic(loop).turns(loop), loop, chain); }

Size Sizes::resolve(Bound bound, NodeId at, const CallChain& chain) {
  Interpreter& interpreter = symbolic(at);
  Servers::Set running = servers_.around(at);
  for (const EdgeId edge : chain) {
    if (at != kNone && flags_.ruleOut(edge, at)) return Size::constant(0, Shape::Unknown, graph_[edge].site);
    bound = interpreter.instantiate(bound, edge);
    // The callers that it is widened by are no continuation of the chain.
    if (const Bound wide = interpreter.widened(bound); wide.isKnown() && !bound.isKnown())
      bound = wide.map([](Size& size) { size.calls = kNone; });
    at = graph_[edge].site;
    running &= servers_.around(at);
  }
  const Size size = interpreter.inAnyCaller(bound, at);
  if ((running & servers_.around(size.source)) == 0) return {.shape = size.shape};
  return size.origin == Origin::Nothing ? Size{.shape = size.shape} : size;
}

CallChain Sizes::chain(const Size& size, CallChain chain) const {
  for (const EdgeId edge : interpreter_.callsOf(size)) chain.push_back(edge);
  return chain;
}

}  // namespace stallcheck::summaries
