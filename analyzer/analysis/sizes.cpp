#include "analysis/sizes.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace stallcheck::analysis {
namespace {

constexpr int kStepsPerQuestion = 600;
constexpr size_t kLongestCycle = 96;
constexpr int kMaxDepth = 4000;
constexpr size_t kMaxSources = 24;

constexpr int64_t kStepsPerNode = 100;
constexpr int64_t kBaseSteps = 2'000'000;

// How likely a field that is set in one place and read in another belongs to two different objects.
uint8_t doubtOfStore(const Code& code, NodeId store, NodeId use) {
  const Program& program = code.program;
  if (program.contains(program.functionAt(store).node, use)) return 0;
  size_t holders = 0;
  for (link::Lists::Range each = code.values.objects(use + 1); !each.empty() && holders < 4; ++each) ++holders;
  if (program.is(use + 1, Kind::This) && program.is(store + 2, Kind::This)) return holders < 4 ? 0 : 3;
  return holders == 1 ? 2 : holders < 4 ? 4 : 7;
}

Shape shapeOfType(const Node& type) {
  if (type.op == Op::ListType) return Shape::List;
  if (type.op == Op::TextType) return Shape::Text;
  return type.op == Op::NumberType ? Shape::Number : Shape::Unknown;
}

}  // namespace

Sizes::Sizes(const Analysis& analysis)
    : analysis_(analysis),
      code_(analysis.code),
      program_(code_.program),
      totalStepsLeft_(kBaseSteps + kStepsPerNode * program_.nodeCount()) {}

template <typename Ask>
Size Sizes::ask(const CallChain& chain, const Ask& question) {
  uint32_t frames = kNone;
  for (const EdgeId edge : std::views::reverse(chain)) edges_.push(frames, edge);
  stepsLeft_ = kStepsPerQuestion;
  const Size size = question(frames);
  return size.origin == Origin::Nothing ? Size{.shape = size.shape} : size;
}

Size Sizes::of(NodeId node, Measure what, const CallChain& chain) {
  return ask(chain, [&](uint32_t frames) { return measure(node, {what, {}, frames}); });
}

Size Sizes::of(const Call& call, const models::Operands& which, Measure what, const CallChain& chain) {
  return ask(chain, [&](uint32_t frames) { return operands(call, which, {what, {}, frames}); });
}

Size Sizes::turns(NodeId loop, const CallChain& chain) {
  return ask(chain, [&](uint32_t frames) { return turnsOf(loop, {Measure::Items, {}, frames}); });
}

CallChain Sizes::chain(const Size& size, CallChain chain) const {
  for (const EdgeId edge : edges_[size.calls]) chain.push_back(edge);
  return chain;
}

// A longer cycle ends by the step budget.
ptrdiff_t Sizes::timesActive(uint64_t key) const {
  return std::ranges::count(std::span(active_).last(std::min(active_.size(), kLongestCycle)), key);
}

Size Sizes::measure(NodeId node, const Query& query) {
  if (node == kNone) return Size::nothing();
  if (--stepsLeft_ < 0 || --totalStepsLeft_ < 0 || depth_ == kMaxDepth) return {};
  ++depth_;
  const Size size = evaluate(node, query);
  --depth_;
  return size;
}

