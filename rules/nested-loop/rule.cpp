#include <cmath>
#include <ranges>

#include "analysis/per_item.h"
#include "analysis/work.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

using Does = models::Work::Kind;

// Below this, one side is a short list and the work is in effect linear in the other.
constexpr double kShortList = 600;
constexpr size_t kNearCalls = 2;
constexpr double kBytesPerChunk = 1024;  // as costs.toml counts them
constexpr uint8_t kMostDoubt = 5;

struct Pair {
  const Work& work;
  const Repeat& repeat;
  Size inner;
  Size outer;
  CallChain chain;
  bool accumulates;
};

// Whether the copy's result replaces its source, which then grows by one item each turn.
bool accumulates(const Check& check, const Work& work, const Repeat& repeat) {
  const Program& program = check.program;
  if (work.kind != Does::Copy) return false;
  const NodeId result = program.is(work.node, Kind::Spread) ? program[work.node].parent : work.node;
  const NodeId user = program.consumer(result);
  std::vector<NodeId> sources{work.subject(program)};
  if (work.model != nullptr && work.model->over.back().base == models::Operand::Base::ArgumentsFrom) {
    for (const NodeId argument : Call(program, work.node).bases(work.model->over.back())) sources.push_back(argument);
  } else if (work.model != nullptr && work.model->over[0].steps.empty()) {
    return false;  // a copy of one collection adds nothing
  }
  return std::ranges::any_of(sources, [&](NodeId source) {
    if (program.is(user, Kind::Assign) && program.samePlace(user + 1, source)) {
      const NodeId root = program.rootOf(source);
      return program.is(root, Kind::This) ||
             (program.is(root, Kind::Variable) && !program.definitions(program[root].value).empty() &&
              !runsEachTurn(check.code, repeat, program.definitions(program[root].value)[0]));
    }
    const NodeId parameter = program.parameterRead(program.unwrap(source));
    const models::Callback* caller = repeat.chain.size() == 1 ? check.graph[repeat.chain[0]].model : nullptr;
    const bool reduces = caller != nullptr && !caller->params.empty() && caller->params[0].size() > 1;
    return reduces && parameter != kNone && parameter == program.parameter(program[work.node].function, 0);
  });
}

// An inner `while` that carries on where the last turn stopped, as in a merge, adds up to one pass.
bool resumes(const Check& check, const Work& work, const Repeat& repeat) {
  const Program& program = check.program;
  if (!program.is(work.node, Kind::Loop)) return false;
  return !program.anyOwn(work.node + 1, [&](NodeId part) {
    if (!program.is(part, Kind::Variable) || stepOf(program, work.node, part) == kNone) return false;
    return std::ranges::any_of(program.definitions(program[part].value), [&](NodeId definition) {
      return program[definition].op == Op::None && !program.contains(work.node, definition) &&
             runsEachTurn(check.code, repeat, definition);
    });
  });
}

std::string headline(const Check& check, const Pair& pair) {
  const NodeId subject = pair.work.subject(check.program);
  const models::Api* api = check.graph.apiAt(pair.repeat.loop);
  const NodeId driver =
      Work{pair.repeat.loop, Does::Pass, "", api != nullptr && api->work ? &*api->work : nullptr}.subject(
          check.program);
  const bool isSelf = check.program.samePlace(subject, driver);
  const std::string each = isSelf ? "each of its own items"
                           : driver == kNone || spell(check.program, driver).empty()
                               ? "each turn of the outer loop"
                               : "each item of " + check.name(driver, "");
  const std::string what = check.name(subject, "a collection");
  if (pair.accumulates) return fmt::format("all of {} so far is copied for {}", what, each);
  if (pair.work.kind == Does::Move) return fmt::format("the rest of {} is moved for {}", what, each);
  return fmt::format("{} is {} once for {}", what,
                     pair.work.kind == Does::Copy   ? "copied"
                     : pair.work.kind == Does::Sort ? "sorted"
                                                    : "scanned",
                     each);
}

std::string remedy(const Check& check, const Pair& pair) {
  const std::string what = check.name(pair.work.subject(check.program), "the collection");
  if (pair.accumulates)
    return fmt::format("add to {} in place, or collect the pieces and join them once after the loop", what);
  if (pair.work.kind == Does::Move)
    return "walk by index and remove the items in one step afterwards, or keep them in a map or set";
  if (pair.work.kind == Does::Copy || pair.work.kind == Does::Sort) return "do this once, before the loop";
  if (pair.inner.isClients() && pair.outer.isClients())
    return fmt::format("refuse requests above a fixed length, or index {} in a Map or Set before the loop", what);
  const bool looksUp = pair.work.cost == "scan-value" || check.program.anyOwn(pair.work.node, [&](NodeId node) {
    for (NodeId part = node; part < check.program[node].after && check.program.is(node, Kind::Function); ++part) {
      if (check.program[part].op == Op::Equal) return true;
    }
    return check.program[node].op == Op::Equal;
  });
  if (looksUp) return fmt::format("index {} in a Map or Set before the loop, then look each item up", what);
  return "cap or paginate the data; if every pair is needed, work in slices that yield to the loop (`setImmediate`), "
         "or in a worker pool";
}

