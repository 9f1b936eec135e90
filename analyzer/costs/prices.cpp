#include "costs/prices.h"

namespace stallcheck::costs {
namespace {

using Does = models::Work::Kind;

// Calls below this many are priced as bare calls, which also ends recursion.
constexpr int kMaxCallDepth = 5;
// What a call on one item's own data is priced at.
constexpr double kSmallBytes = 50;

void operator+=(TurnPrice& sum, const TurnPrice& more) {
  sum.ns += more.ns;
  sum.libraryNs += more.libraryNs;
}

TurnPrice cheaper(const TurnPrice& one, const TurnPrice& other) { return other.ns < one.ns ? other : one; }

}  // namespace

TurnPrice Prices::ofFunction(FunctionId function, int depth) {
  if (depth > kMaxCallDepth) return {};
  const uint64_t key = link::pairKey(function, depth);
  if (const auto known = functions_.find(key); known != functions_.end()) return known->second;
  const TurnPrice price = ofCode(program_.function(function).body, depth);
  return functions_[key] = price;
}

TurnPrice Prices::ofLibraryCall(NodeId node, const models::Api& api) const {
  if (api.work) {
    const models::Price price = of(node, api.work->cost);
    const bool isByBytes = !price.perItem && (api.work->kind == Does::Json || api.work->kind == Does::Heavy);
    const double ns = Curve{price.fixedNs, price.ns, price.exponent}.msAt(isByBytes ? kSmallBytes : 1) * 1e6;
    return {ns, api.work->kind == Does::Heavy ? ns : 0};
  }
  // Arithmetic, and tests of a type or a key, are compiled inline; what builds or matches text is not.
  const bool builds = api.matches || api.compiles || (api.makes && api.makes->type != Shape::Number);
  return {builds && program_.languageOf(node) == ir::Language::JavaScript ? of(node, "library-call").ns : 0};
}

TurnPrice Prices::ofCall(NodeId node, int depth) {
  if (const models::Api* api = code_.graph.apiAt(node)) return ofLibraryCall(node, *api);
  std::optional<TurnPrice> least;
  for (const EdgeId edge : code_.graph.at(node)) {
    if (!code_.graph[edge].passesArguments) continue;
    const TurnPrice price = ofFunction(code_.graph[edge].callee, depth + 1);
    least = cheaper(price, least.value_or(price));
  }
  TurnPrice price = least.value_or(TurnPrice());
  // A function that only computes is compiled inline.
  if (!least || price.ns > 0) price.ns += of(node, "call").ns;
  return price;
}

TurnPrice Prices::ofBlock(NodeId block, int depth) {
  TurnPrice price;
  for (const NodeId statement : program_.children(block)) {
    price += ofCode(statement, depth);
    // Most turns may leave here. A refusal is rare, and so is a guard against a missing value.
    const NodeId exit = program_.is(statement, Kind::If) ? exitOf(code_, If(program_, statement).then) : kNone;
    if (exit == kNone || program_.is(exit, Kind::Throw)) continue;
    const NodeId test = If(program_, statement).condition;
    if (program_[test].op != Op::Not || program_.isCall(Unary(program_, test).operand)) break;
  }
  return price;
}

TurnPrice Prices::ofCode(NodeId node, int depth) {
  if (node == kNone) return {};
  const Node& at = program_[node];
  TurnPrice price;
  switch (at.kind) {
    case Kind::Function:
    case Kind::Class:
    case Kind::Type:
      return {};
    case Kind::Block:
      return ofBlock(node, depth);
    case Kind::If:
      price = ofCode(If(program_, node).condition, depth);
      price += cheaper(ofCode(If(program_, node).then, depth), ofCode(If(program_, node).otherwise, depth));
      return price;
    case Kind::Try:
    case Kind::Switch:
    case Kind::Loop:
      return ofCode(program_.firstChild(node), depth);
    case Kind::ForEach:
      return ofCode(ForEach(program_, node).collection, depth);
    case Kind::Binary:
      if (at.op >= Op::And && at.op <= Op::Nullish) return ofCode(Binary(program_, node).left, depth);
      break;
    case Kind::Call:
    case Kind::New:
      price = ofCall(node, depth);
      break;
    case Kind::Object:
    case Kind::Array:
    case Kind::Template:
      if (program_.languageOf(node) == ir::Language::JavaScript) price.ns = of(node, "allocate").ns;
      break;
    default:
      break;
  }
  for (const NodeId child : program_.children(node)) price += ofCode(child, depth);
  return price;
}

TurnPrice Prices::ofTurn(NodeId loop) {
  if (!program_.isCall(loop)) return ofCode(program_.children(loop).last(), 0);
  std::optional<TurnPrice> least;
  for (const EdgeId edge : code_.graph.at(loop)) {
    if (code_.graph[edge].when != When::Each) continue;
    const TurnPrice price = ofFunction(code_.graph[edge].callee, 0);
    least = cheaper(price, least.value_or(price));
  }
  // A library's function can be the callback itself, as a collator's `compare` is.
  for (const ObjectId object : code_.values.objects(least ? kNone : CallSite(program_, loop).argument(0))) {
    const models::PathId path = code_.values.heap[object].path;
    if (path != models::kNoPath && !code_.values.library.apis(path).empty())
      least = ofLibraryCall(loop, *code_.values.library.apis(path).back());
  }
  return least.value_or(TurnPrice());
}

Measure Prices::measureOf(const Work& work) const {
  const bool isByBytes = work.kind == Does::Json || work.kind == Does::Heavy;
  return isByBytes && !of(work.node, work.cost).perItem ? Measure::Bytes : Measure::Items;
}

Curve Prices::ofWork(const Work& work, const Size& size) {
  // A client can send the shape that is slowest.
  const bool isCrafted = size.isClients() || size.origin == Origin::Inflated;
  const models::Price price = of(work.node, isCrafted && work.cost == "json-parse" ? "json-parse-worst" : work.cost);
  Curve curve{price.fixedNs, price.ns, price.exponent};
  const Curve worst{price.fixedNs, price.worstNs, price.worstExponent};
  const double amount = pricedAmount(size, measureOf(work));
  if (isCrafted && worst.msAt(amount) > curve.msAt(amount)) curve = worst;
  if (work.kind == Does::Json || work.kind == Does::Heavy || program_.is(work.node, Kind::Spread)) return curve;
  const double turn = ofTurn(work.node).ns;
  // A counting loop compares no fields, and the figure for a pass includes building one small thing.
  if (program_.is(work.node, Kind::Loop) && work.subject(program_) == kNone) curve.ns = of(work.node, "loop-turn").ns;
  curve.ns = work.cost == "visit-item" || work.kind == Does::Sort ? std::max(curve.ns, turn) : curve.ns + turn;
  return curve;
}

}  // namespace stallcheck::costs