Size Sizes::evaluate(NodeId node, const Query& query) {
  switch (program_[node].kind) {
    case Kind::Null:
    case Kind::Function:
    case Kind::Class:
      return Size::nothing();
    case Kind::Boolean:
    case Kind::Number:
    case Kind::String:
    case Kind::Regex:
    case Kind::Template:
    case Kind::Unary:
      return query.steps.empty() ? literal(node, query) : Size::nothing();
    case Kind::Variable:
      return variable(node, query);
    case Kind::This:
    case Kind::Exports:
    case Kind::Import:
      return throughObjects(node, query);
    case Kind::Member:
      return member(node, query);
    case Kind::Index: {
      if (query.steps.full()) return {};
      const NodeId key = program_.second(node);
      const bool isFixed = program_.is(key, Kind::Number);
      Size size = measure(
          node + 1, query.then(query.steps.push(isFixed ? Steps::position(program_.number(key)) : Steps::kElement)));
      if (!isFixed) size.selectedAt = node;
      return size;
    }
    case Kind::Call:
    case Kind::New: {
      Size size = call(node, query);
      // As in `db.role.findMany()` and `getAllRoles()`.
      for (NodeId part = node + 1; program_.is(part, Kind::Member) && query.steps.empty(); ++part)
        doubtCatalogue(program_[part].value, size);
      return size;
    }
    case Kind::Object:
      return object(node, query);
    case Kind::Array:
      return list(node, query);
    case Kind::Spread:
      return measure(node + 1, query.then(query.steps.push(Steps::kElement)));
    case Kind::Assign:
      return measure(program_[node].op == Op::None ? program_.second(node) : node + 1, query);
    case Kind::Binary:
      return binary(node, query);
    case Kind::Await: {
      Query awaited = query;
      awaited.awaited = true;
      return measure(program_.child(node, 0), awaited);
    }
    case Kind::Typed:
      return typed(program_.second(node), query, [&](const Query& inner) { return measure(node + 1, inner); });
    case Kind::Block:
      return measure(program_.children(node).last(), query);
    case Kind::If: {
      Size size = measure(program_.second(node), query);
      size.join(measure(program_.child(node, 2), query));
      return size;
    }
    default:
      return {};
  }
}

Size Sizes::literal(NodeId node, const Query& query) {
  const Node& at = program_[node];
  if (at.kind == Kind::String || at.kind == Kind::Regex) {
    const std::string_view text = program_.textOf(node);
    const double value =
        query.measure == Measure::Value ? parseBytes(std::string(text)).value_or(0) : static_cast<double>(text.size());
    return Size::constant(value, Shape::Text, node);
  }
  if (at.kind == Kind::Template) {
    Size size = Size::constant(0, Shape::Text, node);
    for (const NodeId part : program_.children(node))
      size.join(measure(part, query.whole(query.measure == Measure::Value ? Measure::Value : Measure::Bytes)));
    size.shape = Shape::Text;
    return size;
  }
  const bool keepsValue = at.kind == Kind::Unary && (at.op == Op::ToNumber || at.op == Op::Negate);
  if (query.measure == Measure::Value && keepsValue) return measure(node + 1, query);
  const bool isNumber = query.measure == Measure::Value && at.kind == Kind::Number;
  return Size::constant(isNumber ? std::abs(program_.number(node)) : 1, Shape::Number, node);
}

