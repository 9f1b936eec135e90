#include <algorithm>
#include <cmath>

#include "analysis/progress.h"
#include "analysis/sizes.h"

namespace stallcheck::analysis {
namespace {

// A counter that doubles or halves runs out of bits.
constexpr double kLogarithmicTurns = 64;
constexpr double kBytesPerChunk = 65536;

// The value that a counter is given before its loop, or kNone.
NodeId startOf(const Program& program, NodeId loop, NodeId counter) {
  if (!program.is(counter, Kind::Variable)) return kNone;
  const std::span<const NodeId> definitions = program.definitions(program[counter].value);
  const auto later = std::ranges::lower_bound(definitions, loop);
  return later != definitions.begin() && program.is(*(later - 1), Kind::Assign) ? program.second(*(later - 1)) : kNone;
}

// `day.setDate(day.getDate() + 1)` or `day = new Date(+day + length)`.
bool advancesDate(const Program& program, NodeId loop, NodeId date) {
  return program.anyOwn(loop, [&](NodeId node) {
    if (program.is(node, Kind::Assign) && program.samePlace(node + 1, date)) {
      const NodeId value = program.second(node);
      return program.is(value, Kind::New) && program.is(value + 1, Kind::Global) && program.textOf(value + 1) == "Date";
    }
    if (!program.is(node, Kind::Call) || !program.is(node + 1, Kind::Member) || !program.samePlace(node + 2, date))
      return false;
    const std::string_view method = program.textOf(node + 1);
    return method.starts_with("set") &&
           (method.ends_with("Date") || method.ends_with("Hours") || method.ends_with("Minutes"));
  });
}

// The `length` of `start + length`, also inside `Math.min(…)`; or kNone.
NodeId lengthAfter(const Code& code, NodeId limit, NodeId start, bool isArgument = false) {
  const Program& program = code.program;
  limit = code.values.resolve(limit);
  if (program.is(limit, Kind::Binary) && program[limit].op == Op::Add) {
    if (program.samePlace(limit + 1, start)) return program.second(limit);
    return program.samePlace(program.second(limit), start) ? limit + 1 : kNone;
  }
  const models::Api* api = code.graph.apiAt(limit);
  if (isArgument || api == nullptr || !api->makes || !api->makes->smallest) return kNone;
  for (const NodeId argument : Call(program, limit).arguments) {
    if (const NodeId length = lengthAfter(code, argument, start, true); length != kNone) return length;
  }
  return kNone;
}

}  // namespace

NodeId stepOf(const Program& program, NodeId loop, NodeId counter) {
  counter = program.unwrap(counter);
  if (program.is(counter, Kind::Assign)) return counter;
  if (program.is(counter, Kind::Variable)) {
    const std::span<const NodeId> definitions = program.definitions(program[counter].value);
    const auto inside = std::ranges::lower_bound(definitions, loop);
    return inside != definitions.end() && program.contains(loop, *inside) && program.is(*inside, Kind::Assign) ? *inside
                                                                                                               : kNone;
  }
  NodeId step = kNone;
  if (!program.is(counter, Kind::Member)) return kNone;
  program.anyOwn(loop, [&](NodeId node) {
    if (program.is(node, Kind::Assign) && program.samePlace(node + 1, counter)) step = node;
    return step != kNone;
  });
  return step;
}

Size Sizes::turnsOf(NodeId loop, const Query& query) {
  const uint64_t key = link::pairKey(loop, 512);
  if (timesActive(key) > 0) return Size::nothing();
  active_.push_back(key);
  Size size;
  if (program_.is(loop, Kind::ForEach)) {
    size = measure(program_.second(loop), query.whole(Measure::Items));
    // A stream comes in chunks, which are far fewer than its bytes.
    if ((program_[loop].flags & ir::kAwaits) != 0 && size.shape == Shape::Text) {
      std::vector<const Guard*> counted;
      analysis_.guards.at(loop + 1, {}, Measure::Bytes, counted);
      if (!counted.empty()) size = {};
      size.scale(1 / kBytesPerChunk).shape = Shape::List;
    }
  } else if (program_.is(loop, Kind::Loop)) {
    size = turnsWhile(loop, loop + 1, query);
    // With another way out, a fixed count is only a safety limit.
    if (size.origin == Origin::Constant &&
        (program_[loop + 1].op == Op::And || std::isinf(size.max) || exitTests(program_, loop).size() > 1))
      size.origin = std::isinf(size.max) ? Origin::Unknown : Origin::Capped;
  } else if (const models::Api* api = code_.graph.apiAt(loop)) {
    const auto each = std::ranges::find(api->calls, models::When::Each, &models::Callback::when);
    if (each != api->calls.end()) size = operands(Call(program_, loop), each->over, query.whole(Measure::Items));
  }
  active_.pop_back();
  return size;
}

Size Sizes::turnsUpTo(NodeId loop, NodeId counter, NodeId limit, const Query& query) {
  const NodeId step = stepOf(program_, loop, counter);
  const Op op = step == kNone ? Op::Add : program_[step].op;
  if (op == Op::Multiply || op == Op::Divide || op == Op::ShiftLeft || op == Op::ShiftRight)
    return Size::constant(kLogarithmicTurns, Shape::Unknown, loop);
  if (op != Op::Add && op != Op::Subtract) return {};
  const NodeId start = step == kNone ? kNone : startOf(program_, loop, step + 1);
  const NodeId length = start == kNone || op != Op::Add ? kNone : lengthAfter(code_, limit, start);
  Size size = measure(length != kNone ? length : limit, query.whole(Measure::Value));
  if (step == kNone) return size;
  const std::optional<double> stride = code_.values.number(program_.second(step));
  if (stride && *stride > 0) return size.scale(1 / *stride);
  size.cap(Size(), step);
  return size;
}

Size Sizes::turnsWhile(NodeId loop, NodeId condition, const Query& query) {
  condition = program_.unwrap(condition);
  const Node& test = program_[condition];
  if (test.kind == Kind::Binary && (test.op == Op::And || test.op == Op::Or)) {
    Size left = turnsWhile(loop, condition + 1, query);
    Size right = turnsWhile(loop, program_.second(condition), query);
    if (test.op == Op::Or || !left.isProven() || !right.isProven()) {
      // One side counts and the other is a search that may stop early, or a clock.
      const bool isTimed =
          program_.anyOwn(condition, [&](NodeId node) { return code_.graph.hasTrait(node, Trait::Clock); });
      if (isTimed) return {};
      if (test.op == Op::Or) left.join(right);
      return test.op == Op::Or || !std::isinf(left.max) || left.isProven() ? left : right;
    }
    return right.max < left.max ? right : left;
  }
  if (test.kind == Kind::Unary && test.op == Op::Not && program_.isCall(condition + 1)) {
    return measure(Call(program_, condition + 1).receiver, query.whole(Measure::Items));  // `!queue.empty()`
  }
  if (const NodeId collection = measured(code_, condition); collection != kNone)
    return measure(collection, query.whole(Measure::Items));
  if (!isComparison(test)) {
    if (test.kind == Kind::Assign && test.op == Op::Subtract)
      return measure(condition + 1, query.whole(Measure::Value));
    // A read that takes the next piece of some input on each turn.
    const NodeId read = test.kind == Kind::Assign ? program_.unwrap(program_.second(condition)) : condition;
    const models::Api* api = code_.graph.apiAt(read);
    if (api == nullptr || (!api->data && !api->writes)) return {};
    const Size input = api->writes ? operands(Call(program_, read), api->writes->from, query.whole(Measure::Bytes))
                                   : measure(read, query.whole(Measure::Bytes));
    return fromBytes(input, Shape::Unknown, query.whole(Measure::Items));
  }
  NodeId low = condition + 1;
  NodeId high = program_.second(condition);
  if (test.op == Op::Greater || test.op == Op::GreaterEqual ||
      (test.op == Op::NotEqual && stepOf(program_, loop, low) == kNone))
    std::swap(low, high);
  if (test.op == Op::Equal) return {};
  if (advancesDate(program_, loop, low)) return measure(high, query.whole(Measure::Value));
  if (stepOf(program_, loop, low) != kNone || measured(code_, low) != kNone) {
    const NodeId step = stepOf(program_, loop, low);
    const bool countsDown = step != kNone && program_[step].op == Op::Subtract;
    return countsDown ? turnsUpTo(loop, low, step + 1, query) : turnsUpTo(loop, low, high, query);
  }
  const NodeId step = stepOf(program_, loop, high);
  if (step != kNone) return turnsUpTo(loop, high, step + 1, query);
  // `while (queue.length > 0)` drains it; `while (queue.length > max)` only trims it.
  const bool drains = measured(code_, high) != kNone && code_.values.number(low).value_or(2) <= 1;
  return drains ? measure(high, query.whole(Measure::Value)) : Size();
}

}  // namespace stallcheck::analysis
