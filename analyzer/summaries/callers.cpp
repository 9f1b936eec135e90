// What callers give a function's symbols.
#include <algorithm>
#include <cmath>
#include <ranges>

#include "summaries/interpreter.h"

namespace stallcheck::summaries {
namespace {

// Code that nothing is known to run gives notes at most, which are not worth a search through a whole library.
constexpr size_t kMaxUnknownCallers = 3;
// A heavier bound is widened to what all callers together give.
constexpr uint32_t kMaxWeight = 500;
constexpr int kMaxFlagDepth = 3;
// By the length of the path that is asked about. A helper that everything calls would be asked about every field of
// every record in the program.
constexpr size_t kMaxCallers[] = {5000, 128, 32, 8, 4, 2};

bool isWorstPossible(const Size& size) {
  return size.isClients() && std::isinf(size.max) && !size.isPart && !size.isEscaped && size.mixedAt == kNone;
}

}  // namespace

Bound Interpreter::parameter(NodeId node, const Query& query) {
  const auto value = [&](const Query& inner) {
    Bound bound(
        Symbol{program_[node].function, node, {inner.measure, inner.steps, false, inner.listTyped, inner.table}});
    bound.join(measure(defaultOf(program_, node), inner));
    return bound;
  };
  return program_.is(program_.firstChild(node), Kind::Type) ? typed(program_.firstChild(node), query, value)
                                                            : value(query);
}

Bound Interpreter::widened(const Bound& bound) {
  return bound.weight() > kMaxWeight ? inAnyCaller(bound, kNone) : bound;
}

Bound Interpreter::instantiate(const Bound& bound, EdgeId id) {
  if (bound.isKnown()) return bound;
  const Edge& edge = code_.graph[id];
  Bound result = bound.substitute(edge.callee, [&](const Symbol& symbol) { return passed(edge, symbol); });
  // A helper calls a callback only for whoever passed it.
  for (const EdgeId pin : std::views::reverse(edge.pins)) result = instantiate(result, pin);
  return result;
}

Bound Interpreter::passed(const Edge& edge, const Symbol& symbol) {
  const Query& query = symbol.query;
  if (symbol.parameter == kNone) {
    const NodeId receiver =
        edge.passesArguments && program_.isCall(edge.site) ? Call(program_, edge.site).receiver : kNone;
    return receiver == kNone ? Bound() : measure(receiver, query);
  }
  if (!program_.isCall(edge.site)) return {};
  size_t position = program_.positionOf(symbol.parameter);
  if ((program_[symbol.parameter].flags & ir::kRest) != 0) {
    const NodeId argument = code_.graph.argument(edge, position);
    if (program_.is(argument, Kind::Spread)) return measure(Unary(program_, argument).operand, query);
    return query.steps.empty() ? Size::constant(1, Shape::List, edge.site)
                               : measure(argument, query.then(query.steps.pop()));
  }
  const Call call(program_, edge.site);
  if (edge.passesArguments) return call.spreads ? Bound() : measure(code_.graph.argument(edge, position), query);
  if (edge.model == nullptr) return {};
  if (edge.model->chains) return passedDownChain(edge, position, query);
  position -= call.firstParameter(program_, *edge.model, edge.callee);
  if (position >= edge.model->params.size() || edge.model->params[position].empty()) return {};
  Query inner = query;
  inner.awaited |= edge.when == When::Microtask;
  Bound bound = operands(call, edge.model->params[position], inner);
  if (edge.when != When::Each || edge.model->params[position][0].steps.empty()) return bound;
  return bound.map([item = symbol.parameter](Size& size) { size.selectedAt = item; });
}

// In a waterfall, a step gets what the one before passed to `done(error, …)`, and the last callback gets the error too.
Bound Interpreter::passedDownChain(const Edge& edge, size_t position, const Query& query) {
  const NodeId steps = code_.values.resolve(Call(program_, edge.site).arguments.at(0));
  if (!program_.is(steps, Kind::Array)) return {};
  NodeId earlier = kNone;
  bool isStep = false;
  for (const NodeId step : program_.children(steps)) {
    if (isStep |= std::ranges::count(code_.values.functions(step), edge.callee) > 0; isStep) break;
    earlier = step;
  }
  Bound bound;
  for (const FunctionId function : code_.values.functions(earlier)) {
    const link::Function& step = program_.function(function);
    NodeId done = kNone;
    for (NodeId node = program_.firstChild(step.node); program_.is(node, Kind::Parameter); node = program_[node].after)
      done = node;
    Bound given = Size::nothing();
    for (NodeId node = step.body; done != kNone && node < program_[step.body].after; ++node) {
      if (program_.is(node, Kind::Call) && program_.parameterRead(CallSite(program_, node).callee) == done)
        given.join(measure(Call(program_, node).arguments.at(position + (isStep ? 1 : 0)), query));
    }
    if (!given.isKnown() || given.size().origin != Origin::Nothing) bound = given;
  }
  return bound;
}

const std::vector<EdgeId>& Interpreter::callersOf(FunctionId function) {
  const auto [entry, added] = callers_.try_emplace(function);
  std::vector<EdgeId>& callers = entry->second;
  if (!added) return callers;
  const Contexts& contexts = analysis_.contexts;
  const bool serves = contexts.serves(program_.function(function).body);
  for (const EdgeId id : code_.graph.into(function)) {
    const Edge& edge = code_.graph[id];
    // A constructor or a factory that ran at start-up still gave what is now in use.
    if (serves ? contexts.serves(id) : contexts.roleOf(edge.origin) != Role::Test) callers.push_back(id);
  }
  if (callers.size() > kMaxUnknownCallers && contexts.phaseOf(program_.function(function).body) >= Phase::Unknown)
    callers.clear();
  std::ranges::stable_sort(callers, {}, [&](EdgeId id) { return contexts.distance(code_.graph[id]); });
  return callers;
}

Size Interpreter::input(const Symbol& symbol) {
  const NodeId subject = symbol.parameter != kNone ? symbol.parameter : program_.function(symbol.function).node;
  const auto overCallers = [&]() -> Bound {
    const std::vector<EdgeId>& callers = callersOf(symbol.function);
    if (callers.size() > kMaxCallers[symbol.query.steps.size()]) return Size{.lostAt = subject, .isCut = true};
    Size size = Size::nothing();
    if (const auto received = code_.linked.receives.find(subject); received != code_.linked.receives.end()) {
      size = inAnyCaller(ofLibraryValue(received->second, subject, symbol.query), kNone);
    } else if (callers.empty() || !analysis_.contexts.entriesOf(symbol.function).empty()) {
      size = {};
    }
    for (const EdgeId id : callers) {
      if (isWorstPossible(size)) break;
      Size one = inAnyCaller(instantiate(Bound(symbol), id), code_.graph[id].origin);
      edges_.push(one.calls, id);
      size.join(one);
    }
    if (size.origin == Origin::Unknown && size.lostAt == kNone) size.lostAt = subject;
    return size;
  };
  return memo_.ask(Memo::Topic::Input, subject, symbol.query, overCallers).size();
}

Size Interpreter::inAnyCaller(const Bound& bound, NodeId at, int depth) {
  if (bound.isKnown()) return bound.size();
  for (FunctionId function = at == kNone || depth == kMaxFlagDepth ? kNone : program_[at].function; function != kNone;
       function = program_.function(function).parent) {
    const auto misses = [&](EdgeId edge) { return analysis_.flags.ruleOut(edge, at); };
    if (!analysis_.flags.decide(function, at) || std::ranges::none_of(callersOf(function), misses)) continue;
    Size size = Size::nothing();
    for (const EdgeId id : callersOf(function)) {
      if (!allowance_.takeStep()) return Size{.isCut = true};
      if (misses(id)) continue;
      Size one = inAnyCaller(instantiate(bound, id), code_.graph[id].origin, depth + 1);
      edges_.push(one.calls, id);
      size.join(one);
    }
    return size;
  }
  return bound.sizeFor([&](const Symbol& symbol, bool& isFinal) {
    const Size size = input(symbol);
    isFinal &= memo_.isLastSettled();
    return size;
  });
}

}  // namespace stallcheck::summaries