// Whether both sides can be large, but hardly at the same time.
bool isUnlikely(const Check& check, const Pair& pair) {
  const Size& inner = pair.inner;
  const Size& outer = pair.outer;
  // Far apart or behind a test, a loop over one registry and a scan of another seldom meet on every turn.
  const bool areRegistries = inner.origin == Origin::State && outer.origin == Origin::State;
  if (isDistant(check.code, pair.repeat) ||
      (areRegistries && (pair.repeat.chain.size() > kNearCalls || isConditional(check.code, pair.repeat))))
    return true;
  // In a helper, a bare count that comes from state, or one object's own list, says little about how long it runs.
  const NodeId subject = pair.work.subject(check.program);
  const bool isOwnList =
      isField(check.program, subject) && !check.program.is(subject + 1, Kind::This) && inner.source != outer.source;
  if (areRegistries && !pair.repeat.chain.empty() && (isOwnList || subject == kNone)) return true;
  // An accumulator needs only one size to be right.
  if (std::max(inner.doubt, outer.doubt) > kMostDoubt && !pair.accumulates) return true;
  // One group out of many is as large as all of them only when the data is lopsided.
  if ((inner.isPart && !inner.isClients()) || (outer.isPart && !outer.isClients())) return true;
  if (inner.isClients() && outer.isClients() && inner.entry != outer.entry && inner.entry != kNone &&
      outer.entry != kNone)
    return true;
  // The parts of one body, met on a walk through it, add up to that body.
  if (inner.isPart && outer.isPart && inner.source == outer.source && pair.repeat.chain.size() > 1) return true;
  if (inner.isClients() && pair.repeat.loop == pair.work.node && !pair.repeat.chain.empty()) return true;
  // A list kept under a key grows only with that key's items.
  if (pair.accumulates && !outer.isClients() && check.program.is(pair.work.subject(check.program), Kind::Index))
    return true;
  // Anything can be copied, so a copy is no sign that the client's value is a collection.
  return pair.work.kind == Does::Copy && !pair.accumulates && inner.isClients() && inner.shape == Shape::Unknown;
}

// `list.splice(at, 1, item)` moves nothing.
bool replacesInPlace(const Check& check, const Work& work) {
  return work.kind == Does::Move && check.program.child(work.node, 3) != kNone &&
         check.program.child(work.node, 4) == kNone && check.values.number(check.program.child(work.node, 2)) == 1.0;
}

void judge(Check& check, const Pair& pair) {
  const Size& inner = pair.inner;
  const Size& outer = pair.outer;
  // On average a growing accumulator is half its final size, and a search stops halfway.
  const double unit =
      check.unitMs(pair.work.node, pair.work.cost) * (pair.accumulates || pair.work.kind == Does::Move ? 0.5 : 1);
  const double pairs = check.budgetMs / unit;
  if (!inner.mayReach(kShortList) || !outer.mayReach(kShortList) || inner.max * outer.max < pairs) return;
  const bool isProven = inner.isProven() && outer.isProven();
  // Sorting the same list on each turn is worth a note whatever its size.
  const bool isPlainWaste = pair.work.kind == Does::Sort && pair.repeat.chain.size() <= 1;
  if (!isProven && !isPlainWaste && !inner.reaches(std::sqrt(pairs)) && !outer.reaches(std::sqrt(pairs))) return;

  const Size& known = inner.isProven() ? inner : outer;
  const bool isClients = isProven && (inner.isClients() || outer.isClients()) && !inner.grows() && !outer.grows();
  const double smaller = std::min(inner.max, outer.max);
  const Cost cost{"n^2", rounded(smaller * smaller >= pairs ? std::sqrt(pairs) : pairs / smaller),
                  std::string(unitOf(known))};
  std::string origins = check.origin(known, Measure::Items);
  if (const std::string other = check.origin(inner.isProven() ? outer : inner, Measure::Items); other != origins)
    origins += ", against " + (isProven ? other : "data " + other);
  Report report{pair.work.node,
                !isProven || isUnlikely(check, pair) ? Severity::Note
                : isClients                          ? Severity::Error
                                                     : Severity::Warning,
                fmt::format("{}: {}; {}", headline(check, pair), origins, check.reaches(cost)),
                remedy(check, pair),
                std::min(inner.max, 50'000.0) * std::min(outer.max, 50'000.0) * unit,
                cost,
                pair.chain,
                {{pair.repeat.loop, "the outer loop"}}};
  check.explain(report, inner, Measure::Items);
  check.explain(report, outer, Measure::Items);
  check.report(std::move(report));
}

