#include <cmath>

#include "analysis/repeats.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

struct Recursion {
  NodeId site;
  NodeId parameter;  // that it counts down, or up
  double stride;
};

// `f(n - 1)`, or `f(index + 1)`. Halving is left out, since it gives a polynomial.
std::optional<Recursion> countingCall(const Check& check, const Edge& edge) {
  const Program& program = check.program;
  for (size_t position = 0; program.parameter(edge.callee, position) != kNone; ++position) {
    const NodeId argument = check.values.resolve(check.graph.argument(edge, position));
    const NodeId parameter = program.parameter(edge.callee, position);
    const models::Api* api = check.graph.apiAt(argument);
    const bool dropsHead = api != nullptr && api->makes &&
                           program.parameterRead(Call(program, argument).receiver) == parameter &&
                           check.values.number(CallSite(program, argument).argument(0)) == 1.0;
    if (dropsHead) return Recursion{edge.site, parameter, 1};
    if (!program.is(argument, Kind::Binary) ||
        (program[argument].op != Op::Subtract && program[argument].op != Op::Add))
      continue;
    if (program.parameterRead(program.unwrap(Binary(program, argument).left)) != parameter) continue;
    const std::optional<double> stride = check.values.number(Binary(program, argument).right);
    if (stride.value_or(1) > 0 && (stride || program[argument].op == Op::Subtract))
      return Recursion{edge.site, parameter, stride.value_or(1)};
  }
  return std::nullopt;
}

bool bothRun(const Check& check, NodeId first, NodeId second) {
  const Program& program = check.program;
  NodeId node = first;
  for (; !program.contains(program[node].parent, second); node = program[node].parent) {
    if (program.is(program[node].parent, Kind::Return) || exitOf(check.code, program[node].parent) != kNone)
      return false;
  }
  const NodeId common = program[node].parent;
  return !(program.is(common, Kind::If) && node != If(program, common).condition) && !program.is(common, Kind::Switch);
}

// A test that returns what a table holds, in a function that also fills a table.
bool remembers(const Check& check, FunctionId function) {
  const Program& program = check.program;
  // `const ways = memoize((n) => …)` calls itself through the wrapper.
  if (program.isCall(program[program.function(function).node].parent)) return true;
  return program.anyOwn(program.function(function).body, [&](NodeId node) {
    const models::Api* api = check.graph.apiAt(node);
    return (api != nullptr && api->adds && !api->adds->key.empty()) ||
           (program.is(node, Kind::Assign) && program.is(Assign(program, node).target, Kind::Index));
  });
}

// The x for which the x^-stride of all calls add up to 1: 1.62 for Fibonacci.
double baseOf(const std::vector<Recursion>& calls) {
  double low = 1;
  double high = static_cast<double>(calls.size()) + 1;
  for (int round = 0; round < 30; ++round) {
    const double middle = (low + high) / 2;
    double sum = 0;
    for (const Recursion& call : calls) sum += std::pow(middle, -call.stride);
    (sum > 1 ? low : high) = middle;
  }
  return high;
}

// How deep it goes: the argument that it counts down, or the length that it counts up to.
Size depthOf(Check& check, const Recursion& call, const Edge& caller, EdgeId id) {
  const Program& program = check.program;
  Size depth = check.sizes.of(check.graph.argument(caller, program.positionOf(call.parameter)), Measure::Value);
  program.eachOwn(program.functionAt(call.site).body, [&](NodeId node) {
    if (!isComparison(program[node])) return;
    if (program.parameterRead(program.unwrap(Binary(program, node).left)) == call.parameter)
      depth.join(check.sizes.of(Binary(program, node).right, Measure::Value, {id}));
    if (program.parameterRead(measured(check.code, Binary(program, node).left)) == call.parameter)
      depth = check.sizes.of(Binary(program, node).left, Measure::Value, {id});
  });
  return depth;
}