Size Sizes::binary(NodeId node, const Query& query) {
  const Op op = program_[node].op;
  const NodeId rightNode = program_.second(node);
  if (op == Op::And) return measure(rightNode, query);
  const bool isEither = op == Op::Or || op == Op::Nullish;
  if (!isEither && !query.steps.empty()) return Size::nothing();
  if (!isEither && (op > Op::BitXor || (op != Op::Add && query.measure != Measure::Value)))
    return Size::constant(1, Shape::Number, node);
  if (query.measure == Measure::Value && !isEither) {
    if (const std::optional<double> value = code_.values.number(node))
      return Size::constant(*value, Shape::Number, node);
  }
  Size left = measure(node + 1, query);
  const Size right = measure(rightNode, query);
  const bool isFixed = right.origin == Origin::Constant && right.max > 0;
  if (query.measure == Measure::Value && op == Op::Multiply && (isFixed || left.origin == Origin::Constant)) {
    return isFixed ? left.scale(right.max) : Size(right).scale(left.max);
  }
  if (op == Op::Remainder || op == Op::BitAnd) {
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
  return left;
}

Size Sizes::typed(NodeId type, const Query& query, const std::function<Size(const Query&)>& value) {
  const Node& at = program_[type];
  const Shape shape = query.steps.empty() ? shapeOfType(at) : Shape::Unknown;
  if (shape == Shape::Number && query.measure != Measure::Value) return Size::constant(1, Shape::Number, type);
  if (shape != Shape::Unknown && at.value != kNone && query.measure != Measure::Value) {
    const Size capacity = Size::constant(at.value, shape, type);
    // A fixed buffer is short, but what a client put in it is still the client's.
    Size content = shape == Shape::Text ? value(query) : capacity;
    content.cap(capacity, type);
    return content.isClients() ? content : capacity;
  }
  Query inner = query;
  inner.listTyped = shape == Shape::List || (query.listTyped && at.op == Op::None);
  Size size = value(inner);
  if (shape != Shape::Unknown && size.shape != Shape::Keyed) size.shape = shape;
  if (const NodeId limit = analysis_.schemas.boundOfType(type, query.steps); limit != kNone)
    applyLimit(limit, limit, query, size);
  return size;
}

void Sizes::applyLimit(NodeId limit, NodeId at, const Query& query, Size& size) {
  if (size.origin == Origin::Nothing || size.origin == Origin::Constant) return;
  Size bound = measure(limit, query.whole(Measure::Value));
  if (query.measure == Measure::Bytes && size.shape == Shape::List) bound.scale(kBytesPerRecord);
  size.cap(bound, at);
}

void Sizes::applyBounds(NodeId node, Name name, const Query& query, Size& size) {
  if (analysis_.declaredMax && query.steps.empty()) {
    if (const std::optional<double> max = analysis_.declaredMax(name, program_.fileOf(node))) {
      const bool countsRecords = query.measure == Measure::Bytes && size.shape != Shape::Text;
      size = {.origin = Origin::Declared,
              .shape = size.shape,
              .max = *max * (countsRecords ? kBytesPerRecord : 1),
              .source = node};
    }
  }
  if (size.origin <= Origin::Constant) return;

  std::vector<const Guard*> guards;
  analysis_.guards.at(node, query.steps, query.measure, guards);
  for (const Guard* guard : guards) applyLimit(guard->limit, guard->test, query, size);
}

// What another function stored came by that function's callers, which are no path to this use.
Size Sizes::stored(NodeId value, NodeId use, const Query& query) {
  if (program_.contains(program_.functionAt(value).node, use)) return measure(value, query);
  // A literal is cheap to read and may be a constant, which doubt does not touch.
  const bool isLiteral =
      program_[value].kind <= Kind::Regex || program_.is(value, Kind::Array) || program_.is(value, Kind::Object);
  Size size = isLiteral ? measure(value, query) : doubtfully(1, [&] { return measure(value, query); });
  size.calls = size.entry = size.selectedAt = kNone;
  size.blur(isLiteral ? 1 : 0);
  return size;
}

Size Sizes::throughObjects(NodeId node, const Query& query) {
  Size size = Size::nothing();
  bool isKnown = false;
  for (const ObjectId id : code_.values.objects(node)) {
    if (--stepsLeft_ < 0) return {};
    const link::Object& value = code_.values.heap[id];
    isKnown |= value.kind != link::Object::Kind::Foreign;
    if (program_.is(value.site, Kind::Object) || program_.is(value.site, Kind::Array))
      size.join(stored(value.site, node, query));
  }
  return isKnown || program_.is(node, Kind::This) ? size : Size();
}

const Sizes::Field& Sizes::fieldAt(NodeId member) {
  const Name name = program_[member].value;
  const auto [entry, added] = fields_.try_emplace(link::pairKey(code_.values.slots[member + 1], name));
  if (added) entry->second = {dataAt(member), code_.values.stores(member + 1, name, kMaxSources)};
  return entry->second;
}

// What another function assigns is the same for every reader, so it is worked out once.
Size Sizes::assigned(NodeId store, NodeId use, const Query& query) {
  const FunctionId function = program_[store].function;
  bool isOnPath = program_.contains(program_.function(function).node, use);
  for (const EdgeId frame : edges_[query.frames]) isOnPath |= code_.graph[frame].callee == function;
  if (isOnPath) return definition(store, use, query);
  const uint64_t key = link::pairKey(store, static_cast<uint32_t>(query.measure)) ^ query.steps.hash();
  if (const auto found = answers_.find(key); found != answers_.end() && found->second.doubt <= doubt_)
    return found->second.size;
  const int stepsBefore = stepsLeft_;
  const Size size = definition(store, use, {query.measure, query.steps});
  const bool hadFairTry = stepsLeft_ >= 0 || stepsBefore > kStepsPerQuestion / 4;
  if (hadFairTry && size.origin != Origin::Nothing) answers_[key] = {size, doubt_};
  return size;
}

Size Sizes::member(NodeId node, const Query& query) {
  const Name name = program_[node].value;
  if (const NodeId collection = query.steps.empty() ? measured(code_, node) : kNone; collection != kNone) {
    if (query.measure != Measure::Value) return Size::constant(1, Shape::Number, node);
    const Size length = measure(collection, query.whole(Measure::Items));
    // `size` is also a common name for a plain field.
    const bool isField = name == program_.names().size && length.shape != Shape::Keyed;
    if (!isField) return length;
  }
  if (query.steps.full()) return {};
  const Field& field = fieldAt(node);
  const models::Data* model = field.model;
  Size size = model != nullptr ? data(*model, node, query) : measure(node + 1, query.then(query.steps.push(name)));
  const uint64_t key = link::pairKey(node, 0) ^ query.steps.hash();
  if (model == nullptr && timesActive(key) == 0) {
    active_.push_back(key);
    for (const NodeId store : field.stores) {
      if (stepsLeft_ < 0) break;
      if (program_.is(store, Kind::Assign)) {
        size.join(doubtfully(doubtOfStore(code_, store, node), [&] { return assigned(store, node, query); }));
      } else if (program_.is(program_[store].parent, Kind::Class)) {
        size.join(stored(store + 1, node, query));
      }
    }
    active_.pop_back();
  }
  if (query.steps.empty()) doubtCatalogue(name, size);
  applyBounds(node, name, query, size);
  return size;
}

std::vector<NodeId> Sizes::reachingDefinitions(NodeId use) const {
  const std::span<const NodeId> all = program_.definitions(program_[use].value);
  if (all.size() <= 1) return {all.begin(), all.end()};
  std::vector<NodeId> found;
  const auto firstLater = std::ranges::upper_bound(all, use);
  NodeId killer = kNone;
  for (auto at = firstLater; at != all.begin() && killer == kNone && found.size() < kMaxSources;) {
    const NodeId node = *--at;
    if (program_.is(node, Kind::Assign) && program_.contains(node, use)) continue;
    found.push_back(node);
    const bool overwrites = program_.is(node, Kind::Assign) && program_[node].op == Op::None &&
                            program_.is(program_[node].parent, Kind::Block);
    if (overwrites && program_[node].function == program_[use].function &&
        program_.contains(program_[node].parent, use))
      killer = node;
  }
  // The earliest first: the later ones are often made from it, and would use up the steps.
  std::ranges::reverse(found);
  if (killer == kNone && !found.empty() && found[0] != all[0] && found.size() == kMaxSources) found[0] = all[0];
  // Later ones reach it round a loop, or from another function.
  NodeId loop = kNone;
  for (NodeId node = use; !program_.is(node, Kind::Function) && (killer == kNone || node > killer);
       node = program_[node].parent) {
    if (program_.is(node, Kind::Loop) || program_.is(node, Kind::ForEach)) loop = node;
  }
  const auto first =
      firstLater != all.begin() && program_.contains(*(firstLater - 1), use) ? firstLater - 1 : firstLater;
  for (auto at = first; at != all.end() && at - first < static_cast<ptrdiff_t>(kMaxSources); ++at) {
    const bool isElsewhere = program_[*at].function != program_[use].function ||
                             program_.variable(program_[use].value).function != program_[use].function;
    if (isElsewhere || (loop != kNone && program_.contains(loop, *at))) found.push_back(*at);
  }
  return found;
}

Size Sizes::variable(NodeId use, const Query& query) {
  const VariableId id = program_[use].value;
  const link::Variable& declared = program_.variable(id);
  // What the top level holds is the same for every use in a function, so it is worked out once.
  const bool isShared = declared.function != program_[use].function &&
                        (declared.function == kNone || program_.function(declared.function).parent == kNone);
  const std::vector<NodeId> definitions = reachingDefinitions(use);
  const bool isKept =
      isShared && definitions.size() == 1 && program_[definitions[0]].function != program_[use].function;
  const uint64_t key =
      link::pairKey(definitions.empty() ? use : definitions[0], static_cast<uint32_t>(query.measure) + 1) ^
      query.steps.hash();
  Size size = definitions.empty() && declared.function == kNone ? Size() : Size::nothing();
  if (const auto found = isKept ? known_.find(key) : known_.end(); found != known_.end()) {
    size = found->second;
  } else {
    for (const NodeId node : definitions) {
      size.join(stepsLeft_ < 0 ? Size() : definition(node, use, isKept ? Query{query.measure, query.steps} : query));
    }
    if (isKept && stepsLeft_ > 0 && size.origin != Origin::Nothing && (doubt_ == 0 || size.origin == Origin::Constant))
      known_[key] = size;
  }
  if (isField(program_, use) && query.steps.empty() && query.measure == Measure::Value) {
    // A field that nothing assigns is read from bytes that were cast or copied to its struct.
    if (definitions.empty()) size.join(measure(use + 1, query.then(query.steps.push(declared.name))));
    // All objects share the one place, so what one of them is given proves nothing about another.
    if (definitions.size() > 1 && size.isProven() && !size.isClients()) size = {.shape = Shape::Number};
  }
  for (const NodeId writer : code_.graph.writersOf(id)) {
    const Call call(program_, writer);
    if (writer < use || program_[writer].function != program_[use].function)
      size.join(copied(call, {.copies = code_.graph.apiAt(writer)->writes->from}, query));
  }
  if (size.origin == Origin::Rows && query.awaited && query.steps.empty()) applyLaterLimits(use, query, size);
  applyBounds(use, declared.name, query, size);
  return size;
}

Size Sizes::definition(NodeId node, NodeId use, const Query& query) {
  const uint64_t key = link::pairKey(node, static_cast<uint32_t>(query.measure) + 8) ^ query.steps.hash();
  // A parameter comes round again for each call in the question, which is no cycle.
  if (program_.is(node, Kind::Parameter)) return parameter(node, query);
  if (--stepsLeft_ < 0) return {};
  if (timesActive(key) > 0) return Size::nothing();
  active_.push_back(key);
  Size size;
  if (program_.is(node, Kind::ForEach)) {
    const bool overKeys = (program_[node].flags & ir::kKeys) != 0;
    if (!query.steps.full()) size = measure(program_.second(node), query.then(query.steps.push(Steps::kElement)));
    if (overKeys && !size.isClients()) size = {.shape = Shape::Text};
    size.selectedAt = node + 1;
  } else {
    const Op op = program_[node].op;
    const bool replaces = op == Op::None || op == Op::Or || op == Op::Nullish || op == Op::And;
    size = replaces || (op == Op::Add && query.measure != Measure::Value) ? stored(program_.second(node), use, query)
                                                                          : Size::nothing();
    if (query.steps.empty() && (op == Op::None || op == Op::Add)) size.join(accumulated(node, query));
    if (!replaces && op != Op::Add && op != Op::Subtract) size.join(Size());
  }
  active_.pop_back();
  return size;
}

}  // namespace stallcheck::analysis