// `stream.on("data", (chunk) => { all = Buffer.concat([all, chunk]); })`. A reader that also cuts `all` keeps it short.
void examineUpload(Check& check, const Work& work) {
  const Program& program = check.program;
  const NodeId listener = program.functionAt(work.node).node;
  const NodeId registration = program[listener].parent;
  const NodeId assign = program.consumer(work.node);
  if (!program.is(registration, Kind::Call) || check.values.text(program.child(registration, 1)) != "data" ||
      !program.is(assign, Kind::Assign) || !program.is(assign + 1, Kind::Variable) ||
      !program.samePlace(assign + 1, work.subject(program)) ||
      program.definitions(program[assign + 1].value).size() > 2)
    return;
  const Size size = check.sizes.of(Call(program, work.node), work.model->over, Measure::Bytes);
  const Cost cost{"n^2", rounded(check.budgetMs / check.unitMs(work.node, work.cost) * kBytesPerChunk), "bytes"};
  if (!size.isClients() || !size.reaches(*cost.budgetReachedAt)) return;
  Report report{
      work.node,
      Severity::Warning,
      fmt::format("all of {} so far is copied for each chunk that arrives: {}; one copy {}",
                  check.name(assign + 1, "the upload"), check.origin(size, Measure::Bytes), check.reaches(cost)),
      "collect the chunks in a list, and join them once at the end",
      check.budgetMs,
      cost,
      check.sizes.chain(size)};
  check.explain(report, size, Measure::Bytes);
  check.report(std::move(report));
}

void examine(Check& check, const Work& work) {
  const Program& program = check.program;
  const bool isLoop = work.model == nullptr && work.kind == Does::Pass;
  if ((isLoop && check.yields.within(work.node)) || replacesInPlace(check, work)) return;
  std::vector<Repeat> repeats = findRepeats(check.code, check.contexts, check.yields, work.node, Across::OneStretch);
  // Each turn has a collection of its own, such as an order's lines: together they are one pass.
  std::erase_if(repeats, [&](const Repeat& repeat) {
    return belongsToItem(check.code, repeat, work.subject(program)) && !accumulates(check, work, repeat);
  });
  if (work.model != nullptr && work.model->pairwise) repeats.push_back({work.node});
  if (repeats.empty()) return;
  const Size anywhere = work.size(check.sizes, program);
  if (!anywhere.mayReach(kShortList) && work.kind != Does::Copy) return;
  const bool mayBeText = work.model != nullptr && work.model->listsOnly;
  if (mayBeText && (anywhere.shape == Shape::Text ||
                    (anywhere.shape != Shape::List && !isHandledAsList(check.code, work.subject(program)))))
    return;
  for (const Repeat& repeat : repeats) {
    const bool grows = accumulates(check, work, repeat);
    if (!grows && (!anywhere.mayReach(kShortList) || resumes(check, work, repeat))) continue;
    const Size inner = grows                  ? check.sizes.turns(repeat.loop, repeat.chain)
                       : repeat.chain.empty() ? anywhere
                                              : work.size(check.sizes, program, repeat.chain);
    const bool isOtherShape =
        (inner.shape == Shape::Text && !isLoop) || (inner.shape == Shape::List && work.cost == "copy-key");
    if (!grows && (!inner.mayReach(kShortList) || isOtherShape || runsEachTurn(check.code, repeat, inner.selectedAt)))
      continue;
    const CallChain chain = check.sizes.chain(inner, repeat.chain);
    const Size outer =
        grows ? inner
              : check.sizes.turns(repeat.loop,
                                  CallChain(chain.begin() + static_cast<ptrdiff_t>(repeat.chain.size()), chain.end()));
    judge(check, {work, repeat, inner, outer, check.sizes.chain(outer, chain), grows});
  }
}

}  // namespace

void nestedLoop(Check& check) {
  NodeId reported = kNone;
  const std::vector<Work> works = findWork(check.code);
  for (const Work& work : std::views::reverse(works)) {
    // `list.splice(list.indexOf(x), 1)` and `list.filter(…).map(…)` are one fault each.
    const bool holdsLast = reported != kNone && check.program.isCall(work.node) &&
                           check.program.contains(work.node, reported) &&
                           check.program[reported].function == check.program[work.node].function;
    if (work.kind == Does::Json || holdsLast || !check.matters(work.node)) continue;
    examine(check, work);
    if (work.cost == "copy-chunk") examineUpload(check, work);
    const auto found = check.findings.find(work.node);
    if (found != check.findings.end() && found->second.severity != Severity::Note) reported = work.node;
  }
}

}  // namespace stallcheck::rules
