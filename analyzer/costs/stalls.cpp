#include "costs/stalls.h"

#include <cmath>
#include <ranges>

#include "analysis/per_item.h"
#include "analysis/progress.h"
#include "ir/cxx_flags.h"

namespace stallcheck::costs {
namespace {

using Does = models::Work::Kind;

constexpr int kMaxDepth = 3000;
constexpr size_t kMaxFactors = 4;
constexpr size_t kMaxTargets = 16;
constexpr size_t kMaxPointerTargets = 3;
// Work behind more conditional calls than this is seldom a route's. In C, errors and clean-ups lead nearly everywhere.
constexpr int kMaxTests = 4;
constexpr int kMaxNativeTests = 2;
// A term that costs less on every path is left out, unless a loop could make something of it.
constexpr double kNegligibleMs = 1e-4;

bool isFixed(const Factor& factor) { return factor.bound.isKnown() && factor.size.origin == Origin::Constant; }

}  // namespace

Stalls::Stalls(const Analysis& analysis, std::span<const Work> works, Sizes& sizes, Prices& prices, Yields& yields)
    : analysis_(analysis),
      code_(analysis.code),
      program_(code_.program),
      sizes_(sizes),
      prices_(prices),
      yields_(yields),
      works_(works) {}

Polynomial Stalls::priced(Term term) {
  term.ms = term.ns / 1e6;
  for (Factor& factor : term.factors) {
    factor.size = sizes_.resolve(factor.bound, kNone);
    if (factor.size.mixedAt != kNone) factor.size = {.shape = factor.size.shape};
    // A size that is not known counts as one item, so that the term still shows what it depends on.
    const double amount = factor.size.isProven() ? pricedAmount(factor.size, factor.measure) : 1;
    const double product = std::pow(amount, factor.power) * (factor.log ? std::log2(std::max(amount, 2.0)) : 1);
    term.ms *= product;
    if (isFixed(factor) && term.factors.size() > 1) term.ns *= product;
  }
  if (term.factors.size() > 1) std::erase_if(term.factors, isFixed);
  const bool isNegligible = term.ms < kNegligibleMs && term.factors.size() < 2 && !term.isCopy;
  return isNegligible || term.factors.size() > kMaxFactors ? Polynomial() : Polynomial(std::move(term));
}

const Work* Stalls::workAt(NodeId node, bool isAnswer) const {
  const auto place = [](const Work& work) { return std::pair(work.node, work.isAnswer); };
  const auto work = std::ranges::lower_bound(works_, std::pair(node, isAnswer), {}, place);
  return work == works_.end() || place(*work) != std::pair(node, isAnswer) ? nullptr : &*work;
}

Polynomial Stalls::ofWorkAt(NodeId node, bool isAnswer) {
  const Work* work = workAt(node, isAnswer);
  if (work == nullptr) return {};
  const Measure measure = prices_.measureOf(*work);
  const Bound bound = work->bound(sizes_, program_, measure);
  const Size size = sizes_.resolve(bound, node);
  const Curve curve = prices_.ofWork(*work, size);
  Polynomial cost = priced({node, curve.fixedNs});
  const bool isByItems = work->kind != Does::Json && work->kind != Does::Heavy;
  if (curve.ns == 0 || (isByItems && size.shape == Shape::Text && !work->isLoop())) return cost;
  // The heavy calls of a body are terms of their own.
  const double ns = curve.ns - (isByItems && !program_.is(node, Kind::Spread) ? prices_.ofTurn(node).libraryNs : 0);
  Term term{node, ns, {{bound, size, measure, work->subject(program_), curve.exponent, work->kind == Does::Sort}}};
  term.isCopy = work->kind == Does::Copy;
  term.isPlainPass = isByItems && work->kind != Does::Sort && ns < kHeavyTurnNs;
  if (work->model != nullptr && work->model->pairwise) return cost += repeated(Polynomial(term), node);
  return cost += priced(std::move(term));
}

Polynomial Stalls::ofBlockingCall(NodeId node, const models::Blocks& model) {
  const Call call(program_, node);
  const double ns = Curve{prices_.of(node, model.cost).fixedNs, prices_.of(node, model.cost).ns}.msAt(1) * 1e6;
  if (model.over.empty())
    return priced({node, ns * code_.values.number(code_.values.expression(call, model.times)).value_or(1)});
  const Bound bytes = sizes_.symbolic(node).operands(call, model.over, {Measure::Bytes});
  return priced({node, prices_.of(node, model.cost).ns, {{bytes, {}, Measure::Bytes, call.base(model.over[0])}}});
}

Polynomial Stalls::repeated(const Polynomial& turn, NodeId loop) {
  if (turn.terms().empty()) return {};
  const Factor turns{sizes_.symbolic(loop).turns(loop), {}, Measure::Items, subjectOfLoop(code_, loop)};
  return turn.map([&](Term term) {
    const Repeat repeat{loop, term.chain};
    // On average an accumulator is half as long as the loop.
    const Work* work = term.factors.size() == 1 ? workAt(term.site, false) : nullptr;
    if (work != nullptr && accumulates(code_, *work, repeat))
      return priced({term.site, term.ns / 2, {turns, turns}, term.chain});
    if (work != nullptr && searchesOwnList(code_, *work, repeat)) term.ns /= 2;
    const auto own = std::ranges::find_if(term.factors, [&](const Factor& factor) {
      return belongsToItem(code_, repeat, factor.subject) || runsEachTurn(code_, repeat, factor.size.selectedAt);
    });
    // Each item's own list adds up to all of them: the client's whole body, or else about one entry for each item.
    if (own != term.factors.end() && own->size.isClients()) return priced(std::move(term));
    term.isPlainPass &= own != term.factors.end();
    if (own != term.factors.end()) term.factors.erase(own);
    term.factors.insert(term.factors.begin(), turns);
    return priced(std::move(term));
  });
}

Timeline Stalls::ofLoop(NodeId loop) {
  const bool goesOverList = program_.is(loop, Kind::ForEach);
  Timeline timeline = goesOverList ? ofCode(ForEach(program_, loop).collection) : Timeline();
  Timeline turn =
      goesOverList ? ofCode(program_.children(loop).last()) : ofStatements(loop.next(), program_[loop].after);
  if (yields_.onEachTurn(loop, kNone)) {
    if (!turn.yields) turn.append(Timeline::yield());
    turn.passes = false;
    turn.through = {};
    turn.append(Timeline(turn));
  } else {
    turn.through = repeated(turn.through, loop);
    turn.through += ofWorkAt(loop, false);
    turn.passes = true;
  }
  timeline.append(turn);
  return timeline;
}

Timeline Stalls::seenByCaller(const Timeline& callee, EdgeId id) {
  const NodeId site = code_.graph[id].site;
  const bool isBehindTest = !testsBefore(code_, site).empty();
  const int mostTests = program_.languageOf(site) == ir::Language::Cxx ? kMaxNativeTests : kMaxTests;
  return callee.map([&](Term term) {
    if (isBehindTest && ++term.tests > mostTests) return Polynomial();
    if (analysis_.flags.ruleOut(id, term.chain.empty() ? term.site : code_.graph[term.chain.back()].site))
      return Polynomial();
    for (Factor& factor : term.factors) factor.bound = sizes_.symbolic(site).instantiate(factor.bound, id);
    term.chain.push_back(id);
    return priced(std::move(term));
  });
}

Timeline Stalls::ofEdge(EdgeId id) {
  const Edge& edge = code_.graph[id];
  Timeline timeline = seenByCaller(ofFunction(edge.callee), id);
  if (edge.when == When::Each) {
    // All the calls start at once, whether or not they are waited for later.
    timeline = timeline.detached();
    const models::Api* api = code_.graph.apiAt(edge.site);
    const bool sorts = api != nullptr && api->work && api->work->kind == Does::Sort;
    timeline.through = sorts ? Polynomial() : repeated(timeline.through, edge.site);
  }
  if (edge.reach > When::Each) return timeline.deferred();
  return isWaitedFor(edge.origin) ? timeline : timeline.detached();
}

bool Stalls::isWaitedFor(NodeId call) const {
  NodeId user = program_[call].parent;
  while (program_.is(user, Kind::Typed)) user = program_[user].parent;
  return program_.is(user, Kind::Await) || program_.is(user, Kind::Return);
}

Timeline Stalls::ofCall(NodeId node) {
  Timeline timeline = ofStatements(node.next(), program_[node].after);
  Timeline own{.through = ofWorkAt(node, false)};
  if (const models::Api* api = code_.graph.apiAt(node); api != nullptr && api->blocks)
    own.through += ofBlockingCall(node, *api->blocks);
  timeline.append(own);
  const std::span<const EdgeId> all = code_.graph.outOf(program_[node].function);
  std::optional<Timeline> callees;
  const auto targets = std::ranges::equal_range(all, node, {}, [&](EdgeId edge) { return code_.graph[edge].origin; });
  // The costliest of very many targets says nothing of this call. In C, all of a container's users share its callbacks.
  const bool isThroughPointer =
      program_.languageOf(node) == ir::Language::Cxx && (program_[node].flags & ir::kThroughPointer) != 0;
  if (targets.size() > (isThroughPointer ? kMaxPointerTargets : kMaxTargets)) return timeline;
  for (const EdgeId id : targets) {
    const Edge& edge = code_.graph[id];
    if (!analysis_.contexts.serves(id) || (edge.model != nullptr && !edge.model->entry.empty())) continue;
    const Timeline callee = ofEdge(id);
    callees ? callees->branch(callee) : void(callees = callee);
  }
  if (callees) timeline.append(*callees);
  return timeline;
}

Timeline Stalls::ofStatements(NodeId first, NodeId end) {
  Timeline timeline;
  for (NodeId node = first; node < end; node = program_[node].after) {
    const bool leaves = program_.is(node, Kind::If) && If(program_, node).otherwise == kNone && depth_ < kMaxDepth &&
                        exitOf(code_, If(program_, node).then) != kNone;
    if (!leaves) {
      timeline.append(ofCode(node));
      continue;
    }
    // Either the branch runs, or all that follows it.
    timeline.append(ofCode(If(program_, node).condition));
    ++depth_;
    Timeline rest = ofStatements(program_[node].after, end);
    --depth_;
    const Timeline exit = ofCode(If(program_, node).then);
    // A refusal ends the request, so nothing follows it without a yield.
    program_.is(exitOf(code_, If(program_, node).then), Kind::Throw) ? rest.longest.raiseTo(exit.stall())
                                                                     : rest.branch(exit);
    timeline.append(rest);
    break;
  }
  return timeline;
}

Timeline Stalls::ofCode(NodeId node) {
  const auto tickNs = [&](NodeId at) { return prices_.of(at, "tick").ns; };
  if (node == kNone || depth_ >= kMaxDepth) return {};
  ++depth_;
  Timeline timeline;
  switch (program_[node].kind) {
    case Kind::Function:
    case Kind::Class:
    case Kind::Type:
      break;
    case Kind::Call:
    case Kind::New:
      timeline = ofCall(node);
      break;
    case Kind::Loop:
    case Kind::ForEach:
      timeline = ofLoop(node);
      break;
    case Kind::If:
    case Kind::Switch: {
      timeline = ofCode(program_.firstChild(node));
      Timeline either = program_.is(node, Kind::If) && If(program_, node).otherwise != kNone
                            ? ofCode(If(program_, node).otherwise)
                            : Timeline();
      for (const NodeId branch : program_.children(node).from(1)) {
        either.branch(ofCode(branch));
        if (program_.is(node, Kind::If)) break;
      }
      timeline.append(either);
      break;
    }
    case Kind::Try:
      timeline = ofCode(Try(program_, node).body);
      timeline.append(ofCode(Try(program_, node).handler).deferred());
      timeline.append(ofCode(Try(program_, node).finaliser));
      break;
    default:
      timeline = ofStatements(node.next(), program_[node].after);
      if (program_.is(node, Kind::Spread)) timeline.append({.through = ofWorkAt(node, false)});
      if (!program_.is(node, Kind::Await)) break;
      if (!yields_.awaiting(Unary(program_, node).operand)) {
        timeline.append({.through = Polynomial({.site = node, .ns = tickNs(node), .ms = tickNs(node) / 1e6})});
      } else if (timeline.passes) {
        timeline.append(Timeline::yield());
      }
  }
  if (const Polynomial answer = ofWorkAt(node, true); !answer.terms().empty()) {
    if (program_.isCall(node) && yields_.awaiting(node) && timeline.passes) timeline.append(Timeline::yield());
    timeline.append({.through = answer});
  }
  --depth_;
  return timeline;
}

// A call that closes a cycle counts as free.
Timeline Stalls::ofFunction(FunctionId function) {
  if (const auto [known, isNew] = functions_.try_emplace(function); !isNew) return known->second;
  Timeline timeline = ofCode(program_.function(function).body);
  return functions_[function] = std::move(timeline);
}

Timeline Stalls::ofEntry(const Entry& entry) {
  return entry.function != kNone ? ofFunction(entry.function) : ofCode(program_.children(entry.loop).last());
}

}  // namespace stallcheck::costs
