// Literals, operators, declared types and guards.
#include <cmath>

#include "summaries/interpreter.h"
#include "support/cancellation.h"

namespace stallcheck::summaries {
namespace {

constexpr int kMaxDepth = 4000;

Shape shapeOfType(const Node& type) {
  if (type.op == Op::ListType) return Shape::List;
  if (type.op == Op::TextType) return Shape::Text;
  return type.op == Op::NumberType ? Shape::Number : Shape::Unknown;
}

void combine(Size& left, const Size& right, Op op, Measure measure, NodeId node) {
  const bool isFixed = right.origin == Origin::Constant && right.max > 0;
  if (measure == Measure::Value && op == Op::Multiply && (isFixed || left.origin == Origin::Constant)) {
    left = isFixed ? left.scale(right.max) : Size(right).scale(left.max);
  } else if (op == Op::Remainder || op == Op::BitAnd) {
    left.cap(right, node);
  } else if (op == Op::Divide || op == Op::ShiftRight) {
    if (isFixed) left.scale(op == Op::Divide ? 1 / right.max : std::exp2(-right.max));
    if (!isFixed) left.cap(Size(), node);
  } else if (op == Op::Subtract) {
    // The distance between two unrelated numbers is not known.
    if (!isFixed && !right.isProven()) left.cap(Size(), node);
  } else {
    const bool isText = op == Op::Add && (left.shape == Shape::Text || right.shape == Shape::Text);
    left.join(right);
    if (isText) left.shape = Shape::Text;
  }
}

}  // namespace

Interpreter::Interpreter(const Analysis& analysis)
    : analysis_(analysis),
      code_(analysis.code),
      program_(code_.program),
      middleware_(code_, analysis.contexts),
      allowance_(program_.nodeCount(), code_.linked.complete) {}

void Interpreter::startQuestion(NodeId at) {
  throwIfCancelled();
  allowance_.startQuestion(at == kNone ? std::nullopt : std::optional(analysis_.contexts.phaseOf(at) < Phase::Unknown));
}

Bound Interpreter::measure(NodeId node, const Query& query) {
  if (node == kNone) return Size::nothing();
  if (!allowance_.takeStep() || depth_ == kMaxDepth) return Size{.isCut = true};
  ++depth_;
  const bool isCalled = !query.steps.empty() && query.steps.top() == Steps::kResult;
  Bound bound = widened(isCalled ? resultOfValue(node, query) : evaluate(node, query));
  --depth_;
  if (!bound.isKnown() || bound.size().origin != Origin::Unknown || bound.size().lostAt != kNone) return bound;
  return bound.map([node](Size& size) { size.lostAt = node; });
}

Bound Interpreter::evaluate(NodeId node, const Query& query) {
  const bool selects = query.measure == Measure::Selection && query.steps.empty();
  switch (program_[node].kind) {
    case Kind::Null:
    case Kind::Function:
    case Kind::Class:
      return Size::nothing();
    case Kind::String:
    case Kind::Template:
      if (selects) return selectionOfText(node);
      [[fallthrough]];
    case Kind::Boolean:
    case Kind::Number:
    case Kind::Regex:
    case Kind::Unary:
      return query.steps.empty() && !selects ? literal(node, query) : Size::nothing();
    case Kind::Variable:
      return variable(node, query);
    case Kind::This:
      return self(node, query);
    case Kind::Exports:
    case Kind::Import:
      return throughObjects(node, query);
    case Kind::Member:
      return member(node, query);
    case Kind::Index: {
      if (query.steps.full()) return {};
      const NodeId key = Subscript(program_, node).key;
      if (program_.is(key, Kind::Number))
        return measure(Subscript(program_, node).object,
                       query.then(query.steps.push(Steps::position(program_.number(key)))));
      return measure(Subscript(program_, node).object, query.then(query.steps.push(Steps::kElement)))
          .map([node](Size& size) { size.selectedAt = node; });
    }
    case Kind::Call:
    case Kind::New:
      return memo_.ask(Memo::Topic::Call, node, query, [&] { return call(node, query); });
    case Kind::Object:
      return selects ? selectionOfFilter(node, query.table) : object(node, query);
    case Kind::Array:
      return selects ? Bound() : list(node, query);
    case Kind::Spread:
      return query.steps.full() ? Bound()
                                : measure(Unary(program_, node).operand, query.then(query.steps.push(Steps::kElement)));
    case Kind::Assign:
      return measure(program_[node].op == Op::None ? Assign(program_, node).value : Assign(program_, node).target,
                     query);
    case Kind::Binary:
      return selects && program_[node].op == Op::Add ? selectionOfText(node) : binary(node, query);
    case Kind::Await:
      return measure(Unary(program_, node).operand, {query.measure, query.steps, true, query.listTyped, query.table});
    case Kind::Typed:
      return typed(Typed(program_, node).type, query,
                   [&](const Query& inner) { return measure(Typed(program_, node).value, inner); });
    case Kind::Block:
      return measure(program_.children(node).last(), query);
    case Kind::If: {
      Bound bound = measure(If(program_, node).then, query);
      bound.join(measure(If(program_, node).otherwise, query));
      return bound;
    }
    default:
      return {};
  }
}

Bound Interpreter::literal(NodeId node, const Query& query) {
  const Node& at = program_[node];
  if (at.kind == Kind::String || at.kind == Kind::Regex) {
    const std::string_view text = program_.textOf(node);
    const double value =
        query.measure == Measure::Value ? parseBytes(std::string(text)).value_or(0) : static_cast<double>(text.size());
    return Size::constant(value, Shape::Text, node);
  }
  if (at.kind == Kind::Template) {
    Bound bound = Size::constant(0, Shape::Text, node);
    for (const NodeId part : program_.children(node))
      bound.join(measure(part, {query.measure == Measure::Value ? Measure::Value : Measure::Bytes}));
    return bound.shaped(Shape::Text);
  }
  const bool keepsValue = at.kind == Kind::Unary && (at.op == Op::ToNumber || at.op == Op::Negate);
  if (query.measure == Measure::Value && keepsValue) return measure(Unary(program_, node).operand, query);
  const bool isNumber = query.measure == Measure::Value && at.kind == Kind::Number;
  return Size::constant(isNumber ? std::abs(program_.number(node)) : 1, Shape::Number, node);
}

Bound Interpreter::binary(NodeId node, const Query& query) {
  const Op op = program_[node].op;
  const NodeId right = Binary(program_, node).right;
  if (op == Op::And) return measure(right, query);
  const bool isEither = op == Op::Or || op == Op::Nullish;
  if (!isEither && !query.steps.empty()) return Size::nothing();
  if (!isEither && (op > Op::BitXor || (op != Op::Add && query.measure != Measure::Value)))
    return Size::constant(1, Shape::Number, node);
  if (query.measure == Measure::Value && !isEither) {
    if (const std::optional<double> value = code_.values.number(node))
      return Size::constant(*value, Shape::Number, node);
  }
  const Bound left = measure(Binary(program_, node).left, query);
  return left.with(measure(right, query), [op, what = query.measure, node](Size& size, const Size& other) {
    combine(size, other, op, what, node);
  });
}

Bound Interpreter::typed(NodeId type, const Query& query, const std::function<Bound(const Query&)>& value) {
  if (query.measure == Measure::Selection) return value(query);
  const Node& at = program_[type];
  const Shape shape = query.steps.empty() ? shapeOfType(at) : Shape::Unknown;
  if (shape == Shape::Number && query.measure != Measure::Value) return Size::constant(1, Shape::Number, type);
  if (shape != Shape::Unknown && at.name() != kNone && query.measure != Measure::Value) {
    const Size capacity = Size::constant(at.name(), shape, type);
    if (shape != Shape::Text) return capacity;
    // A fixed buffer is short, but what a client put in it is still the client's.
    return value(query).capped(capacity, type).map([capacity](Size& content) {
      if (!content.isClients()) content = capacity;
    });
  }
  Query inner = query;
  inner.listTyped = shape == Shape::List || (query.listTyped && at.op == Op::None);
  Bound bound = value(inner);
  if (shape != Shape::Unknown) {
    bound = bound.map([shape](Size& size) {
      // What is declared as text is no list that a name suggested, whichever caller had one.
      if (shape == Shape::Text && size.shape == Shape::List && size.origin == Origin::Presumed) size = {};
      if (size.shape != Shape::Keyed) size.shape = shape;
    });
  }
  const NodeId limit = analysis_.schemas.boundOfType(type, query.steps);
  return limited(bound, limit, limit, query.measure);
}

Bound Interpreter::limited(const Bound& bound, NodeId limit, NodeId at, Measure what) {
  if (limit == kNone || what == Measure::Selection || (bound.isKnown() && bound.size().origin <= Origin::Constant))
    return bound;
  return bound.with(measure(limit, {Measure::Value}), [at, what](Size& size, Size most) {
    if (size.origin > Origin::Constant)
      size.cap(most.scale(what == Measure::Bytes && size.shape == Shape::List ? kBytesPerRecord : 1), at);
  });
}

Bound Interpreter::guarded(Bound bound, NodeId node, Name name, const Query& query) {
  if (query.measure == Measure::Selection) return bound;
  if (const std::optional<double> max = analysis_.declaredMax && query.steps.empty()
                                            ? analysis_.declaredMax(name, program_.fileOf(node))
                                            : std::nullopt) {
    bound = bound.map([max = *max, node, inBytes = query.measure == Measure::Bytes](Size& size) {
      size = {.origin = Origin::Declared,
              .shape = size.shape,
              .max = max * (inBytes && size.shape != Shape::Text ? kBytesPerRecord : 1),
              .source = node};
    });
  }
  std::vector<const Guard*> guards;
  analysis_.guards.at(node, query.steps, query.measure, guards);
  for (const Guard* guard : guards) {
    if (!guard->isEqual) {
      bound = limited(bound, guard->limit, guard->test, query.measure);
      continue;
    }
    if (query.measure == Measure::Bytes) continue;
    bound = bound.with(measure(guard->limit, {Measure::Value}), [at = guard->test](Size& size, const Size& length) {
      // As long as one item's own list, it adds up over the items as those lists do.
      if (length.isPart) std::tie(size.isPart, size.selectedAt) = std::pair(true, length.selectedAt);
      if (length.isProven() || size.isCount) size.cap(length, at);
      size.isCount = false;
    });
  }
  return bound;
}

}  // namespace stallcheck::summaries
