#include <cmath>

#include "analysis/progress.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

// Loops of fixed length multiply: 1,000 turns inside 1,000,000 are as many as one loop of 10^9.
double fixedRepeats(Check& check, NodeId node) {
  double product = 1;
  for (const Repeat& repeat : findRepeats(check.code, check.contexts, check.yields, node, Across::OneStretch)) {
    const Size turns = repeat.chain.empty() ? check.sizes.turns(repeat.loop) : Size();
    if (turns.origin == Origin::Constant && turns.shape == Shape::Number) product *= turns.max;
  }
  return product;
}

// The loop that built a list to the client's count is the fault, and not each later pass over that list.
bool walksBuiltList(const Check& check, const Work& work) {
  const bool fillsList =
      check.program.is(work.node, Kind::Loop) &&
      isComparison(check.program[Loop(check.program, work.node).condition]) &&
      measured(check.code, Binary(check.program, Loop(check.program, work.node).condition).left) != kNone;
  if (fillsList) return false;
  NodeId list = check.values.resolve(work.subject(check.program));
  for (int link = 0; link < 4 && list != kNone; ++link) {
    if (check.program.is(list, Kind::Array)) list = check.program.firstChild(list);
    if (check.program.is(list, Kind::Spread)) list = check.values.resolve(Unary(check.program, list).operand);
    const models::Api* api = check.graph.apiAt(list);
    if (check.program.is(list, Kind::Object) || (api != nullptr && api->makes && !api->makes->length.empty()))
      return false;
    if (api == nullptr) return true;
    const Call call(check.program, list);
    list = check.values.resolve(check.program.is(call.receiver, Kind::Global) ? call.arguments.at(0) : call.receiver);
  }
  return list != kNone;
}

void examine(Check& check, const Work& work) {
  const Size size = work.size(check.sizes, check.program);
  if (!size.isProven() || size.max < 100 || (work.model == nullptr && check.yields.within(work.node))) return;
  // A plain pass over data is never a finding, and one with costly turns is heavy-call's.
  if ((!size.isCount || walksBuiltList(check, work)) && size.origin != Origin::Constant) return;
  const double unit = check.prices.ofWork(work, size).ns / 1e6;
  const double turns =
      size.max * (size.origin == Origin::Constant && size.max < 600 ? fixedRepeats(check, work.node) : 1);
  if (turns * unit < check.budgetMs) return;
  // A loop that awaits is recursive-tick's.
  const auto pauses = [&](NodeId node) {
    return check.program.is(node, Kind::Yield) || check.program.is(node, Kind::Await);
  };
  if (work.model == nullptr && check.program.anyOwn(check.program.children(work.node).last(), pauses)) return;

  const Cost cost{"n", rounded(check.budgetMs / unit), "turns"};
  Report report{.node = work.node, .cost = cost, .chain = check.sizes.chain(size)};
  if (size.origin == Origin::Constant) {
    report.message =
        fmt::format("this loop runs {} times without a yield, about {}", countText(turns), durationText(turns * unit));
    report.help = "run it in slices that yield to the loop, in a worker pool, or once at start-up";
  } else {
    report.message =
        fmt::format("this loop's count is {}; {}", check.origin(size, Measure::Value), check.reaches(cost));
    report.help = "refuse or clamp counts above a fixed maximum before the loop";
  }
  check.weigh(report, (std::isinf(turns) ? pricedAmount(size, Measure::Value) : turns) * unit, {size}, Measure::Value);
  check.report(std::move(report));
}

// `for (let at = first; at < first + count; at++)`: from 2^53 on, adding one changes nothing.
void examineStart(Check& check, NodeId loop) {
  const Program& program = check.program;
  const Loop parts(program, loop);
  if (program.languageOf(loop) != ir::Language::JavaScript || program[parts.step].op != Op::Add ||
      (program[parts.condition].op != Op::Less && program[parts.condition].op != Op::LessEqual))
    return;
  const Binary test(program, parts.condition);
  const NodeId start = startOf(program, loop, test.left);
  const NodeId end = check.values.resolve(test.right);
  if (start == kNone || !program.is(end, Kind::Binary) || program[end].op != Op::Add ||
      !program.samePlace(Binary(program, end).left, start) || exitTests(program, loop).size() > 1 ||
      check.yields.within(loop))
    return;
  const Size first = check.sizes.of(start, Measure::Value);
  const auto testsRange = [&](NodeId node) { return program.lastName(node) == "isSafeInteger"; };
  if (!first.isClients() || !first.isCount || !std::isinf(first.max) ||
      program.anyOwn(program.functionAt(loop).body, testsRange))
    return;
  Report report{.node = loop,
                .severity = severityOf(first),
                .message =
                    "this loop counts from a number that the client chooses, and from 2^53 on, adding one changes "
                    "nothing, so it never ends",
                .help = "count from zero and add the start inside the loop, or refuse starts above a fixed maximum",
                .weightMs = kUnbounded,
                .chain = check.sizes.chain(first)};
  check.explain(report, first, Measure::Value);
  check.report(std::move(report));
}

}  // namespace

void unboundedLoop(Check& check) {
  for (const Work& work : check.works) {
    if (work.kind == models::Work::Kind::Pass && check.matters(work.node)) examine(check, work);
  }
  for (const NodeId loop : check.program.all(Kind::Loop)) {
    if (check.contexts.serves(loop) && !check.findings.contains(loop)) examineStart(check, loop);
  }
}

}  // namespace stallcheck::rules
