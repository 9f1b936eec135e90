#include "rules/nested-loop/repeated_json.h"

namespace stallcheck::rules {
namespace {

// Less than this costs no more than sending it does.
constexpr double kLeastBytes = 10'000;

}  // namespace

void examineRepeatedJson(Check& check, const Work& work) {
  const Program& program = check.program;
  const NodeId value = work.isAnswer ? kNone : program.unwrap(work.subject(program));
  if (!program.is(value, Kind::Variable) || work.model->does != models::Work::Does::Serialises || work.model->listsOnly)
    return;
  for (const Repeat& repeat : findRepeats(check.code, check.contexts, check.yields, work.node, Across::OneStretch)) {
    const auto changes = [&](NodeId definition) { return runsEachTurn(check.code, repeat, definition); };
    if (repeat.chain.size() > 1 || std::ranges::any_of(program.definitions(program[value].variable()), changes))
      continue;
    const Size turns = check.sizes.turns(repeat.loop);
    const Size bytes = work.size(check.sizes, program, Measure::Bytes, repeat.chain);
    if (turns.origin < Origin::Presumed || !bytes.reaches(kLeastBytes)) continue;
    const double each = check.prices.ofWork(work, bytes).msAt(pricedAmount(bytes, Measure::Bytes));
    const Cost cost{"n^2", rounded(std::max(check.budgetMs / each, 1.0)), std::string(unitOf(turns))};
    Report report{.node = work.node,
                  .message = fmt::format(
                      "{} is serialised anew for each item of {}: {}, against {}; {}", check.name(value, "one value"),
                      check.name(subjectOfLoop(check.code, repeat.loop), "the loop"),
                      check.origin(bytes, Measure::Bytes), check.origin(turns, Measure::Items), check.reaches(cost)),
                  .help = "do this once, before the loop",
                  .cost = cost,
                  .chain = check.sizes.chain(bytes, repeat.chain),
                  .labels = {{repeat.loop, "the outer loop"}},
                  .extent = Extent::Kind::Loops};
    check.weigh(report, each * pricedAmount(turns, Measure::Items), {turns}, Measure::Items);
    check.explain(report, bytes, Measure::Bytes);
    if (bytes.expected < bytes.max) report.severity = std::min(report.severity, Severity::Warning);
    if (bytes.origin == Origin::State) report.lower("only a part of the server's state may be in it");
    if (bytes.mixedAt != kNone) report.lower("its size comes by a field or a call that other data shares");
    if (isUnderTest(check.code, repeat, work.node) && turns.origin != Origin::Connections)
      report.lower("a test on each turn may spare most of them");
    check.report(std::move(report));
  }
}

}  // namespace stallcheck::rules
