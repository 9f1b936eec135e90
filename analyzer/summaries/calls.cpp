// Calls of the project's own functions, and the summaries of their results.
#include <algorithm>

#include "analysis/query_text.h"
#include "ir/signature.h"
#include "summaries/interpreter.h"

namespace stallcheck::summaries {
namespace {

constexpr size_t kMaxTargets = 32;
constexpr size_t kMaxResultPath = 2;
// A call with more targets is seldom to all of them, unless they are one method of several classes.
constexpr size_t kFewTargets = 3;

// The function literal whose result the callee gives back, as `<T>(work: () => T): T` says; or kNone.
NodeId resultGiver(const Code& code, const Edge& edge) {
  const Program& program = code.program;
  for (const NodeId parameter : program.children(program.function(edge.callee).node)) {
    if (!program.is(parameter, Kind::Parameter) || (program[parameter].flags & ir::kGivesResult) == 0) continue;
    const NodeId given = code.graph.argument(edge, program.positionOf(parameter));
    if (program.is(given, Kind::Function)) return given;
  }
  return kNone;
}

}  // namespace

Bound Interpreter::returned(FunctionId function, const Query& query) {
  const link::Function& callee = program_.function(function);
  const auto value = [&](Query inner) {
    inner.awaited |= (callee.flags & ir::kAsync) != 0;
    if ((callee.flags & ir::kGenerator) != 0) return yielded(function, inner);
    Bound bound = Size::nothing();
    for (const NodeId result : program_.returns(function)) bound.join(measure(result, inner));
    return bound;
  };
  NodeId type = program_.firstChild(callee.node);
  while (program_.is(type, Kind::Parameter)) type = program_[type].after;
  return memo_.ask(Memo::Topic::Result, callee.node, query,
                   [&] { return program_.is(type, Kind::Type) ? typed(type, query, value) : value(query); });
}

Bound Interpreter::yielded(FunctionId generator, const Query& query) {
  const link::Function& function = program_.function(generator);
  if (!query.steps.empty() || query.measure != Measure::Items || (function.flags & ir::kAsync) != 0) return {};
  Bound bound = Size::nothing();
  program_.eachOwn(function.body, [&](NodeId node) {
    if (program_.is(node, Kind::Yield)) bound.join(repetitions(node, function.body));
  });
  return bound;
}

// What a constructor, and those of its bases, leave in the field that the query starts with; or in any, for its bytes.
Bound Interpreter::constructed(FunctionId constructor, const Query& query) {
  return memo_.ask(Memo::Topic::Constructed, program_.function(constructor).node, query, [&] {
    Bound bound = Size::nothing();
    program_.eachOwn(program_.function(constructor).body, [&](NodeId node) {
      if (program_.is(node, Kind::Assign) && program_.is(Assign(program_, node).target, Kind::Member) &&
          program_.is(Assign(program_, node).object, Kind::This)) {
        if (query.steps.empty() || program_[Assign(program_, node).target].name() == query.steps.top())
          bound.join(definition(node, query.steps.empty() ? query : query.then(query.steps.pop())));
      } else if (program_.is(node, Kind::Call) && program_.is(CallSite(program_, node).callee, Kind::Super)) {
        for (const EdgeId edge : code_.graph.at(node)) {
          if (code_.graph[edge].passesArguments)
            bound.join(instantiate(constructed(code_.graph[edge].callee, query), edge));
        }
      }
    });
    return bound;
  });
}

// What calling a function value gives. The function's own symbols stay, since its arguments are not known here.
Bound Interpreter::resultOfValue(NodeId node, const Query& query) {
  node = program_.unwrap(node);
  if (const NodeId parameter = program_.parameterRead(node); parameter != kNone)
    return Bound(Symbol{program_[parameter].function, parameter, query});
  if (program_.is(node, Kind::Array) || program_.is(node, Kind::Object)) return Size::nothing();
  const std::vector<FunctionId> functions = code_.values.functions(node);
  if (functions.empty() || functions.size() > kMaxTargets) return {};
  Bound bound = Size::nothing();
  for (const FunctionId function : functions) bound.join(returned(function, query.then(query.steps.pop())));
  return bound;
}

Bound Interpreter::call(NodeId node, const Query& query) {
  const Call call(program_, node);
  const std::span<const EdgeId> edges = code_.graph.at(node);
  const auto isDirect = [&](EdgeId edge) { return code_.graph[edge].passesArguments; };
  const size_t targets = std::ranges::count_if(edges, isDirect);
  if (query.measure == Measure::Selection && query.steps.empty() && targets == 0)
    return selectionOfCondition(node, query.table);
  const std::optional<Bound> related = targets == 0 && query.awaited ? relatedRows(node, query) : std::nullopt;
  if (related) return *related;
  if (const models::Api* api = code_.graph.apiAt(node)) return modelled(call, *api, query);

  const bool constructs = program_.is(node, Kind::New);
  if (constructs &&
      (query.steps.empty() ? query.measure != Measure::Bytes || targets == 0 : !Steps::isField(query.steps.top())))
    return query.steps.empty() ? Size() : Size::nothing();
  // What a callback gives depends on who passed it.
  if (!constructs && program_.parameterRead(program_.unwrap(call.callee)) != kNone && !query.steps.full())
    return measure(call.callee, query.then(query.steps.push(Steps::kResult)));
  for (const EdgeId id : targets == 1 && !constructs && !query.steps.full() ? edges : std::span<const EdgeId>()) {
    if (const NodeId work = resultGiver(code_, code_.graph[id]); work != kNone)
      return measure(work, query.then(query.steps.push(Steps::kResult)));
  }
  if (targets == 0) return constructs ? Bound() : unmodelled(call, query);
  if (targets > kMaxTargets || query.steps.size() > kMaxResultPath + (targets <= kFewTargets ? 1 : 0))
    return Size{.isCut = true};

  Bound bound = Size::nothing();
  for (const EdgeId id : edges) {
    if (!isDirect(id)) continue;
    const FunctionId callee = code_.graph[id].callee;
    const Bound result = instantiate(constructs ? constructed(callee, query) : returned(callee, query), id);
    // A choice made inside the callee is made anew by each call.
    bound.join(result.map([&program = program_, body = program_.function(callee).node, node](Size& size) {
      if (size.selectedAt != kNone && program.contains(body, size.selectedAt)) size.selectedAt = node;
    }));
  }
  if (constructs && query.steps.empty()) return bound.shaped(Shape::Object);
  const bool isOneMethod = program_.is(call.callee, Kind::Member) && std::ranges::all_of(edges, [&](EdgeId id) {
                             const Edge& edge = code_.graph[id];
                             return !edge.passesArguments || (!edge.guessed && program_.function(edge.callee).name ==
                                                                                   program_[call.callee].name());
                           });
  return targets > kFewTargets && !isOneMethod ? bound.map([node](Size& size) { size.mix(node); }) : bound;
}

// A transaction, a tracing span or a retry gives what its callback gives.
NodeId Interpreter::wrappedFunction(const Call& call) const {
  const NodeId last = call.arguments.last();
  if (program_.is(last, Kind::Function) && (program_.function(program_[last].defined()).flags & ir::kAsync) != 0)
    return last;
  if (!hasWord(program_.lastName(call.node), "wrapper-words")) return kNone;
  for (const NodeId argument : call.arguments) {
    if (!code_.values.functions(argument).empty()) return argument;
  }
  return kNone;
}

Bound Interpreter::unmodelled(const Call& call, const Query& query) {
  if (const NodeId function = wrappedFunction(call); function != kNone && !query.steps.full())
    return measure(function, query.then(query.steps.push(Steps::kResult)));
  if (const std::optional<Bound> answer = presumedAnswer(call, query)) return *answer;
  if (query.awaited || !query.listTyped || !query.steps.empty() || query.measure == Measure::Value)
    return presumed(call, query);
  // A function that is given a list and is declared to give one is taken to keep its length.
  Bound bound;
  for (const NodeId argument : call.arguments) {
    bound = bound.with(measure(argument, {query.measure}), [](Size& size, const Size& given) {
      if (given.shape == Shape::List && given.origin >= Origin::Presumed) size.join(given);
    });
  }
  return bound;
}

}  // namespace stallcheck::summaries
