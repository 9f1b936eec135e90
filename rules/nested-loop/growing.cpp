#include "rules/nested-loop/growing.h"

#include <cmath>

#include "analysis/per_item.h"
#include "analysis/progress.h"

namespace stallcheck::rules {
namespace {

// A pipe or a socket that is read as fast as it fills gives chunks of about this size.
constexpr double kBytesPerChunk = 8192;
// Keeps the estimate finite.
constexpr double kMostDoublings = 60;

// Whether the list that this call makes replaces the one that it goes through, on each turn of the loop.
bool feedsNextTurn(const Check& check, const Work& work, const Repeat& repeat) {
  const Program& program = check.program;
  const NodeId source = program.unwrap(work.subject(program));
  const NodeId user = program.consumer(work.node);
  if (program.is(user, Kind::Assign))
    return program.samePlace(Assign(program, user).target, source) && repeat.chain.size() <= 1;
  return program.is(user, Kind::Return) && isReducersResult(check.code, work, repeat, source);
}

// The place that a statement of a listener adds the chunk to, or kNone.
NodeId bufferAt(const Check& check, NodeId node, NodeId chunk) {
  const Program& program = check.program;
  const auto mentions = [&](NodeId root, const auto& test) { return program.anyOwn(root, test); };
  if (!mentions(node, [&](NodeId part) { return program.parameterRead(check.values.resolve(part)) == chunk; }))
    return kNone;
  if (program.is(node, Kind::Assign) && (program[node].flags & ir::kDeclaration) == 0) {
    const bool extends = program[node].op == Op::Add || mentions(Assign(program, node).value, [&](NodeId part) {
                           return program.samePlace(part, Assign(program, node).target);
                         });
    return extends && measured(check.code, Assign(program, node).value) == kNone ? Assign(program, node).target : kNone;
  }
  const models::Api* api = check.graph.apiAt(node);
  return api != nullptr && api->adds ? Call(program, node).receiver : kNone;
}

// What a call does with all of the buffer, or "".
std::string_view wholeUse(const Check& check, NodeId node, NodeId buffer) {
  const Program& program = check.program;
  const models::Api* api = check.graph.apiAt(node);
  if (api == nullptr) return "";
  const Call call(program, node);
  if (api->matches && program.samePlace(call.base(api->matches->subject[0]), buffer))
    return api->makes && !api->makes->count.empty() && api->trait != Trait::Replaces ? "split" : "searched";
  if (!api->work || !program.samePlace(Work{node, api->work->kind, "", &*api->work}.subject(program), buffer))
    return "";
  return api->work->kind == models::Work::Kind::Json                            ? "parsed"
         : api->work->kind == models::Work::Kind::Copy && !api->work->listsOnly ? "copied"
                                                                                : "";
}

void examineBuffer(Check& check, FunctionId listener, NodeId buffer) {
  const Program& program = check.program;
  const NodeId body = program.function(listener).body;
  const NodeId chunk = program.parameter(listener, 0);
  const NodeId root = program.rootOf(buffer);
  if (program.is(root, Kind::Variable) && program.variable(program[root].variable()).function == listener) return;
  const bool isCut = program.anyOwn(body, [&](NodeId node) {
    return program.is(node, Kind::Assign) && program.samePlace(Assign(program, node).target, buffer) &&
           bufferAt(check, node, chunk) == kNone;
  });
  NodeId use = kNone;
  program.anyOwn(body, [&](NodeId node) { return program.parameterRead(use = node) == chunk; });
  const Size size = check.sizes.of(use, Measure::Bytes);
  program.eachOwn(body, [&](NodeId node) {
    const std::string_view verb = program.isCall(node) ? wholeUse(check, node, buffer) : "";
    // A reader that cuts off what it has handled keeps the rest short, unless a client never sends the separator.
    if (verb.empty() || (isCut && (verb != "split" || !size.isClients()))) return;
    const double unit = check.unitMs(node, "copy-byte") / kBytesPerChunk / 2;
    const Cost cost{"n^2", rounded(std::sqrt(check.budgetMs / unit)), "bytes"};
    // What runs only behind a test, such as for the last chunk, is not done for each.
    const auto isTest = [&](NodeId test) {
      return !program.contains(test, node) && program.contains(program[test].parent, node);
    };
    if (!size.mayReach(*cost.budgetReachedAt) ||
        (verb != "copied" && std::ranges::any_of(testsBefore(check.code, node), isTest)))
      return;
    Report report{.node = node,
                  .message = fmt::format("all of {} so far is {} for each chunk that arrives: {}; {}",
                                         check.name(buffer, "the stream"), verb, check.origin(size, Measure::Bytes),
                                         check.reaches(cost)),
                  .help = verb == "copied"
                              ? "collect the chunks in a list, and join them once at the end"
                              : "look only at the new chunk, and refuse a stream or a line above a fixed length",
                  .cost = cost,
                  .chain = check.sizes.chain(size)};
    check.weigh(report, std::pow(pricedAmount(size, Measure::Bytes), 2) * unit, {size}, Measure::Bytes);
    // The loop gets a turn now and then between the chunks.
    report.severity = std::min(report.severity, Severity::Warning);
    check.report(std::move(report));
  });
}

}  // namespace

void examineProduct(Check& check, const Work& work) {
  const Program& program = check.program;
  const models::Api* api = check.graph.apiAt(work.node);
  // It makes a list as long as what its callback gives for all items together.
  if (work.kind != models::Work::Kind::Pass || api == nullptr || !api->makes || api->makes->count.size() < 2) return;
  const std::vector<FunctionId> callbacks = check.values.functions(Call(program, work.node).arguments.last());
  if (callbacks.size() != 1 || program.returns(callbacks[0]).size() != 1) return;
  const NodeId branches = program.returns(callbacks[0])[0];
  for (const Repeat& repeat : findRepeats(check.code, check.contexts, check.yields, work.node, Across::OneStretch)) {
    if (!feedsNextTurn(check, work, repeat) || !belongsToItem(check.code, repeat, branches)) continue;
    const Size turns = check.sizes.turns(repeat.loop);
    const double unit = check.unitMs(work.node, work.cost);
    const Cost cost{"2^n", std::round(std::log2(check.budgetMs / unit)), "items"};
    if (!turns.mayReach(*cost.budgetReachedAt)) continue;
    Report report{.node = work.node,
                  .message = fmt::format("each item of {} multiplies the length of {}: {}; with two choices each it {}",
                                         check.name(subjectOfLoop(check.code, repeat.loop), "the loop"),
                                         check.name(work.subject(program), "the result"),
                                         check.origin(turns, Measure::Items), check.reaches(cost)),
                  .help = "refuse more than a few lists, and lists above a fixed length",
                  .cost = cost,
                  .chain = check.sizes.chain(turns, repeat.chain),
                  .labels = {{repeat.loop, "the outer loop"}}};
    // The loops of its callback are the same fault.
    check.findings.erase(check.findings.upper_bound(work.node), check.findings.lower_bound(program[work.node].after));
    check.weigh(report, std::exp2(std::min(turns.judged(), kMostDoublings)) * unit, {turns}, Measure::Items);
    check.report(std::move(report));
  }
}

void examineListeners(Check& check) {
  const Program& program = check.program;
  for (const link::ApiUse& use : check.graph.uses()) {
    if (use.api->calls.empty() || !program.is(use.node, Kind::Call) ||
        !program.is(CallSite(program, use.node).argument(0), Kind::String) ||
        program.textOf(CallSite(program, use.node).argument(0)) != "data")
      continue;
    for (const FunctionId listener : check.values.functions(CallSite(program, use.node).argument(1))) {
      const NodeId chunk = program.parameter(listener, 0);
      if (chunk == kNone || !check.matters(program.function(listener).body)) continue;
      program.eachOwn(program.function(listener).body, [&](NodeId node) {
        const NodeId buffer =
            program.is(node, Kind::Assign) || program.is(node, Kind::Call) ? bufferAt(check, node, chunk) : kNone;
        if (buffer != kNone) examineBuffer(check, listener, buffer);
      });
    }
  }
}

}  // namespace stallcheck::rules
