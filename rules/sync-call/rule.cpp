#include <cmath>

#include "analysis/caches.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

using Blocks = models::Blocks;

// A call that takes this long each time is an error however small its data is.
constexpr double kCostlyMs = 1;

std::string_view effectOf(Blocks::Kind kind) {
  switch (kind) {
    case Blocks::Kind::Metadata:
    case Blocks::Kind::File:
      return "waits for the disk";
    case Blocks::Kind::Network:
      return "waits for the network";
    case Blocks::Kind::Database:
      return "runs a database query";
    case Blocks::Kind::Process:
      return "waits for a child process";
    case Blocks::Kind::Wait:
      return "waits";
    case Blocks::Kind::Cpu:
      break;
  }
  return "computes";
}

void price(Check& check, const link::ApiUse& use, Report& report) {
  const Blocks& model = *use.api->blocks;
  const double unit = check.unitMs(use.node, model.cost);
  const bool isCall = check.program.isCall(use.node);
  if (isCall && !model.over.empty()) {
    const Size size = check.sizes.of(Call(check.program, use.node), model.over, Measure::Bytes);
    report.cost = Cost{"n", rounded(check.budgetMs / unit), "bytes"};
    report.weightMs = size.isProven() ? std::min(size.max * unit, 10 * check.budgetMs) : kCostlyMs;
    if (!size.reaches(check.budgetMs / unit)) return;
    if (size.isClients()) report.severity = Severity::Error;
    report.message += fmt::format(": {}; {}", check.origin(size, Measure::Bytes), check.reaches(*report.cost));
    report.chain = check.sizes.chain(size);
    check.explain(report, size, Measure::Bytes);
    return;
  }
  const std::optional<double> times =
      model.times.empty() || !isCall
          ? 1
          : check.values.number(check.values.expression(Call(check.program, use.node), model.times));
  report.weightMs = times ? unit * *times : kCostlyMs;
  if (model.cost.empty() && model.kind != Blocks::Kind::Metadata) report.weightMs = kCostlyMs / 10;
  if (report.weightMs < kCostlyMs && model.kind != Blocks::Kind::Process) return;
  report.severity = Severity::Error;
  if (times && unit > 0)
    report.message +=
        fmt::format(", {} {} a call", model.times.empty() ? "at least" : "about", durationText(report.weightMs));
}

// One call is cheap; one for each file or row of something that grows is not.
bool multiply(Check& check, Report& report) {
  for (const Repeat& repeat : findRepeats(check.code, check.contexts, check.yields, report.node, Across::OneStretch)) {
    const Size turns = check.sizes.turns(repeat.loop);
    if (report.weightMs <= 0 || !turns.reaches(check.budgetMs / report.weightMs)) continue;
    report.cost = Cost{"n", rounded(check.budgetMs / report.weightMs), std::string(unitOf(turns))};
    report.message +=
        fmt::format(", once for each item of {}; {}", check.origin(turns, Measure::Items), check.reaches(*report.cost));
    report.labels.emplace_back(repeat.loop, "repeated by this loop");
    report.chain = check.sizes.chain(turns, repeat.chain);
    report.weightMs *= 1000;
    return true;
  }
  return false;
}

// A module is read and compiled only once, but a client that picks the name can always ask for another.
void examineRequire(Check& check, NodeId node) {
  const NodeId name = Unary(check.program, node).operand;
  if (name == kNone || (check.program[node].flags & ir::kDynamic) != 0 || !check.contexts.serves(node)) return;
  const Size size = check.sizes.of(name, Measure::Bytes);
  if (!size.isClients()) return;
  Report report{.node = node,
                .severity = Severity::Warning,
                .message = "`require` searches the disk on the event loop, for a name that the client chooses",
                .help = "load the modules at start-up, and look the name up in a Map",
                .weightMs = check.unitMs(node, "require"),
                .chain = check.sizes.chain(size)};
  check.explain(report, size, Measure::Bytes);
  check.report(std::move(report));
}

}  // namespace

void syncCall(Check& check) {
  for (const NodeId node : check.program.all(Kind::Import)) examineRequire(check, node);
  for (const link::ApiUse& use : check.graph.uses()) {
    if (!use.api->blocks || !check.matters(use.node)) continue;
    const Blocks& model = *use.api->blocks;
    Report report{use.node, Severity::Warning,
                  fmt::format("`{}` {} on the event loop", check.apiName(use), effectOf(model.kind)),
                  model.instead.empty() ? "use the asynchronous form, or move the call to a worker thread"
                                        : "use " + model.instead};
    price(check, use, report);
    const bool isRepeated = !report.cost && check.contexts.serves(use.node) && multiply(check, report);
    // A client that chooses the key can miss the cache on every request.
    const NodeId key = model.kind <= Blocks::Kind::File && !isRepeated ? missedKeyAt(check.code, use.node) : kNone;
    if (key != kNone && !check.sizes.of(key, Measure::Bytes).isClients())
      report.lower("it runs only when a cache lacks the entry");
    if (model.kind <= Blocks::Kind::File && !isRepeated && createsFixedPath(check.code, use.node))
      report.lower("it runs only while that folder or file is missing");
    if (Finding* finding = check.report(std::move(report)))
      finding->cheap = model.kind == Blocks::Kind::Metadata && !isRepeated;
  }
}

}  // namespace stallcheck::rules
