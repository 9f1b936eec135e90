#include "rules/check.h"

namespace stallcheck::rules {
namespace {

// A pool that grows on demand tests its size, or takes an idle worker, before it starts another.
bool isRationed(const Check& check, NodeId node) {
  const Program& program = check.program;
  return std::ranges::any_of(check.analysis.facts, [&](const Fact& fact) {
    if (!fact.covers(node) || program[fact.test].function != program[node].function) return false;
    const auto lasts = [&](NodeId place) {
      const NodeId root = program.rootOf(place);
      return program.is(root, Kind::This) ||
             (program.is(root, Kind::Variable) &&
              program.variable(program[root].variable()).function != program[node].function &&
              program.parameterRead(root) == kNone);
    };
    const NodeId test = check.values.resolve(fact.test);
    if (program.is(test, Kind::Call))
      return !fact.holds && Call(program, test).receiver != kNone && lasts(Call(program, test).receiver);
    if (!isComparison(program[fact.test])) return !fact.holds && lasts(fact.test);
    const NodeId collection = measured(check.code, Binary(program, fact.test).left);
    return program[fact.test].op < Op::Equal &&
           lasts(collection != kNone ? collection : Binary(program, fact.test).left);
  });
}

// A function that waits for its worker has one at a time, and the wait is the fault.
bool waitsForIt(const Check& check, NodeId node) {
  return check.program.anyOwn(check.program.functionAt(node).body, [&](NodeId other) {
    const models::Api* api = other > node || check.program.contains(other, node) ? check.graph.apiAt(other) : nullptr;
    return api != nullptr && api->blocks && api->trait == Trait::Joins;
  });
}

// Replacing a worker that has died keeps their number the same.
bool replacesWorker(const Check& check, const Edge& edge) {
  if (edge.when != When::Unknown || edge.model == nullptr) return false;
  const std::optional<std::string> event = check.values.text(Call(check.program, edge.site).arguments.at(0));
  return event == "exit" || event == "error";
}

}  // namespace

void workerPerRequest(Check& check) {
  for (const link::ApiUse& use : check.graph.uses()) {
    if (use.api->starts == models::Starts::None || !check.contexts.serves(use.node) || isRationed(check, use.node))
      continue;
    if (waitsForIt(check, use.node)) continue;
    const Route route = check.contexts.routeTo(use.node);
    const auto isBounded = [&](EdgeId edge) {
      return isRationed(check, check.graph[edge].site) || replacesWorker(check, check.graph[edge]) ||
             check.graph.hasTrait(check.graph[edge].site, Trait::Limits);
    };
    if (route.entry == kNone || std::ranges::any_of(route.edges, isBounded)) continue;
    const bool isThread = use.api->starts == models::Starts::Thread;
    const bool onTimer = check.graph.entries()[route.entry].kind == "timer";
    check.report(
        {use.node, onTimer ? Severity::Note : Severity::Warning,
         fmt::format("a new {} is started {}", isThread ? "thread" : "process",
                     onTimer ? "each time the timer fires" : "for each request, with no limit on how many run at once"),
         "start a fixed pool once, and queue the jobs for it",
         check.unitMs(use.node, isThread ? "thread-start" : "child-process")});
  }
}

}  // namespace stallcheck::rules
