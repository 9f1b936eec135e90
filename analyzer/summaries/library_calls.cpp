// Calls that a model describes.
#include <algorithm>
#include <cmath>

#include "summaries/interpreter.h"

namespace stallcheck::summaries {
namespace {

// The `length` of `slice(start, start + length)` or `slice(page * length, (page + 1) * length)`; else `end`.
NodeId pageLength(const Code& code, NodeId start, NodeId end) {
  const Program& program = code.program;
  const NodeId last = code.values.resolve(end);
  if (!program.is(last, Kind::Binary) || start == end) return end;
  if (program[last].op == Op::Add && program.samePlace(Binary(program, last).left, start))
    return Binary(program, last).right;
  const NodeId first = code.values.resolve(start);
  const bool arePages =
      program[last].op == Op::Multiply && program.is(first, Kind::Binary) && program[first].op == Op::Multiply;
  return arePages ? Binary(program, last).right : end;
}

// Whether a pattern is a class that leaves only harmless characters, such as `[^a-z0-9]` or `\W`.
bool removesSyntax(std::string_view pattern) {
  if (pattern.starts_with("\\W") || pattern.starts_with("\\D")) return true;
  const bool namesRepeats = pattern.find('*') < pattern.rfind(']') && pattern.find('+') < pattern.rfind(']');
  return pattern.starts_with('[') && pattern.starts_with("[^") != namesRepeats;
}

// Whether `text.replace(…)` leaves no pattern syntax; nothing when it leaves the text as it was in that respect.
std::optional<bool> escapesPatternSyntax(const Code& code, const Call& call) {
  const std::optional<std::string> replacement = code.values.text(call.arguments.at(1));
  if (!replacement) return true;  // a function that builds the replacement is usually an escape
  if (replacement->starts_with("\\$") || replacement->starts_with("\\\\$")) return true;
  if (replacement->find_first_of("*+") != std::string::npos && !replacement->starts_with('\\')) return false;
  const NodeId pattern = code.values.resolve(call.arguments.at(0));
  if (code.program.is(pattern, Kind::Regex) && removesSyntax(code.program.textOf(pattern))) return true;
  return std::nullopt;
}

bool startsWith(const models::Operand& operand, models::Access::Kind step) {
  return !operand.steps.empty() && operand.steps[0].kind == step;
}

}  // namespace

Bound Interpreter::operand(const Call& call, const models::Operand& operand, const Query& query) {
  using Access = models::Access::Kind;
  if (operand.base == models::Operand::Base::Type) {
    const bool isData = code_.values.library.data(operand.index) != nullptr;
    return isData ? ofLibraryValue(operand.index, call.node, query) : Size::nothing();
  }
  const bool calls = startsWith(operand, Access::Call);
  Query inner = query;
  for (size_t index = operand.steps.size(); index > (calls ? 1 : 0); --index) {
    const models::Access& step = operand.steps[index - 1];
    if (inner.steps.full()) return {};
    inner.steps = inner.steps.push(step.kind == Access::Field      ? program_.find(step.field)
                                   : step.kind == Access::Position ? Steps::position(step.position)
                                                                   : Steps::kElement);
  }
  Bound bound = Size::nothing();
  if (!calls) {
    for (const NodeId base : call.bases(operand)) bound.join(measure(base, inner));
    return bound;
  }
  if (inner.steps.full() || call.base(operand) == kNone) return {};
  bound = measure(call.base(operand), inner.then(inner.steps.push(Steps::kResult)));
  // The library gives the callback its arguments.
  for (const EdgeId id : code_.graph.at(call.node)) {
    if (code_.graph[id].pins.empty()) bound = instantiate(bound, id);
  }
  return bound;
}

Bound Interpreter::operands(const Call& call, const models::Operands& which, const Query& query) {
  Bound bound = Size::nothing();
  for (const models::Operand& each : which) bound.join(operand(call, each, query));
  return bound;
}

Bound Interpreter::modelled(const Call& call, const models::Api& api, const Query& query) {
  if (api.trait == Trait::Promises) {
    const std::vector<NodeId> values = resolvedValues(program_, call);
    Bound bound = values.empty() ? Size() : Size::nothing();
    for (const NodeId value : values) bound.join(measure(value, query));
    return bound;
  }
  if (api.schema && !api.schema->at.empty()) {
    // As in `safeParse(input).data`.
    if (query.steps.empty() || query.steps.top() != program_.find(api.schema->at)) return {};
    const Query within = query.then(query.steps.pop());
    return withMax(operands(call, api.returns, within), call, api, within);
  }
  Bound bound = api.data || api.makes || !api.returns.empty() ? Size::nothing() : Size();
  if (api.data) bound = data(*api.data, call.node, query);
  if (api.makes) bound.join(made(call, api, query));
  bound.join(operands(call, api.returns, query));

  // A lookup by key gives another part on each call, as an index does.
  const bool takesElement = std::ranges::any_of(
      api.returns, [](const auto& each) { return startsWith(each, models::Access::Kind::Element); });
  if (takesElement || (api.makes && api.makes->selects))
    bound = bound.map([node = call.node](Size& size) { size.selectedAt = node; });
  // An unmodelled store's `get` or `find` looks like a collection's.
  if (takesElement && api.library == "javascript" && query.listTyped && !program_.is(call.receiver, Kind::Global)) {
    bound = bound.with(presumed(call, query), [](Size& size, const Size& rows) {
      if (size.origin == Origin::Unknown && size.bound == kNone) size.join(rows);
    });
  }
  bound = withMax(bound, call, api, query);
  std::optional<bool> escapes;
  if (api.trait == Trait::Escapes) escapes = true;
  if (api.trait == Trait::Replaces) escapes = escapesPatternSyntax(code_, call);
  return escapes ? bound.map([escapes = *escapes](Size& size) { size.isEscaped = escapes; }) : bound;
}

Bound Interpreter::withMax(Bound bound, const Call& call, const models::Api& api, const Query& query) {
  if (query.measure == Measure::Selection) return bound;
  if (api.schema && !api.schema->checks.empty()) {
    const NodeId limit = analysis_.schemas.bound(code_.values.expression(call, api.schema->checks), query.steps);
    bound = limited(bound, limit, limit, query.measure);
  }
  Steps within = query.steps;
  for (size_t step = 0; api.data && step < api.data->at.size() && !within.empty(); ++step) within = within.pop();
  const bool isTheData = within.empty() || ((api.data || !api.returns.empty()) && !within.hasElement());
  if (!isTheData) return bound;
  const auto capAt = [&](const Bound& limit) {
    bound = bound.with(limit, [node = call.node, inBytes = query.measure == Measure::Bytes](Size& size, Size most) {
      size.cap(most.scale(inBytes && size.shape == Shape::List ? kBytesPerRecord : 1), node);
    });
  };
  if (api.fixedMax) capAt(Size::constant(*api.fixedMax, Shape::Number, call.node));
  for (const models::Operand& each : api.max) {
    NodeId limit = code_.values.expression(call, each);
    // Options that are built elsewhere may hold the limit.
    if (limit == kNone && !each.steps.empty()) capAt(operand(call, each, {Measure::Value}));
    if (limit == kNone) continue;
    limit = pageLength(code_, call.arguments.at(0), limit);
    const bool countsFromEnd = program_[limit].op == Op::Negate && limit != call.arguments.at(0);
    if (!countsFromEnd) capAt(measure(limit, {Measure::Value}));
  }
  return bound;
}

// A copy or a parse of other data. What is parsed from text has no parts of its own to follow.
Bound Interpreter::copied(const Call& call, const models::Operands& sources, const Query& query) {
  if (query.measure == Measure::Selection) return {};
  const Bound bytes = operands(call, sources, {Measure::Bytes});
  Bound parsed = fromBytes(bytes, Shape::Unknown, query);
  if (bytes.isKnown() && bytes.size().shape == Shape::Text) return parsed;
  const Bound same = query.steps.empty() && query.measure == Measure::Bytes ? bytes : operands(call, sources, query);
  const auto onlyIf = [&](const Bound& bound, bool ofText) {
    return bound.with(bytes, [ofText](Size& size, const Size& source) {
      if ((source.shape == Shape::Text) != ofText) size = Size::nothing();
    });
  };
  Bound bound = onlyIf(parsed, true);
  bound.join(onlyIf(same, false));
  return bound;
}

Bound Interpreter::madeCount(const Call& call, const models::Makes& makes, const Query& query) {
  if (makes.type == Shape::Number) {
    if (query.measure != Measure::Value) return Size::constant(1, Shape::Number, call.node);
    if (!makes.measures.empty()) return operands(call, makes.measures, {Measure::Items});
    if (!makes.smallest) return makes.count.empty() ? Bound() : operands(call, makes.count, query);
    Bound bound = measure(call.arguments.at(0), query);
    for (const NodeId argument : call.arguments.from(1)) {
      bound = bound.with(measure(argument, query), [node = call.node](Size& least, Size other) {
        if (other.isProven() && !least.isProven()) std::swap(least, other);
        least.cap(other, node);
      });
    }
    return bound;
  }
  if (!makes.length.empty()) {
    return operands(call, makes.length, {Measure::Value})
        .scaled(query.measure == Measure::Bytes && makes.type == Shape::List ? kBytesPerClientItem : 1);
  }
  if (makes.count.empty()) return {};
  const bool countsItems = query.measure == Measure::Items;
  const bool startsEmpty = call.arguments.empty() && makes.type != Shape::Text;
  Bound bound =
      operands(call, makes.count, makes.type == Shape::Text && countsItems ? Query{Measure::Bytes} : query)
          .map([startsEmpty, countsItems, type = makes.type, ofKeys = makes.keys, node = call.node](Size& size) {
            if (ofKeys && countsItems) size.countKeys();
            size.isTyped = false;
            if (size.origin == Origin::Nothing && startsEmpty) size = Size::constant(0, type, node);
            // Text splits into words that a client can make short, and otherwise into lines or records.
            if (size.shape == Shape::Text && type == Shape::List && countsItems)
              size.scale(1 / (size.grows() ? kBytesPerRecord : kBytesPerClientItem));
          });
  // A list holds pattern syntax only if the items that a callback makes for it do.
  if (query.measure != Measure::Bytes || makes.items.empty() ||
      !startsWith(makes.items[0], models::Access::Kind::Call) || (bound.isKnown() && !bound.size().isClients()))
    return bound;
  return bound.with(operands(call, makes.items, {Measure::Bytes}),
                    [](Size& size, const Size& item) { size.isEscaped = item.isEscaped || !item.isClients(); });
}

Bound Interpreter::made(const Call& call, const models::Api& api, const Query& query) {
  const models::Makes& makes = *api.makes;
  if (!makes.copies.empty()) {
    Bound bound = copied(call, makes.copies, query);
    if (query.steps.empty()) bound.join(added(call.node, query));
    return bound;
  }
  if (query.steps.empty()) {
    Bound bound = madeCount(call, makes, query);
    if (makes.type != Shape::Unknown) bound = bound.shaped(makes.type);
    if (makes.type != Shape::Text && makes.type != Shape::Number) bound.join(added(call.node, query));
    return bound;
  }
  if (Steps::isField(query.steps.top()) && makes.type != Shape::Object) return Size::nothing();
  Steps rest = query.steps.pop();
  if (makes.pairs && !rest.empty() && rest.top() == Steps::position(0)) return {};
  if (makes.pairs && !rest.empty() && rest.top() == Steps::position(1)) rest = rest.pop();
  Bound bound =
      makes.items.empty() && !call.arguments.empty() ? Bound() : operands(call, makes.items, query.then(rest));
  bound.join(added(call.node, query.then(rest.push(Steps::kElement))));
  return bound.map([](Size& size) {
    // One line or word of a stored or fetched text is short, however long the text.
    if (size.shape == Shape::Text && size.grows() && size.origin != Origin::Inflated) size = {.shape = Shape::Text};
    size.isPart |= size.isClients() || size.shape == Shape::Text;
  });
}

}  // namespace stallcheck::summaries
