#include "analysis/progress.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

constexpr size_t kMaxCycle = 6;
constexpr int kStepsPerCycle = 3000;
constexpr const char* kYield =
    "wait on something that reaches the event loop: `setImmediate`, a timer, or the event itself";

void reportStarvation(Check& check, NodeId node, std::string message, CallChain chain = {}) {
  check.report({.node = node,
                .severity = Severity::Error,
                .message = std::move(message),
                .help = kYield,
                .weightMs = kUnbounded,
                .chain = std::move(chain),
                .whenUnknown = Severity::Warning,
                .whenStartingUp = Severity::Warning,
                .isCycle = check.program.isCall(node)});
}

// A cycle that ends by itself still holds the loop for all of its turns.
void reportLongRun(Check& check, NodeId node, std::string_view what, const Size& turns) {
  const double unit = check.unitMs(node, "tick");
  if (!turns.reaches(check.budgetMs / unit / 2)) return;
  const Cost cost{"n", rounded(check.budgetMs / unit), "turns"};
  const bool isCount = turns.isCount || turns.origin == Origin::Constant;
  Report report{node,
                isCount ? severityOf(turns) : Severity::Note,
                fmt::format("{}, so all its turns are one stall: {}; {}", what,
                            check.origin(turns, isCount ? Measure::Value : Measure::Items), check.reaches(cost)),
                "yield with `setImmediate` every few thousand turns",
                std::min(turns.max, 1e7) * unit,
                cost,
                check.sizes.chain(turns)};
  report.isCycle = check.program.isCall(node);
  check.explain(report, turns, isCount ? Measure::Value : Measure::Items);
  check.report(std::move(report));
}

bool hasEndlessLoop(const Check& check, FunctionId generator) {
  return check.program.anyOwn(check.program.function(generator).body, [&](NodeId node) {
    return check.program.is(node, Kind::Loop) && exitTests(check.program, node).size() == 1 &&
           (check.program.is(Loop(check.program, node).condition, Kind::Boolean) ||
            check.program.is(Loop(check.program, node).condition, Kind::Null));
  });
}

void examineLoop(Check& check, NodeId loop) {
  const Program& program = check.program;
  if (check.yields.within(loop) || program.anyOwn(loop, [&](NodeId node) { return program.is(node, Kind::Yield); }))
    return;
  constexpr std::string_view kWhat = "nothing that this loop awaits reaches the event loop";
  bool mayNotEnd = program.is(loop, Kind::Loop);
  for (const EdgeId edge : mayNotEnd ? std::span<const EdgeId>()
                                     : check.graph.at(check.values.resolve(ForEach(program, loop).collection))) {
    mayNotEnd |= hasEndlessLoop(check, check.graph[edge].callee);
  }
  const Ending ending =
      mayNotEnd ? endingOf(check.code, exitTests(program, loop), std::span(&loop, 1)) : Ending::OwnWork;
  if (ending == Ending::OwnWork) return reportLongRun(check, loop, kWhat, check.sizes.turns(loop));
  reportStarvation(check, loop,
                   fmt::format("{}, {}", kWhat,
                               ending == Ending::Clock ? "so it holds the loop until its time is up"
                                                       : "so what it waits for can never happen"));
}

class Cycles {
 public:
  explicit Cycles(Check& check) : check_(check), program_(check.program) {}

  // `closing` defers its callee without letting the loop poll. Does the callee lead back to it?
  void examine(EdgeId closing) {
    cycle_ = {closing};
    steps_ = kStepsPerCycle;
    if (!isTight(check_.graph[closing]) || !search(check_.graph[closing].callee)) return;
    std::vector<NodeId> tests;
    std::vector<NodeId> bodies;
    for (const EdgeId id : cycle_) {
      const NodeId site = check_.graph[id].site;
      std::ranges::copy(testsBefore(check_.code, site), std::back_inserter(tests));
      for (const EdgeId pin : check_.graph[id].pins)
        std::ranges::copy(testsBefore(check_.code, check_.graph[pin].site), std::back_inserter(tests));
      std::ranges::copy(turnThrough(check_.code, site), std::back_inserter(bodies));
    }
    const NodeId site = check_.graph[closing].site;
    constexpr std::string_view kWhat = "this schedules itself again before the event loop can poll";
    if (tests.empty() || (!movesArguments() && endingOf(check_.code, tests, bodies) != Ending::OwnWork)) {
      return reportStarvation(check_, site, fmt::format("{}, so no I/O or timer runs again", kWhat));
    }
    Size turns = Size::nothing();
    for (const NodeId test : tests) {
      if (!isComparison(program_[test])) continue;
      for (const NodeId side : program_.children(test))
        turns.join(
            check_.sizes.of(program_.is(side, Kind::Assign) ? Assign(program_, side).target : side, Measure::Value));
    }
    reportLongRun(check_, site, kWhat, turns);
  }

 private:
  bool isTight(const Edge& edge) {
    if (edge.when > When::Microtask || edge.guessed || check_.yields.before(edge.site)) return false;
    if (edge.when != When::Microtask || edge.model->over.empty()) return true;
    return !check_.yields.awaiting(Call(program_, edge.site).base(edge.model->over[0]));
  }