// `for (const item of list) f(list.filter(…))` tries every order of the list.
void examineOrders(Check& check, const Edge& edge) {
  const Program& program = check.program;
  const NodeId list = program.parameter(edge.callee, 0);
  const NodeId rest = check.values.resolve(check.graph.argument(edge, 0));
  const auto isList = [&](NodeId node) { return program.parameterRead(node) == list; };
  const models::Api* api = check.graph.apiAt(rest);
  const bool isRest = program.is(rest, Kind::Array) || (api != nullptr && api->makes);
  if (list == kNone || !isRest || !check.matters(edge.site) || remembers(check, edge.callee)) return;
  const auto shortensList = [&](NodeId node) {
    const models::Api* maker = check.graph.apiAt(node);
    return maker != nullptr && maker->makes && maker->makes->selects && isList(Call(program, node).receiver);
  };
  const std::vector<Repeat> loops =
      findRepeats(check.code, check.contexts, check.yields, edge.site, Across::OneStretch);
  if (loops.empty() || !program.anyOwn(rest, shortensList) ||
      !program.contains(program.function(edge.callee).node, loops[0].loop))
    return;
  const NodeId loop = loops[0].loop;
  if (!isList(program.isCall(loop) ? Call(program, loop).receiver : Work{loop}.subject(program))) return;
  // A filter on a field's value picks a node's children, which ends far sooner.
  for (NodeId node = rest; node < program[rest].after; ++node) {
    if (program[node].op == Op::Equal) return;
  }
  Cost cost{"n!", 1, "items"};
  for (double time = check.unitMs(edge.site, "visit-item"); time < check.budgetMs;) time *= ++*cost.budgetReachedAt;
  const Size length = check.sizes.turns(loop);
  if (!length.mayReach(*cost.budgetReachedAt)) return;
  Report report{edge.site,
                severityOf(length),
                fmt::format("`{}` calls itself with the rest of the list for each of its items, and the list is {}; {}",
                            program.text(program.function(edge.callee).name), check.origin(length, Measure::Items),
                            check.reaches(cost)),
                "refuse lists of more than a few items, or use a method that does not try every order",
                kUnbounded,
                cost,
                check.sizes.chain(length)};
  report.isCycle = true;
  check.explain(report, length, Measure::Items);
  check.report(std::move(report));
}

// The parameter that an argument is the rest of, as in `pattern + 1` or `pattern.slice(1)`; or kNone.
NodeId advancedParameter(const Program& program, NodeId argument) {
  argument = program.unwrap(argument);
  if (program.is(argument, Kind::Block))
    return program.parameterRead(program.unwrap(program.children(argument).last()));
  if (program.is(argument, Kind::Binary) && program[argument].op == Op::Add)
    return program.parameterRead(Binary(program, argument).left);
  return program.is(argument, Kind::Call) ? program.parameterRead(Call(program, argument).receiver) : kNone;
}

// A matcher of wildcards tries the rest of its pattern at each position, and so does each later wildcard.
void examineBacktracking(Check& check, const Edge& edge) {
  const Program& program = check.program;
  if (program[edge.site].function != edge.callee || !program.is(program.consumer(edge.site), Kind::If) ||
      !check.matters(edge.site) || remembers(check, edge.callee))
    return;
  NodeId loop = edge.site;
  while (!program.is(loop, Kind::Loop) && !program.is(loop, Kind::Function)) loop = program[loop].parent;
  if (!program.is(loop, Kind::Loop)) return;
  NodeId pattern = kNone;
  bool movesText = false;
  for (size_t position = 0; program.parameter(edge.callee, position) != kNone; ++position) {
    const NodeId parameter = program.parameter(edge.callee, position);
    const NodeId argument = program.unwrap(check.graph.argument(edge, position));
    if (pattern == kNone && advancedParameter(program, argument) == parameter) {
      pattern = argument;
      continue;
    }
    movesText |= argument != kNone && program.anyOwn(argument, [&](NodeId part) {
      return program.is(part, Kind::Variable) && stepOf(program, loop, part) != kNone;
    });
    // A flag that is handed down and set on failure ends the search.
    const auto setsIt = [&](NodeId definition) {
      return program.is(definition, Kind::Assign) && program[definition].op == Op::None;
    };
    if (std::ranges::any_of(program.definitions(program[parameter].variable()), setsIt)) return;
  }
  if (pattern == kNone || !movesText) return;
  const Size size = check.sizes.of(pattern, Measure::Bytes);
  const Cost cost{"2^n", std::round(std::log2(check.budgetMs / check.unitMs(edge.site, "call"))), "characters"};
  if (!size.mayReach(*cost.budgetReachedAt)) return;
  Report report{.node = edge.site,
                .severity = severityOf(size),
                .message = fmt::format("`{}` tries the rest of its pattern at each position, and the pattern is {}; {}",
                                       program.text(program.function(edge.callee).name),
                                       check.origin(size, Measure::Bytes), check.reaches(cost)),
                .help = "go back only to the last wildcard, or give up once a later wildcard has failed",
                .weightMs = kUnbounded,
                .cost = cost,
                .chain = check.sizes.chain(size),
                .isCycle = true};
  check.explain(report, size, Measure::Bytes);
  check.report(std::move(report));
}

