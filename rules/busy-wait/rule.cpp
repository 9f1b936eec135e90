#include "analysis/progress.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

constexpr int kCallDepth = 3;

// How long the wait is: the `span` of `now() + span` or of `now() - start < span`. Unknown when there is none.
Size durationOf(Check& check, std::span<const NodeId> tests) {
  const Program& program = check.program;
  const auto readsClock = [&](NodeId root) {
    return program.anyOwn(check.values.resolve(root), [&](NodeId node) {
      return check.graph.hasTrait(node, Trait::Clock) ||
             check.graph.hasTrait(program.unwrap(program.soleValue(node)), Trait::Clock);
    });
  };
  for (const NodeId test : tests) {
    if (!isComparison(program[test])) continue;
    for (const NodeId side : program.children(test)) {
      const NodeId value = check.values.resolve(side);
      if (!readsClock(value)) return check.sizes.of(side, Measure::Value);
      if (!program.is(value, Kind::Binary) || program[value].op != Op::Add) continue;
      return check.sizes.of(
          readsClock(Binary(program, value).left) ? Binary(program, value).right : Binary(program, value).left,
          Measure::Value);
    }
  }
  return {};
}

double tickMsOf(const Check& check, NodeId loop) {
  double longest = 1;
  check.program.eachOwn(loop, [&](NodeId node) {
    if (check.graph.hasTrait(node, Trait::Clock)) longest = std::max(longest, check.graph.apiAt(node)->tickMs);
  });
  return longest;
}

// Whether code may read the real time, and not only what the event loop noted when its turn began.
bool mayReadLiveClock(const Check& check, NodeId root, int depth) {
  return check.program.anyOwn(root, [&](NodeId node) {
    if (!check.program.isCall(node)) return false;
    if (const models::Api* api = check.graph.apiAt(node)) return api->trait == Trait::Clock && !api->cached;
    return std::ranges::any_of(check.graph.at(node), [&](EdgeId edge) {
      return depth == 0 || mayReadLiveClock(check, check.program.function(check.graph[edge].callee).body, depth - 1);
    });
  });
}

// `while (existsSync(lock)) {}`
bool watchesFile(const Check& check, NodeId loop) {
  const Program& program = check.program;
  const NodeId test = withoutNot(program, Loop(program, loop).condition);
  const models::Api* api = check.graph.apiAt(test);
  return api != nullptr && api->blocks && !program.anyOwn(loop, [&](NodeId node) {
    return program.is(node, Kind::Assign) || program.is(node, Kind::Break) || (program.isCall(node) && node != test);
  });
}

// A loop that calls something each turn is a time slice, and its length is all that can be wrong with it.
bool doesWork(const Check& check, NodeId loop) {
  return check.program.anyOwn(check.program.children(loop).last(), [&](NodeId node) {
    return check.program.isCall(node) && check.graph.apiAt(node) == nullptr;
  });
}

}  // namespace

void busyWait(Check& check) {
  const Program& program = check.program;
  for (const NodeId loop : program.all(Kind::Loop)) {
    const bool waits = program.anyOwn(loop, [&](NodeId node) {
      const models::Api* api = check.graph.apiAt(node);
      return program.is(node, Kind::Await) || program.is(node, Kind::Yield) ||
             (api != nullptr &&
              (api->trait == Trait::Polls || (api->blocks && api->blocks->kind != models::Blocks::Kind::Metadata)));
    });
    // An argument of `co_spawn` is lowered to a function, with any `co_await` that stands in it.
    bool suspends = false;
    for (NodeId node = loop; (program.functionAt(loop).flags & ir::kAsync) != 0 && node < program[loop].after; ++node)
      suspends |= program.is(node, Kind::Await);
    const bool isEventLoop = std::ranges::count(check.graph.entries(), loop, &link::Entry::loop) > 0;
    if (waits || suspends || isEventLoop || check.contexts.phaseOf(loop) == Phase::NotServer) continue;
    const std::vector<NodeId> tests = exitTests(program, loop);
    const Ending ending =
        watchesFile(check, loop) ? Ending::OtherCode : endingOf(check.code, tests, std::span(&loop, 1));
    if (ending == Ending::OwnWork ||
        (program[loop].flags & ir::kBodyFirst && check.values.number(Loop(program, loop).condition) == 0.0))
      continue;
    Report report{.node = loop, .severity = Severity::Error, .whenUnknown = Severity::Warning};
    if (ending == Ending::Clock && !mayReadLiveClock(check, loop, kCallDepth)) {
      report.message = "this loop waits for the event loop's clock, which stands still until the loop turns";
      report.help = "wait on a timer, or read a clock that runs on";
      report.weightMs = kUnbounded;
      report.whenStartingUp = Severity::Warning;
    } else if (ending == Ending::Clock) {
      const Size duration = durationOf(check, tests).scale(tickMsOf(check, loop));
      const bool isShort = duration.max < check.budgetMs;
      if (isShort && doesWork(check, loop)) continue;
      report.severity = duration.isClients() && !isShort ? Severity::Error
                        : isShort                        ? Severity::Note
                                                         : Severity::Warning;
      report.message = duration.isClients()
                           ? "this loop spins on the clock for as long as the client asks"
                           : "this loop spins on the clock, and nothing else runs until the time is up";
      report.help = "wait on a timer instead";
      report.weightMs = std::min(duration.max, 10 * check.budgetMs);
      report.chain = check.sizes.chain(duration);
    } else {
      const bool isFalse = program.is(Loop(program, loop).condition, Kind::Boolean)
                               ? program[Loop(program, loop).condition].value == 0
                               : check.values.number(Loop(program, loop).condition) == 0.0;
      if (ending == Ending::Never &&
          (isFalse || tests.size() > 1 || exitOf(check.code, program.children(loop).last()) != kNone))
        continue;
      report.message = ending == Ending::Never
                           ? "this loop has no way out and never lets the event loop run"
                           : "this loop waits for a change that cannot happen while it holds the event loop";
      report.help = "await a promise or an event for the change, or poll on a timer";
      report.weightMs = kUnbounded;
      report.whenStartingUp = Severity::Warning;
    }
    check.report(std::move(report));
  }
}

}  // namespace stallcheck::rules
