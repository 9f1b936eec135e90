#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "js/lowering.h"

namespace stallcheck::js {

// Recovers loops, branches and awaits from the switch that tsc and swc make of a generator for ES5:
//
//   __generator(this, function (_a) { switch (_a.label) { case 0: return [4, f()]; case 1: x = _a.sent(); … } })
//
// Each `return [opcode, operand]` is an instruction. A jump that fits no loop or branch is left out, so that its code
// is still seen.
class Lowering::StateMachine {
 public:
  explicit StateMachine(Lowering& lowering) : lowering_(lowering) {}

  // Emits the body of the generator that `call` runs. False if it has another shape.
  bool run(const Node& call);
  // Emits a returned instruction. False if `operand` is none.
  bool instruction(const Node& operand);
  // `_a.sent()`, the result of the last await.
  Ref trySent(const Node& call);

 private:
  static constexpr size_t kNowhere = SIZE_MAX;
  struct Loop {
    size_t head = kNowhere;
    size_t end = kNowhere;
  };

  void findLoops();
  [[nodiscard]] size_t positionOf(const Node& label) const;
  [[nodiscard]] size_t jumpTarget(const Node& statement) const;
  [[nodiscard]] bool isState(const Node& node, std::string_view property) const;
  void emitRange(size_t begin, size_t end);
  Ref block(size_t begin, size_t end);
  Ref negated(const Node& condition);
  // Each returns the position after what it has emitted.
  size_t emitStep(size_t position, size_t end);
  size_t emitLoop(size_t head);
  size_t emitBranch(size_t position, size_t target, size_t end);
  size_t emitTry(size_t position, const Node& labels, size_t end);

  Lowering& lowering_;
  std::string_view state_;          // the name of `_a`
  std::vector<const Node*> steps_;  // the statements of all cases, in order
  std::vector<size_t> labels_;      // where each case starts among them
  std::vector<size_t> loopEnds_;    // for each step, the position after the last jump back to it, or 0
  Loop loop_;                       // the innermost one
  uint32_t sent_ = kNone;
};

}  // namespace stallcheck::js
