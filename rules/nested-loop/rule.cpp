#include <cmath>
#include <ranges>

#include "analysis/per_item.h"
#include "rules/nested-loop/growing.h"
#include "rules/nested-loop/repeated_json.h"

namespace stallcheck::rules {
namespace {

using Does = models::Work::Kind;

// Below this, one side is a short list and the work is in effect linear in the other.
constexpr double kShortList = 600;
// Three loops over shorter lists than this cost little, whatever they do.
constexpr double kShortThirdList = 50;
constexpr size_t kNearCalls = 2;

struct Pair {
  const Work& work;
  const Repeat& repeat;
  Size inner;
  Size outer;
  CallChain chain;
  bool accumulates;
};

// An inner `while` that carries on where the last turn stopped, as in a merge, adds up to one pass.
bool resumes(const Check& check, const Work& work, const Repeat& repeat) {
  const Program& program = check.program;
  if (!program.is(work.node, Kind::Loop)) return false;
  return !program.anyOwn(Loop(program, work.node).condition, [&](NodeId part) {
    if (!program.is(part, Kind::Variable) || stepOf(program, work.node, part) == kNone) return false;
    return std::ranges::any_of(program.definitions(program[part].variable()), [&](NodeId definition) {
      return program[definition].op == Op::None && !program.contains(work.node, definition) &&
             runsEachTurn(check.code, repeat, definition);
    });
  });
}

std::string headline(const Check& check, const Pair& pair) {
  const NodeId subject = pair.work.subject(check.program);
  const NodeId driver = subjectOfLoop(check.code, pair.repeat.loop);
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

// Whether the work searches for an equal item, so that an index would replace it.
bool looksUp(const Check& check, const Work& work) {
  if (work.cost == "scan-value") return true;
  if (work.kind != Does::Scan && !work.isLoop()) return false;
  const NodeId callback = check.program.isCall(work.node) ? check.program.children(work.node).last() : work.node;
  for (NodeId part = callback; part < check.program[callback].after; ++part) {
    const bool comparesTwo =
        check.program[part].op == Op::Equal && check.program[Binary(check.program, part).right].kind > Kind::Regex;
    if (comparesTwo) return true;
  }
  return false;
}

// An index, or one sort before the loop, would remove this work whatever its size.
bool isAvoidable(const Check& check, const Pair& pair) {
  return pair.work.kind == Does::Sort || looksUp(check, pair.work) || pair.accumulates;
}

std::string remedy(const Check& check, const Pair& pair) {
  const std::string what = check.name(pair.work.subject(check.program), "the collection");
  if (pair.accumulates)
    return fmt::format("add to {} in place, or collect the pieces and join them once after the loop", what);
  if (pair.work.kind == Does::Move)
    return "walk by index and remove the items in one step afterwards, or keep them in a map or set";
  if (pair.work.kind == Does::Copy || pair.work.kind == Does::Sort) return "do this once, before the loop";
  const bool isIndexable = looksUp(check, pair.work);
  if (pair.inner.isClients() && pair.outer.isClients())
    return "refuse requests above a fixed length" +
           (isIndexable ? fmt::format(", or index {} in a Map or Set before the loop", what) : "");
  if (isIndexable) return fmt::format("index {} in a Map or Set before the loop, then look each item up", what);
  return "cap or paginate the data; if every pair is needed, work in slices that yield to the loop (`setImmediate`), "
         "or in a worker pool";
}

// Why both sides can be large and yet not at the same time; or "".
std::string_view whyApart(const Check& check, const Pair& pair) {
  const Size& inner = pair.inner;
  const Size& outer = pair.outer;
  if (inner.origin == Origin::Presumed && outer.origin == Origin::Presumed && inner.source != outer.source)
    return "both lists are only taken to be queries";
  const auto isAssumed = [](const Size& size) { return size.grows() && size.expected < size.max; };
  if ((isAssumed(inner) || isAssumed(outer)) && inner.source != outer.source && !isAvoidable(check, pair) &&
      (pair.work.kind == Does::Copy || pair.work.kind == Does::Pass))
    return "it rests on an assumed size, and every pair seems to be needed";
  const bool areRegistries = inner.origin == Origin::State && outer.origin == Origin::State;
  const bool isFar = isDistant(check.code, pair.repeat);
  if (((isFar || areRegistries) && isConditional(check.code, pair.repeat)) ||
      (areRegistries && inner.source != outer.source && pair.repeat.chain.size() > kNearCalls))
    return "tests and calls between the two may spare most turns";
  const NodeId subject = pair.work.subject(check.program);
  const bool isOwnList = isField(check.program, subject) &&
                         !check.program.is(Member(check.program, subject).object, Kind::This) &&
                         inner.source != outer.source;
  if (areRegistries && !pair.repeat.chain.empty() && (isOwnList || subject == kNone))
    return "it goes through one object's own list, or a bare count";
  if (inner.isClients() && outer.isClients() && inner.entry != outer.entry && inner.entry != kNone &&
      outer.entry != kNone)
    return "the two lists come from different requests";
  if ((inner.isPart && outer.isPart && inner.source == outer.source && pair.repeat.chain.size() > 1) ||
      (inner.isClients() && pair.repeat.loop == pair.work.node && !pair.repeat.chain.empty()))
    return "the parts of one body, met on a walk through it, add up to that body";
  if (pair.work.kind == Does::Copy && !pair.accumulates && (inner.isClients() || inner.origin == Origin::Outside) &&
      inner.shape == Shape::Unknown)
    return "anything can be copied, so this may be no collection";
  if (pair.work.cost == "copy-key" && !pair.accumulates &&
      (inner.origin == Origin::File || inner.origin == Origin::Outside))
    return "an object from a file or an answer is more often one record than a table";
  return "";
}

// `list.splice(at, 1, item)` moves nothing.
bool replacesInPlace(const Check& check, const Work& work) {
  return work.kind == Does::Move && CallSite(check.program, work.node).argument(2) != kNone &&
         CallSite(check.program, work.node).argument(3) == kNone &&
         check.values.number(CallSite(check.program, work.node).argument(1)) == 1.0;
}

// Of one item of the inner work, in milliseconds.
double unitOfPair(Check& check, const Pair& pair) {
  const double ns = check.prices.ofWork(pair.work, pair.inner).ns;
  // On average a growing accumulator or a shrinking queue is half its greatest size.
  if (pair.accumulates || pair.work.kind == Does::Move || searchesOwnList(check.code, pair.work, pair.repeat))
    return ns / 2e6;
  return ns / 1e6 * (pair.work.kind == Does::Sort ? std::log2(std::clamp(pair.inner.judged(), 2.0, 1e4)) : 1);
}

void judge(Check& check, const Pair& pair) {
  const Size& inner = pair.inner;
  const Size& outer = pair.outer;
  if (!inner.mayReach(kShortList) || !outer.mayReach(kShortList)) return;
  const double unit = unitOfPair(check, pair);
  const double pairs = check.budgetMs / unit;
  const bool isProven = inner.isProven() && outer.isProven();
  const bool isEasyToMend =
      isAvoidable(check, pair) && pair.repeat.chain.size() <= kNearCalls + 1 && check.contexts.serves(pair.work.node);
  if (!isProven && !isEasyToMend && !inner.reaches(std::sqrt(pairs)) && !outer.reaches(std::sqrt(pairs))) return;

  const Size& known = inner.isProven() ? inner : outer;
  const double smaller = std::min(inner.max, outer.max);
  const Cost cost{"n^2", rounded(smaller * smaller >= pairs ? std::sqrt(pairs) : pairs / smaller),
                  std::string(unitOf(known))};
  std::string origins = check.origin(known, Measure::Items);
  if (const std::string other = check.origin(inner.isProven() ? outer : inner, Measure::Items); other != origins)
    origins += ", against " + (isProven ? other : "data " + other);
  Report report{.node = pair.work.node,
                .message = fmt::format("{}: {}; {}", headline(check, pair), origins, check.reaches(cost)),
                .help = remedy(check, pair),
                .cost = cost,
                .chain = pair.chain,
                .labels = {{pair.repeat.loop, "the outer loop"}},
                .extent = Extent::Kind::Loops};
  check.weigh(report, pricedAmount(inner, Measure::Items) * pricedAmount(outer, Measure::Items) * unit, {inner, outer},
              Measure::Items);
  if (report.severity == Severity::Note && inner.max * outer.max < pairs) return;
  if (std::min(inner.judged(), outer.judged()) < kShortList && !pair.accumulates)
    report.lower("one of the two lists is expected to be short");
  if (const std::string_view reason = whyApart(check, pair); !reason.empty()) report.lower(std::string(reason));
  if (Finding* finding = check.report(std::move(report))) finding->scansArray = inner.shape == Shape::List;
}

// Lists that are each too short for two loops can be long enough for three.
void judgeThirdLoop(Check& check, const Pair& pair, std::span<const Repeat> further) {
  const auto counts = [](const Size& size) {
    return size.reaches(kShortThirdList) && !size.isPart && size.judged() == size.max;
  };
  if (!counts(pair.inner) || !counts(pair.outer) || pair.accumulates) return;
  for (const Repeat& repeat : further) {
    const size_t shared = pair.repeat.chain.size();
    if (repeat.chain.size() < shared || !std::ranges::equal(pair.repeat.chain, std::span(repeat.chain).first(shared)))
      continue;
    const Repeat around{repeat.loop, {repeat.chain.begin() + static_cast<ptrdiff_t>(shared), repeat.chain.end()}};
    const Size third = check.sizes.turns(repeat.loop);
    const double unit = unitOfPair(check, pair);
    const double ms = pair.inner.max * pair.outer.max * pricedAmount(third, Measure::Items) * unit;
    if (!counts(third) || ms < check.budgetMs || pair.inner.max * pair.outer.max * unit >= check.budgetMs ||
        belongsToItem(check.code, around, subjectOfLoop(check.code, pair.repeat.loop)) ||
        std::ranges::all_of(
            std::array{pair.inner, pair.outer, third},
            [](const Size& size) { return size.origin == Origin::Constant; }))
      continue;
    const Cost cost{"n^3", rounded(std::cbrt(check.budgetMs / unit)), std::string(unitOf(pair.inner))};
    Report report{.node = pair.work.node,
                  .message = fmt::format("{}, inside a third loop: {}; {}", headline(check, pair),
                                         check.origin(pair.inner, Measure::Items), check.reaches(cost)),
                  .help = "lower the limits on these lists, or replace one loop by a lookup in a Map or Set",
                  .cost = cost,
                  .chain = check.sizes.chain(third, repeat.chain),
                  .labels = {{pair.repeat.loop, "the middle loop"}, {repeat.loop, "the outer loop"}},
                  .extent = Extent::Kind::Loops};
    check.weigh(report, ms, {pair.inner, pair.outer, third}, Measure::Items);
    if (isDistant(check.code, repeat)) report.lower("tests and calls between the loops may spare most turns");
    check.report(std::move(report));
  }
}

// `by[key].find(…)` in the loop that pushes to `by[key]`: the bucket is the item's, and still grows with the loop.
bool fillsBucket(const Check& check, const Work& work, const Repeat& repeat) {
  const Program& program = check.program;
  const NodeId bucket = work.subject(program);
  if (work.kind != Does::Scan || repeat.chain.size() > 1 || bucket == kNone) return false;
  return program.anyOwn(repeat.chain.empty() ? repeat.loop : program.functionAt(work.node).body, [&](NodeId node) {
    const models::Api* api = check.graph.apiAt(node);
    return api != nullptr && api->adds && program.isCall(node) &&
           program.samePlace(Call(program, node).receiver, bucket);
  });
}

// Each side is taken at its worst in turn, with the other as the same callers give it.
void judgeRepeat(Check& check, const Work& work, const Repeat& repeat, const Size& inner,
                 std::span<const Repeat> further) {
  const auto beyond = [&](const CallChain& chain) {
    return CallChain(chain.begin() + static_cast<ptrdiff_t>(repeat.chain.size()), chain.end());
  };
  const CallChain chain = check.sizes.chain(inner, repeat.chain);
  const Size outer = check.sizes.turns(repeat.loop, beyond(chain));
  const Pair pair{work, repeat, inner, outer, check.sizes.chain(outer, chain), false};
  judge(check, pair);
  judgeThirdLoop(check, pair, further);
  const Size longest = beyond(chain).empty() ? outer : check.sizes.turns(repeat.loop);
  if (!longest.isProven() || outer.reaches(longest.judged())) return;
  const CallChain other = check.sizes.chain(longest, repeat.chain);
  const Size beside = work.size(check.sizes, check.program, Measure::Items, other);
  judge(check, {work, repeat, beside, longest, check.sizes.chain(beside, other), false});
}

void judgeAccumulator(Check& check, const Work& work, const Repeat& repeat) {
  const Size turns = check.sizes.turns(repeat.loop);
  Size copied = turns;
  NodeId place = check.program.unwrap(work.subject(check.program));
  if (check.program.is(place, Kind::Binary)) place = Binary(check.program, place).left;
  // A client can put every item under one key; stored data spreads over many.
  if (check.program.is(place, Kind::Index) && turns.grows()) copied.expected = turns.judged() / assumed().groups;
  judge(check, {work, repeat, copied, turns, check.sizes.chain(turns, repeat.chain), true});
}

void examine(Check& check, const Work& work) {
  const Program& program = check.program;
  if ((work.isLoop() && check.yields.within(work.node)) || replacesInPlace(check, work)) return;
  std::vector<Repeat> repeats = findRepeats(check.code, check.contexts, check.yields, work.node, Across::OneStretch);
  // Each turn has a collection of its own, such as an order's lines: together they are one pass.
  std::erase_if(repeats, [&](const Repeat& repeat) {
    return belongsToItem(check.code, repeat, work.subject(program)) && !accumulates(check.code, work, repeat) &&
           !fillsBucket(check, work, repeat);
  });
  if (work.model != nullptr && work.model->pairwise) repeats.push_back({work.node});
  if (repeats.empty()) return;
  const Size anywhere = work.size(check.sizes, program);
  if (!anywhere.mayReach(kShortThirdList) && work.kind != Does::Copy) return;
  const bool mayBeText = work.model != nullptr && work.model->listsOnly;
  if (mayBeText && (anywhere.shape == Shape::Text ||
                    (anywhere.shape != Shape::List && !isHandledAsList(check.code, work.subject(program)))))
    return;
  for (size_t index = 0; index < repeats.size(); ++index) {
    const Repeat& repeat = repeats[index];
    if (accumulates(check.code, work, repeat)) {
      judgeAccumulator(check, work, repeat);
      continue;
    }
    if (!anywhere.mayReach(kShortThirdList) || resumes(check, work, repeat)) continue;
    const Size inner = repeat.chain.empty() ? anywhere : work.size(check.sizes, program, Measure::Items, repeat.chain);
    const bool isOtherShape =
        (inner.shape == Shape::Text && !work.isLoop()) || (inner.shape == Shape::List && work.cost == "copy-key");
    const bool isOwn = runsEachTurn(check.code, repeat, inner.selectedAt) && !fillsBucket(check, work, repeat);
    if (inner.mayReach(kShortThirdList) && !isOtherShape && !isOwn)
      judgeRepeat(check, work, repeat, inner, std::span(repeats).subspan(index + 1));
  }
}

}  // namespace

void nestedLoop(Check& check) {
  NodeId reported = kNone;
  for (const Work& work : std::views::reverse(check.works)) {
    // `list.splice(list.indexOf(x), 1)` and `list.filter(…).map(…)` are one fault each.
    const NodeId head =
        check.program.is(work.node, Kind::ForEach) ? ForEach(check.program, work.node).collection : work.node;
    const bool holdsLast = reported != kNone && !check.program.is(work.node, Kind::Loop) &&
                           check.program.contains(head, reported) &&
                           check.program[reported].function == check.program[work.node].function;
    if (work.kind == Does::Json && check.matters(work.node)) examineRepeatedJson(check, work);
    if (work.kind == Does::Json || work.kind == Does::Heavy || holdsLast || !check.matters(work.node)) continue;
    examine(check, work);
    examineProduct(check, work);
    const auto found = check.findings.find(work.node);
    if (found != check.findings.end() && found->second.severity != Severity::Note) reported = work.node;
  }
  examineListeners(check);
}

}  // namespace stallcheck::rules
