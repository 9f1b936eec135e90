#include <algorithm>
#include <cmath>

#include "analysis/sizes.h"

namespace stallcheck::analysis {
namespace {

constexpr int kStepsPerCaller = 300;
// A generic helper that passes parts of its argument to itself would be asked about every path of fields.
constexpr int kMaxPathsPerParameter = 40;
constexpr size_t kMaxTargets = 8;
// Code that nothing is known to run gives notes at most, which are not worth a search through a whole library.
constexpr size_t kMaxUnknownCallers = 3;

// The `length` of `slice(start, start + length)` or `slice(page * length, (page + 1) * length)`; else `end`.
NodeId pageLength(const Code& code, NodeId start, NodeId end) {
  const Program& program = code.program;
  const NodeId last = code.values.resolve(end);
  if (!program.is(last, Kind::Binary) || start == end) return end;
  if (program[last].op == Op::Add && program.samePlace(last + 1, start)) return program.second(last);
  const NodeId first = code.values.resolve(start);
  const bool arePages =
      program[last].op == Op::Multiply && program.is(first, Kind::Binary) && program[first].op == Op::Multiply;
  return arePages ? program.second(last) : end;
}

// Whether a pattern is a class that leaves only harmless characters, such as `[^a-z0-9]` or `\W`.
bool removesSyntax(std::string_view pattern) {
  if (pattern.starts_with("\\W") || pattern.starts_with("\\D")) return true;
  const bool namesRepeats = pattern.find('*') < pattern.rfind(']') && pattern.find('+') < pattern.rfind(']');
  return pattern.starts_with('[') && pattern.starts_with("[^") != namesRepeats;
}

}  // namespace

Size Sizes::parameter(NodeId node, const Query& query) {
  const auto value = [&](const Query& inner) {
    Size size = Size::nothing();
    link::Lists::Range frame = edges_[inner.frames];
    while (!frame.empty() && code_.graph[*frame].callee != program_[node].function) ++frame;
    if (frame.empty()) {
      size = fromCallers(node, inner);
    } else {
      const Edge& edge = code_.graph[*frame];
      Query outer = inner;
      outer.frames = (++frame).at;
      outer.awaited = false;
      size = passed(edge, node, outer);
    }
    const NodeId fallback = program_.children(node).last();
    if (fallback != kNone && !program_.is(fallback, Kind::Type)) size.join(measure(fallback, inner));
    return size;
  };
  return program_.is(program_.child(node, 0), Kind::Type) ? typed(node + 1, query, value) : value(query);
}

const std::vector<EdgeId>& Sizes::callersOf(FunctionId function) {
  const auto [entry, added] = callers_.try_emplace(function);
  std::vector<EdgeId>& callers = entry->second;
  if (!added) return callers;
  const Contexts& contexts = analysis_.contexts;
  const bool serves = contexts.serves(program_.function(function).body);
  for (const EdgeId id : code_.graph.into(function)) {
    const Edge& edge = code_.graph[id];
    // A constructor or a factory that ran at start-up still gave what is now in use.
    if (serves ? contexts.serves(edge) : contexts.roleOf(edge.origin) != Role::Test) callers.push_back(id);
  }
  if (callers.size() > kMaxUnknownCallers && contexts.phaseOf(program_.function(function).body) >= Phase::Unknown)
    callers.clear();
  std::ranges::stable_sort(callers, {}, [&](EdgeId id) { return contexts.distance(code_.graph[id]); });
  return callers;
}

Size Sizes::fromCallers(NodeId node, const Query& query) {
  const uint32_t flags = static_cast<uint32_t>(query.measure) + (query.listTyped ? 16 : 32);
  const uint64_t key = link::pairKey(node, flags) ^ query.steps.hash();
  if (const auto found = answers_.find(key); found != answers_.end() && found->second.doubt <= doubt_)
    return found->second.size;
  if (!query.steps.empty() && !query.steps.pop().empty() && ++pathsAsked_[node] > kMaxPathsPerParameter) return {};
  answers_[key] = {Size::nothing(), 0};

  const FunctionId function = program_[node].function;
  Query fresh = query;
  fresh.frames = kNone;
  fresh.awaited = false;
  Size size = Size::nothing();
  const auto received = code_.linked.receives.find(node);
  const bool isReceived = received != code_.linked.receives.end();
  const int stepsBefore = stepsLeft_;
  stepsLeft_ = kStepsPerCaller;
  if (isReceived) size = ofLibraryValue(received->second, node, fresh);

  const Contexts& contexts = analysis_.contexts;
  const std::vector<EdgeId>& callers = callersOf(function);
  const bool isCalledByLibrary = callers.empty() || !contexts.entriesOf(function).empty();
  if (!isReceived && isCalledByLibrary) size.join(Size());
  for (const EdgeId id : callers) {
    if (size.isClients() && std::isinf(size.max) && !size.isPart && !size.isEscaped) break;
    const Edge& edge = code_.graph[id];
    Query outer = fresh;
    for (const EdgeId pin : edge.pins) edges_.push(outer.frames, pin);
    stepsLeft_ = kStepsPerCaller;
    Size fromCaller =
        doubtfully(callers.size() > 1 && edge.passesArguments ? 1 : 0, [&] { return passed(edge, node, outer); });
    edges_.push(fromCaller.calls, id);
    size.join(fromCaller);
  }
  stepsLeft_ = stepsBefore;
  answers_[key] = {size, doubt_};
  return size;
}

Size Sizes::passed(const Edge& edge, NodeId parameter, const Query& query) {
  size_t position = program_.positionOf(parameter);
  if ((program_[parameter].flags & ir::kRest) != 0) {
    const NodeId argument = code_.graph.argument(edge, position);
    if (program_.is(argument, Kind::Spread)) return measure(argument + 1, query);
    return query.steps.empty() ? Size::constant(1, Shape::List, edge.site)
                               : measure(argument, query.then(query.steps.pop()));
  }
  if (edge.passesArguments)
    return Call(program_, edge.site).spreads ? Size() : measure(code_.graph.argument(edge, position), query);
  if (edge.model == nullptr) return {};
  position -= Call(program_, edge.site).boundCount(program_, edge.model->function);
  if (position >= edge.model->params.size() || edge.model->params[position].empty()) return {};
  Query inner = query;
  inner.awaited |= edge.when == When::Microtask;
  Size size = operands(Call(program_, edge.site), edge.model->params[position], inner);
  if (edge.when == When::Each && !edge.model->params[position][0].steps.empty()) size.selectedAt = parameter;
  return size;
}

Size Sizes::returned(FunctionId function, const Query& query) {
  const link::Function& callee = program_.function(function);
  const uint64_t key = link::pairKey(callee.node, static_cast<uint32_t>(query.measure) + 8) ^ query.steps.hash();
  // Twice, so that a helper may be applied to its own result.
  if (timesActive(key) == 2) return Size::nothing();
  active_.push_back(key);
  const auto value = [&](Query inner) {
    inner.awaited |= (callee.flags & ir::kAsync) != 0;
    if ((callee.flags & ir::kGenerator) != 0) return yielded(function, inner);
    Size size = Size::nothing();
    for (const NodeId result : program_.returns(function)) size.join(measure(result, inner));
    return size;
  };
  NodeId type = callee.node + 1;
  while (program_.is(type, Kind::Parameter)) type = program_[type].after;
  const Size size = program_.is(type, Kind::Type) ? typed(type, query, value) : value(query);
  active_.pop_back();
  return size;
}

Size Sizes::yielded(FunctionId generator, const Query& query) {
  const link::Function& function = program_.function(generator);
  if (!query.steps.empty() || query.measure != Measure::Items || (function.flags & ir::kAsync) != 0) return {};
  Size size = Size::nothing();
  program_.eachOwn(function.body, [&](NodeId node) {
    if (program_.is(node, Kind::Yield)) size.join(repetitions(node, function.body, query));
  });
  return size;
}

Size Sizes::call(NodeId node, const Query& query) {
  const Call call(program_, node);
  if (const models::Api* api = code_.graph.apiAt(node)) return modelled(call, *api, query);
  if (program_.is(node, Kind::New)) return query.steps.empty() ? Size() : Size::nothing();

  const auto isKnownCall = [&](EdgeId pin) {
    for (const EdgeId frame : edges_[query.frames]) {
      if (frame == pin) return true;
    }
    return false;
  };
  Size size = Size::nothing();
  size_t targets = 0;
  for (const EdgeId id : code_.graph.at(node)) {
    const Edge& edge = code_.graph[id];
    if (!edge.passesArguments || (!edge.pins.empty() && !isKnownCall(edge.pins.back()))) continue;
    if (++targets > kMaxTargets) return {};
    Query inner = query;
    edges_.push(inner.frames, id);
    Size result = returned(edge.callee, inner);
    // A choice made inside the callee is made anew by each call.
    const bool isCallers = result.selectedAt != kNone &&
                           program_.contains(program_.functionAt(node).node, result.selectedAt) &&
                           !program_.contains(program_.function(edge.callee).node, result.selectedAt);
    if (result.selectedAt != kNone && !isCallers) result.selectedAt = node;
    size.join(result);
  }
  size.blur(targets > 1 ? 1 : 0);
  if (targets > 0) return size;
  // A transaction or a tracing span gives what its callback gives.
  const NodeId last = call.arguments.last();
  const bool wraps =
      program_.is(last, Kind::Function) && (program_.function(program_[last].value).flags & ir::kAsync) != 0;
  return wraps ? returned(program_[last].value, query) : presumed(node, query);
}

Size Sizes::operand(const Call& call, const models::Operand& operand, const Query& query) {
  using Access = models::Access::Kind;
  if (operand.base == models::Operand::Base::Type) {
    const bool isData = code_.values.library.data(operand.index) != nullptr;
    return isData ? ofLibraryValue(operand.index, call.node, query) : Size::nothing();
  }
  const bool calls = !operand.steps.empty() && operand.steps[0].kind == Access::Call;
  Query inner = query;
  for (size_t index = operand.steps.size(); index > (calls ? 1 : 0); --index) {
    const models::Access& step = operand.steps[index - 1];
    if (inner.steps.full()) return {};
    inner.steps = inner.steps.push(step.kind == Access::Field      ? program_.find(step.field)
                                   : step.kind == Access::Position ? Steps::position(step.position)
                                                                   : Steps::kElement);
  }
  Size size = Size::nothing();
  if (!calls) {
    for (const NodeId base : call.bases(operand)) size.join(measure(base, inner));
    return size;
  }
  const std::vector<FunctionId> functions = code_.values.functions(call.base(operand));
  if (functions.empty() || functions.size() > kMaxTargets) return {};
  for (const EdgeId id : code_.graph.at(call.node)) {
    if (!std::ranges::binary_search(functions, code_.graph[id].callee)) continue;
    Query within = inner;
    edges_.push(within.frames, id);
    size.join(returned(code_.graph[id].callee, within));
  }
  return size;
}

Size Sizes::operands(const Call& call, const models::Operands& which, const Query& query) {
  Size size = Size::nothing();
  for (const models::Operand& each : which) size.join(operand(call, each, query));
  return size;
}

Size Sizes::modelled(const Call& call, const models::Api& api, const Query& query) {
  if (api.trait == Trait::Promises) {
    const std::vector<NodeId> values = resolvedValues(program_, call);
    Size size = values.empty() ? Size() : Size::nothing();
    for (const NodeId value : values) size.join(measure(value, query));
    return size;
  }
  if (api.schema && !api.schema->at.empty()) {
    // As in `safeParse(input).data`.
    if (query.steps.empty() || query.steps.top() != program_.find(api.schema->at)) return {};
    const Query within = query.then(query.steps.pop());
    Size size = operands(call, api.returns, within);
    applyMax(call, api, within, size);
    return size;
  }
  const uint64_t key = link::pairKey(call.node, static_cast<uint32_t>(query.measure) + 8) ^ query.steps.hash();
  const bool feedsItself = !api.calls.empty() && !api.returns.empty();  // as `reduce` does
  if (feedsItself && timesActive(key) > 0) return Size::nothing();
  if (feedsItself) active_.push_back(key);
  Size size = api.data || api.makes || !api.returns.empty() ? Size::nothing() : Size();
  if (api.data) size = data(*api.data, call.node, query);
  if (api.makes) size.join(made(call, api, query));
  size.join(operands(call, api.returns, query));
  if (feedsItself) active_.pop_back();

  // A lookup by key gives another part on each call, as an index does.
  const auto takesElement = [](const models::Operand& each) {
    return !each.steps.empty() && each.steps[0].kind == models::Access::Kind::Element;
  };
  if (std::ranges::any_of(api.returns, takesElement) || (api.makes && api.makes->selects)) size.selectedAt = call.node;
  // An unmodelled store's `get` or `find` looks like a collection's.
  if (size.origin == Origin::Unknown && size.bound == kNone && api.library == "javascript" &&
      std::ranges::any_of(api.returns, takesElement) && query.listTyped && !program_.is(call.receiver, Kind::Global)) {
    size.join(presumed(call.node, query));
  }
  applyMax(call, api, query, size);
  if (api.trait == Trait::Escapes) size.isEscaped = true;
  if (api.trait == Trait::Replaces) size.isEscaped = escapesPatternSyntax(call, size.isEscaped);
  return size;
}

void Sizes::applyMax(const Call& call, const models::Api& api, const Query& query, Size& size) {
  if (api.schema && !api.schema->checks.empty()) {
    const NodeId limit = analysis_.schemas.bound(code_.values.expression(call, api.schema->checks), query.steps);
    if (limit != kNone) applyLimit(limit, limit, query, size);
  }
  const bool isTheData = query.steps.empty() || ((api.data || !api.returns.empty()) && !query.steps.hasElement());
  if (!isTheData || size.origin == Origin::Nothing) return;
  const double perItem = query.measure == Measure::Bytes && size.shape == Shape::List ? kBytesPerRecord : 1;
  if (api.fixedMax) size.cap(Size::constant(*api.fixedMax * perItem, Shape::Number, call.node), call.node);
  for (const models::Operand& each : api.max) {
    NodeId limit = code_.values.expression(call, each);
    if (limit == kNone && !each.steps.empty()) {
      // Options that are built elsewhere may hold the limit.
      Size hidden = operand(call, each, query.whole(Measure::Value));
      if (hidden.origin != Origin::Nothing) size.cap(hidden.scale(perItem), call.node);
    }
    if (limit == kNone) continue;
    limit = pageLength(code_, call.arguments.at(0), limit);
    const bool countsFromEnd = program_[limit].op == Op::Negate && limit != call.arguments.at(0);
    if (countsFromEnd) continue;
    Size bound = measure(limit, query.whole(Measure::Value));
    size.cap(bound.scale(perItem), call.node);
  }
}

bool Sizes::escapesPatternSyntax(const Call& call, bool wasEscaped) const {
  const std::optional<std::string> replacement = code_.values.text(call.arguments.at(1));
  if (!replacement) return true;  // a function that builds the replacement is usually an escape
  if (replacement->starts_with("\\$") || replacement->starts_with("\\\\$")) return true;
  if (replacement->find_first_of("*+") != std::string::npos && !replacement->starts_with('\\')) return false;
  const NodeId pattern = code_.values.resolve(call.arguments.at(0));
  return wasEscaped || (program_.is(pattern, Kind::Regex) && removesSyntax(program_.textOf(pattern)));
}

// A copy or a parse of other data. What is parsed from text has no parts of its own to follow.
Size Sizes::copied(const Call& call, const models::Makes& makes, const Query& query) {
  const Size bytes = operands(call, makes.copies, query.whole(Measure::Bytes));
  if (bytes.shape != Shape::Text)
    return query.steps.empty() && query.measure == Measure::Bytes ? bytes : operands(call, makes.copies, query);
  return fromBytes(bytes, Shape::Unknown, query);
}

Size Sizes::madeCount(const Call& call, const models::Makes& makes, const Query& query) {
  if (makes.type == Shape::Number) {
    if (query.measure != Measure::Value) return Size::constant(1, Shape::Number, call.node);
    if (!makes.measures.empty()) return operands(call, makes.measures, query.whole(Measure::Items));
    if (!makes.smallest) return makes.count.empty() ? Size() : operands(call, makes.count, query);
    Size least = measure(call.arguments.at(0), query);
    for (const NodeId argument : call.arguments.from(1)) {
      Size other = measure(argument, query);
      if (other.isProven() && !least.isProven()) std::swap(least, other);
      least.cap(other, call.node);
    }
    return least;
  }
  if (!makes.length.empty()) {
    Size size = operands(call, makes.length, query.whole(Measure::Value));
    return size.scale(query.measure == Measure::Bytes && makes.type == Shape::List ? kBytesPerClientItem : 1);
  }
  if (makes.count.empty()) return {};
  Size size =
      operands(call, makes.count,
               makes.type == Shape::Text && query.measure == Measure::Items ? query.whole(Measure::Bytes) : query);
  if (size.origin == Origin::Nothing)
    return call.arguments.empty() && makes.type != Shape::Text ? Size::constant(0, makes.type, call.node) : size;
  if (size.shape == Shape::Text && makes.type == Shape::List && query.measure == Measure::Items)
    size.scale(1 / kBytesPerClientItem);
  return size;
}

Size Sizes::made(const Call& call, const models::Api& api, const Query& query) {
  const models::Makes& makes = *api.makes;
  if (!makes.copies.empty()) {
    Size size = copied(call, makes, query);
    if (query.steps.empty()) size.join(added(call.node, query));
    return size;
  }
  if (query.steps.empty()) {
    Size size = madeCount(call, makes, query);
    if (makes.type != Shape::Unknown) size.shape = makes.type;
    if (makes.type != Shape::Text && makes.type != Shape::Number) size.join(added(call.node, query));
    return size;
  }
  if (Steps::isField(query.steps.top()) && makes.type != Shape::Object) return Size::nothing();
  Steps rest = query.steps.pop();
  if (makes.pairs && !rest.empty() && rest.top() == Steps::position(0)) return {};
  if (makes.pairs && !rest.empty() && rest.top() == Steps::position(1)) rest = rest.pop();
  Size size = makes.items.empty() && !call.arguments.empty() ? Size() : operands(call, makes.items, query.then(rest));
  size.join(added(call.node, query.then(rest.push(Steps::kElement))));
  size.isPart |= size.isClients() || size.shape == Shape::Text;
  return size;
}

}  // namespace stallcheck::analysis