void examine(Check& check, FunctionId function) {
  const Program& program = check.program;
  std::vector<Recursion> calls;
  for (const EdgeId id : check.graph.outOf(function)) {
    const Edge& edge = check.graph[id];
    const std::optional<Recursion> call =
        edge.callee == function && edge.passesArguments ? countingCall(check, edge) : std::nullopt;
    if (!call) continue;
    if (!calls.empty() && !bothRun(check, calls.back().site, call->site)) {
      if (calls.size() > 1) continue;
      calls.clear();
    }
    calls.push_back(*call);
  }
  if (calls.size() < 2 || !check.matters(calls[0].site) || remembers(check, function) ||
      check.yields.within(program.function(function).body))
    return;

  const double base = baseOf(calls);
  const double unit = check.unitMs(calls[0].site, "call");
  const Cost cost{fmt::format("{:.2g}^n", base), std::round(std::log(check.budgetMs / unit) / std::log(base)),
                  "levels"};
  for (const EdgeId id : check.graph.into(function)) {
    const Edge& caller = check.graph[id];
    if (program[caller.site].function == function ||
        (check.contexts.serves(calls[0].site) && !check.contexts.serves(id)))
      continue;
    Size depth = depthOf(check, calls[0], caller, id);
    std::vector<const Guard*> guards;
    program.eachOwn(calls[0].site, [&](NodeId node) {
      if (program.parameterRead(node) == calls[0].parameter) check.analysis.guards.at(node, {}, Measure::Value, guards);
    });
    for (const Guard* guard : guards) depth.cap(check.sizes.of(guard->limit, Measure::Value), guard->test);
    if (!depth.mayReach(*cost.budgetReachedAt)) continue;
    Report report{calls[0].site,
                  severityOf(depth),
                  fmt::format("`{}` calls itself {} times at each level, and its depth is {}; {}",
                              program.text(program.function(function).name), calls.size(),
                              check.origin(depth, Measure::Value), check.reaches(cost)),
                  "remember results in a table or build them up in a loop, and refuse large arguments",
                  std::pow(base, std::min(depth.max, 50.0)) * unit,
                  cost,
                  check.sizes.chain(depth, {id})};
    report.isCycle = true;
    check.explain(report, depth, Measure::Value);
    check.report(std::move(report));
  }
}

}  // namespace

void exponentialRecursion(Check& check) {
  for (FunctionId function{0}; function < check.program.functions().size(); ++function) examine(check, function);
  for (EdgeId id{0}; id < check.graph.size(); ++id) {
    const Edge& edge = check.graph[id];
    if (!edge.passesArguments || !check.program.contains(check.program.function(edge.callee).node, edge.site)) continue;
    examineOrders(check, edge);
    examineBacktracking(check, edge);
  }
}

}  // namespace stallcheck::rules