  bool search(FunctionId function) {
    if (function == program_[check_.graph[cycle_[0]].site].function) return true;
    if (cycle_.size() == kMaxCycle) return false;
    for (const EdgeId id : check_.graph.outOf(function)) {
      const Edge& edge = check_.graph[id];
      if (--steps_ < 0) return false;
      if (edge.reach > When::Microtask || check_.graph.at(edge.site).size() > 4 || !isTight(edge)) continue;
      cycle_.push_back(id);
      if (search(edge.callee)) return true;
      cycle_.pop_back();
    }
    return false;
  }

  // Whether some call in the cycle passes on anything but its own parameters, as `step(index + 1)` does.
  [[nodiscard]] bool movesArguments() const {
    return std::ranges::any_of(cycle_, [&](EdgeId id) {
      const Edge& edge = check_.graph[id];
      if (!program_.isCall(edge.site)) return false;
      const Call call(program_, edge.site);
      const auto moves = [&](NodeId argument) {
        if (argument == kNone || program_.is(argument, Kind::This) || program_.is(argument, Kind::Function) ||
            program_.is(argument, Kind::Null))
          return false;
        const NodeId root = program_.rootOf(argument);
        const bool isLasting = program_.is(root, Kind::This) || (program_.is(root, Kind::Variable) && !isLocal(root));
        return !isLasting && program_.parameterRead(program_.unwrap(argument)) == kNone &&
               !check_.values.number(argument);
      };
      if (edge.passesArguments && moves(call.receiver)) return true;
      if (!edge.passesArguments && edge.model->params.empty()) return false;
      for (const NodeId argument : call.arguments.from(edge.passesArguments ? 0 : 1)) {
        if (moves(argument)) return true;
      }
      return false;
    });
  }

  [[nodiscard]] bool isLocal(NodeId variable) const {
    const FunctionId owner = program_.variable(program_[variable].variable()).function;
    return std::ranges::any_of(cycle_, [&](EdgeId id) { return check_.graph[id].callee == owner; });
  }

  Check& check_;
  const Program& program_;
  std::vector<EdgeId> cycle_;
  int steps_ = 0;
};

// A callback that asks again when it dislikes its answer, where a helper gets each answer by `nextTick` alone.
void examineRetry(Check& check, const Edge& retry) {
  const Program& program = check.program;
  const FunctionId callback = program[retry.site].function;
  const std::span<const EdgeId> answers = check.graph.into(callback);
  const auto isByTick = [&](EdgeId id) {
    const Edge& edge = check.graph[id];
    return edge.reach == When::Microtask && !edge.pins.empty() && !check.yields.before(edge.site);
  };
  if (answers.empty() || !std::ranges::all_of(answers, isByTick) || check.yields.before(retry.site)) return;
  for (const NodeId argument : Call(program, retry.site).arguments) {
    const NodeId parameter = program.parameterRead(argument);
    if (parameter == kNone || program[parameter].function != retry.callee) return;
  }
  const auto readsMoreThanAnswer = [&](NodeId part) {
    const NodeId parameter = program.parameterRead(part);
    return program.is(part, Kind::This) ||
           (program.is(part, Kind::Variable) && (parameter == kNone || program[parameter].function != callback));
  };
  for (const NodeId test : testsBefore(check.code, retry.site)) {
    if (program.anyOwn(test, readsMoreThanAnswer)) return;
  }
  check.report({.node = retry.site,
                .severity = Severity::Warning,
                .message = "this asks again at once, and each answer comes before the event loop can poll, so no I/O "
                           "or timer can change it",
                .help = kYield,
                .weightMs = kUnbounded,
                .isCycle = true});
}

}  // namespace

void recursiveTick(Check& check) {
  const Program& program = check.program;
  const auto awaits = [&](NodeId root) {
    return program.anyOwn(root, [&](NodeId node) { return program.is(node, Kind::Await); });
  };
  for (const Kind kind : {Kind::Loop, Kind::ForEach}) {
    for (const NodeId loop : program.all(kind)) {
      if ((program[loop].flags & ir::kAwaits) != 0 ||
          awaits(program.is(loop, Kind::Loop) ? loop : program.children(loop).last()))
        examineLoop(check, loop);
    }
  }
  Cycles cycles(check);
  for (EdgeId id{0}; id < check.graph.size(); ++id) {
    const Edge& edge = check.graph[id];
    // An async function that calls itself after an await is a chain of microtasks too.
    const bool recursAsync = edge.passesArguments && edge.callee == program[edge.site].function &&
                             awaits(program.function(edge.callee).body);
    if (edge.when == When::Microtask || (recursAsync && !check.yields.within(program.function(edge.callee).body)))
      cycles.examine(id);
    if (edge.passesArguments && !edge.guessed && edge.callee == program.functionAt(edge.site).parent)
      examineRetry(check, edge);
  }
}

}  // namespace stallcheck::rules
