#include "js/state_machine.h"

#include <algorithm>

namespace stallcheck::js {
namespace {

enum Opcode : uint8_t { kReturn = 2, kJump = 3, kYield = 4, kYieldAll = 5 };

}  // namespace

bool Lowering::StateMachine::run(const Node& call) {
  const Node& function = call[Field::Arguments].last();
  const Node& inside = function[Field::Body];
  if (!function.is(Syntax::Function)) return false;
  state_ = lowering_.text(function[Field::Parameters].at(0));
  for (const Node& child : inside) {
    if (!child.is(Syntax::Switch) || !isState(unwrapped(child[Field::Value]), "label")) {
      steps_.push_back(&child);
      continue;
    }
    for (const Node& branch : child[Field::Body]) {
      labels_.push_back(steps_.size());
      for (const Node& step : branch) {
        if (step.field == Field::Body) steps_.push_back(&step);
      }
    }
  }
  findLoops();
  Frame& frame = lowering_.frame_;
  if (!frame.yieldAwaits) lowering_.out_.module().functions[frame.function].flags |= ir::kGenerator;
  const Override running(frame.machine, this);
  const Scopes::Open scope(lowering_.scopes_);
  lowering_.hoistVars(inside);
  emitRange(0, steps_.size());
  return true;
}

void Lowering::StateMachine::findLoops() {
  loopEnds_.resize(steps_.size());
  for (size_t position = 0; position < steps_.size(); ++position) {
    const Node& step = *steps_[position];
    const size_t target = jumpTarget(step.is(Syntax::If) ? step[Field::Consequence] : step);
    if (target <= position) loopEnds_[target] = position + 1;
  }
}

size_t Lowering::StateMachine::positionOf(const Node& label) const {
  const uint32_t number = lowering_.smallNumber(label);
  return number < labels_.size() ? labels_[number] : kNowhere;
}

size_t Lowering::StateMachine::jumpTarget(const Node& statement) const {
  const Node& operand = statement.is(Syntax::Return) ? statement.at(0) : kAbsent;
  return operand.is(Syntax::Array) && lowering_.smallNumber(operand.at(0)) == kJump ? positionOf(operand.at(1))
                                                                                    : kNowhere;
}

bool Lowering::StateMachine::isState(const Node& node, std::string_view property) const {
  return lowering_.isMember(node, property) && lowering_.text(node[Field::Object]) == state_;
}

void Lowering::StateMachine::emitRange(size_t begin, size_t end) {
  if (begin >= end || lowering_.tooDeep(*steps_[begin])) return;
  const Override deeper(lowering_.depth_, lowering_.depth_ + 1);
  while (begin < end) begin = emitStep(begin, end);
}

Ref Lowering::StateMachine::block(size_t begin, size_t end) {
  const Span span = begin < end ? Span{steps_[begin]->span.begin, steps_[end - 1]->span.end} : Span{};
  const Override into(lowering_.block_, lowering_.add(Kind::Block, span));
  emitRange(begin, end);
  return lowering_.block_;
}

size_t Lowering::StateMachine::emitStep(size_t position, size_t end) {
  if (loopEnds_[position] != 0 && loopEnds_[position] <= end && loop_.head != position) return emitLoop(position);
  const Node& step = *steps_[position];
  if (step.is(Syntax::If) && !step[Field::Alternative]) {
    const size_t target = jumpTarget(step[Field::Consequence]);
    if (target > position && target <= end && target != loop_.end) return emitBranch(position, target, end);
  }
  const Node& action = step.is(Syntax::ExpressionStatement) ? step.at(0) : kAbsent;
  if (isState(action[Field::Function][Field::Object], "trys"))
    return emitTry(position, action[Field::Arguments].at(0), end);
  const bool isBookkeeping = isState(action[Field::Left], "label") || isState(action[Field::Function], "sent");
  if (!isBookkeeping) lowering_.statement(step);
  return position + 1;
}

size_t Lowering::StateMachine::emitLoop(size_t head) {
  const size_t end = loopEnds_[head];
  const Override inside(loop_, {head, end});
  const Node& first = *steps_[head];
  const bool testsFirst = first.is(Syntax::If) && jumpTarget(first[Field::Consequence]) == end && head + 1 < end;
  const bool testsLast = !testsFirst && steps_[end - 1]->is(Syntax::If);
  const Node& test = testsFirst ? first[Field::Condition] : testsLast ? (*steps_[end - 1])[Field::Condition] : kAbsent;
  const Span span = test ? test.span : first.span;
  const Ref condition = testsFirst ? negated(test) : lowering_.expression(test);
  const Ref inner = block(head + (testsFirst ? 1 : 0), end - (testsLast || !steps_[end - 1]->is(Syntax::If) ? 1 : 0));
  const Ref loop = lowering_.add(Kind::Loop, span, {condition, lowering_.add(Kind::Null, span), inner});
  lowering_.emit(lowering_.withFlags(testsLast ? ir::kBodyFirst : 0, loop));
  return end;
}

// `if (!test) jump A; then…; jump B; A: otherwise…; B:`
size_t Lowering::StateMachine::emitBranch(size_t position, size_t target, size_t end) {
  const Node& step = *steps_[position];
  const size_t join = target > position + 1 ? jumpTarget(*steps_[target - 1]) : kNowhere;
  const bool hasElse = join > target && join <= end && join != loop_.end;
  const Ref branch = lowering_.add(Kind::If, step.span, {negated(step[Field::Condition]), block(position + 1, target)});
  if (hasElse) lowering_.out_.append(branch, block(target, join));
  lowering_.emit(branch);
  return hasElse ? join : target;
}

Ref Lowering::StateMachine::negated(const Node& condition) {
  const Node& test = unwrapped(condition);
  if (test.is(Syntax::Unary) && test.op == Op::Not) return lowering_.expression(test[Field::Argument]);
  return lowering_.withOp(Op::Not, lowering_.add(Kind::Unary, test.span, {lowering_.expression(test)}));
}

// `_a.trys.push([try, catch, finally, end])`, with a hole for a part that is not there.
size_t Lowering::StateMachine::emitTry(size_t position, const Node& labels, size_t end) {
  const size_t middle = positionOf(labels.at(1));
  const size_t after = positionOf(labels.last());
  const std::string_view list = lowering_.text(labels);
  const size_t secondItem = list.find_first_not_of(' ', list.find(',') + 1);
  const bool hasCatch = secondItem != std::string_view::npos && list[secondItem] != ',';
  const size_t finaliser = labels.at(3) ? positionOf(labels.at(2)) : hasCatch ? after : middle;
  if (middle <= position || middle > finaliser || finaliser > after || after > end) return position + 1;
  const Span span = steps_[position]->span;
  const auto part = [&](size_t from, size_t to) {
    sent_ = kNone;
    return from < to ? block(from, to) : lowering_.add(Kind::Null, span);
  };
  lowering_.emit(
      lowering_.add(Kind::Try, span, {block(position + 1, middle), part(middle, finaliser), part(finaliser, after)}));
  return after;
}

bool Lowering::StateMachine::instruction(const Node& operand) {
  if (!operand.is(Syntax::Array)) return false;
  const Span span = operand.span;
  const Node& argument = operand.at(1);
  const uint32_t opcode = lowering_.smallNumber(operand.at(0));
  if (opcode == kReturn) {
    lowering_.emit(argument ? lowering_.add(Kind::Return, span, {lowering_.expression(argument)})
                            : lowering_.add(Kind::Return, span));
  } else if (opcode == kYield || opcode == kYieldAll) {
    Ref value = lowering_.expression(argument);
    if (opcode == kYieldAll) value = lowering_.add(Kind::Spread, span, {value});
    if (lowering_.helperOf(argument) != Helper::Await) {
      value =
          lowering_.add(lowering_.frame_.yieldAwaits && opcode == kYield ? Kind::Await : Kind::Yield, span, {value});
    }
    sent_ = lowering_.hiddenVariable();
    lowering_.emit(lowering_.initialise(span, lowering_.variable(span, sent_), value));
  } else if (opcode == kJump && loop_.head != kNowhere) {
    const size_t target = positionOf(argument);
    if (target == loop_.head) lowering_.emit(lowering_.add(Kind::Continue, span));
    if (target >= loop_.end) lowering_.emit(lowering_.add(Kind::Break, span));
  }
  return true;
}

Ref Lowering::StateMachine::trySent(const Node& call) {
  if (!isState(call[Field::Function], "sent")) return kNone;
  return sent_ == kNone ? lowering_.add(Kind::Unknown, call.span) : lowering_.variable(call.span, sent_);
}

}  // namespace stallcheck::js
