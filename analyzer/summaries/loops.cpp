// How often loops go round.
#include <algorithm>
#include <cmath>

#include "analysis/progress.h"
#include "analysis/query_text.h"
#include "summaries/interpreter.h"

namespace stallcheck::summaries {
namespace {

// A counter that doubles or halves runs out of bits.
constexpr double kLogarithmicTurns = 64;
constexpr double kBytesPerChunk = 65536;
constexpr double kMillisecondsPerDay = 86'400'000;

// `day.setDate(day.getDate() + 1)` or `day = new Date(+day + length)`.
bool advancesDate(const Program& program, NodeId loop, NodeId date) {
  return program.anyOwn(loop, [&](NodeId node) {
    if (program.is(node, Kind::Assign) && program.samePlace(Assign(program, node).target, date)) {
      const NodeId value = Assign(program, node).value;
      return program.is(value, Kind::New) && program.is(CallSite(program, value).callee, Kind::Global) &&
             program.textOf(CallSite(program, value).callee) == "Date";
    }
    if (!program.is(node, Kind::Call) || !program.is(CallSite(program, node).callee, Kind::Member) ||
        !program.samePlace(CallSite(program, node).object, date))
      return false;
    const std::string_view method = program.textOf(CallSite(program, node).callee);
    return method.starts_with("set") &&
           (method.ends_with("Date") || method.ends_with("Hours") || method.ends_with("Minutes"));
  });
}

// `while (due < Date.now()) due = nextAfter(due)`
bool catchesUp(const Code& code, NodeId loop, NodeId time, NodeId limit) {
  const Program& program = code.program;
  if (program.is(time, Kind::Call)) time = Call(program, time).receiver;
  const NodeId step = time == kNone ? kNone : stepOf(program, loop, time);
  const auto readsClock = [&](NodeId node) { return code.graph.hasTrait(node, Trait::Clock); };
  const auto readsTime = [&](NodeId node) { return program.samePlace(node, time); };
  return step != kNone && program[step].op == Op::None && readsClock(code.values.resolve(limit)) &&
         program.anyOwn(Assign(program, step).value, readsTime) && !program.anyOwn(step, readsClock);
}

// `item = pop(queue); if (!item) break;` ends the loop with the queue, whatever its count says.
bool endsWithQueue(const Code& code, NodeId loop) {
  const Program& program = code.program;
  return std::ranges::any_of(exitTests(program, loop), [&](NodeId test) {
    const NodeId item = program[test].op == Op::Not || program[test].op == Op::Equal ? program.firstChild(test) : kNone;
    const NodeId step = item == kNone ? kNone : stepOf(program, loop, item);
    return step != kNone && program.isCall(program.unwrap(Assign(program, step).value)) &&
           hasWord(program.lastName(Assign(program, step).value), "taker-words");
  });
}

// The `length` of `start + length`, also inside `Math.min(…)`; or kNone.
NodeId lengthAfter(const Code& code, NodeId limit, NodeId start, bool isArgument = false) {
  const Program& program = code.program;
  limit = code.values.resolve(limit);
  if (program.is(limit, Kind::Binary) && program[limit].op == Op::Add) {
    if (program.samePlace(Binary(program, limit).left, start)) return Binary(program, limit).right;
    return program.samePlace(Binary(program, limit).right, start) ? Binary(program, limit).left : kNone;
  }
  const models::Api* api = code.graph.apiAt(limit);
  if (isArgument || api == nullptr || !api->makes || !api->makes->smallest) return kNone;
  for (const NodeId argument : Call(program, limit).arguments) {
    if (const NodeId length = lengthAfter(code, argument, start, true); length != kNone) return length;
  }
  return kNone;
}

}  // namespace

NodeId startOf(const Program& program, NodeId loop, NodeId counter) {
  if (!program.is(counter, Kind::Variable)) return kNone;
  const std::span<const NodeId> definitions = program.definitions(program[counter].variable());
  const auto later = std::ranges::lower_bound(definitions, loop);
  return later != definitions.begin() && program.is(*(later - 1), Kind::Assign) ? Assign(program, *(later - 1)).value
                                                                                : kNone;
}

NodeId stepOf(const Program& program, NodeId loop, NodeId counter) {
  counter = program.unwrap(counter);
  if (program.is(counter, Kind::Assign)) return counter;
  if (program.is(counter, Kind::Variable)) {
    const std::span<const NodeId> definitions = program.definitions(program[counter].variable());
    const auto inside = std::ranges::lower_bound(definitions, loop);
    return inside != definitions.end() && program.contains(loop, *inside) && program.is(*inside, Kind::Assign) ? *inside
                                                                                                               : kNone;
  }
  NodeId step = kNone;
  if (!program.is(counter, Kind::Member)) return kNone;
  program.anyOwn(loop, [&](NodeId node) {
    if (program.is(node, Kind::Assign) && program.samePlace(Assign(program, node).target, counter)) step = node;
    return step != kNone;
  });
  return step;
}

Bound Interpreter::turns(NodeId loop) {
  return memo_.ask(Memo::Topic::Turns, loop, {}, [&]() -> Bound {
    if (program_.is(loop, Kind::ForEach)) {
      Bound items = measure(ForEach(program_, loop).collection, {Measure::Items});
      if ((program_[loop].flags & ir::kKeys) != 0) return items.keys();
      if ((program_[loop].flags & ir::kAwaits) == 0) return items;
      std::vector<const Guard*> counted;
      analysis_.guards.at(ForEach(program_, loop).variable, {}, Measure::Bytes, counted);
      // A stream comes in chunks, which are far fewer than its bytes.
      return items.map([isCounted = !counted.empty()](Size& size) {
        if (size.shape != Shape::Text) return;
        if (isCounted) size = {};
        size.scale(1 / kBytesPerChunk).shape = Shape::List;
      });
    }
    if (program_.is(loop, Kind::Loop)) {
      // With another way out, a fixed count is only a safety limit.
      const bool mayLeave =
          program_[Loop(program_, loop).condition].op == Op::And || exitTests(program_, loop).size() > 1;
      const bool drains = endsWithQueue(code_, loop);
      return turnsWhile(loop, Loop(program_, loop).condition).map([mayLeave, drains](Size& size) {
        if (drains && size.isCount) size = {};
        if (size.origin == Origin::Constant && (mayLeave || std::isinf(size.max)))
          size.origin = std::isinf(size.max) ? Origin::Unknown : Origin::Capped;
      });
    }
    const models::Api* api = code_.graph.apiAt(loop);
    if (api == nullptr) return {};
    const auto each = std::ranges::find(api->calls, models::When::Each, &models::Callback::when);
    return each == api->calls.end() ? Bound() : operands(Call(program_, loop), each->over, {Measure::Items});
  });
}

Bound Interpreter::turnsUpTo(NodeId loop, NodeId counter, NodeId limit) {
  const NodeId step = stepOf(program_, loop, counter);
  const Op op = step == kNone ? Op::Add : program_[step].op;
  if (op == Op::Multiply || op == Op::Divide || op == Op::ShiftLeft || op == Op::ShiftRight)
    return Size::constant(kLogarithmicTurns, Shape::Unknown, loop);
  if (op != Op::Add && op != Op::Subtract) return {};
  const NodeId start = step == kNone ? kNone : startOf(program_, loop, Assign(program_, step).target);
  const NodeId length = start == kNone || op != Op::Add ? kNone : lengthAfter(code_, limit, start);
  Bound range = measure(length != kNone ? length : limit, {Measure::Value});
  if (step == kNone) return range;
  const std::optional<double> stride = code_.values.number(Assign(program_, step).value);
  return stride && *stride > 0 ? range.scaled(1 / *stride) : range.capped(Size(), step);
}

Bound Interpreter::turnsWhile(NodeId loop, NodeId condition) {
  condition = program_.unwrap(condition);
  const Node& test = program_[condition];
  if (test.kind == Kind::Binary && (test.op == Op::And || test.op == Op::Or)) {
    const bool isTimed =
        program_.anyOwn(condition, [&](NodeId node) { return code_.graph.hasTrait(node, Trait::Clock); });
    const Bound first = turnsWhile(loop, Binary(program_, condition).left);
    return widened(first.with(turnsWhile(loop, Binary(program_, condition).right),
                              [isTimed, op = test.op](Size& left, const Size& right) {
                                if (op == Op::And && left.isProven() && right.isProven()) {
                                  if (right.judged() < left.judged()) left = right;
                                } else if (isTimed) {
                                  left = {};
                                } else if (op == Op::Or) {
                                  left.join(right);
                                } else if (std::isinf(left.max) && !left.isProven()) {
                                  left = right;  // one side counts, and the other is a search that may stop early
                                }
                              }));
  }
  if (test.kind == Kind::Unary && test.op == Op::Not && program_.isCall(Unary(program_, condition).operand)) {
    return measure(Call(program_, Unary(program_, condition).operand).receiver, {Measure::Items});  // `!queue.empty()`
  }
  if (const NodeId collection = measured(code_, condition); collection != kNone)
    return measure(collection, {Measure::Items});
  if (!isComparison(test)) {
    if (test.kind == Kind::Assign && test.op == Op::Subtract)
      return measure(Assign(program_, condition).target, {Measure::Value});
    // A read that takes the next piece of some input on each turn.
    const NodeId read = test.kind == Kind::Assign ? program_.unwrap(Assign(program_, condition).value) : condition;
    const models::Api* api = code_.graph.apiAt(read);
    if (api == nullptr || (!api->data && !api->writes)) return {};
    const Bound input = api->writes ? operands(Call(program_, read), api->writes->from, {Measure::Bytes})
                                    : measure(read, {Measure::Bytes});
    return fromBytes(input, Shape::Unknown, {Measure::Items});
  }
  NodeId low = Binary(program_, condition).left;
  NodeId high = Binary(program_, condition).right;
  if (test.op == Op::Greater || test.op == Op::GreaterEqual ||
      (test.op == Op::NotEqual && stepOf(program_, loop, low) == kNone))
    std::swap(low, high);
  if (test.op == Op::Equal) return {};
  if (catchesUp(code_, loop, low, high))
    return Size{.origin = Origin::Elapsed, .expected = assumed().registry, .source = condition};
  if (advancesDate(program_, loop, low)) return measure(high, {Measure::Value}).scaled(1 / kMillisecondsPerDay);
  if (stepOf(program_, loop, low) != kNone || measured(code_, low) != kNone) {
    const NodeId step = stepOf(program_, loop, low);
    const bool countsDown = step != kNone && program_[step].op == Op::Subtract;
    return turnsUpTo(loop, low, countsDown ? Assign(program_, step).target : high);
  }
  const NodeId step = stepOf(program_, loop, high);
  if (step != kNone) return turnsUpTo(loop, high, Assign(program_, step).target);
  // `while (queue.length > 0)` drains it; `while (queue.length > max)` only trims it.
  const bool drains = measured(code_, high) != kNone && code_.values.number(low).value_or(2) <= 1;
  return drains ? measure(high, {Measure::Value}) : Bound();
}

}  // namespace stallcheck::summaries
