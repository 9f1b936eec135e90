#include "costs/work.h"

#include <algorithm>
#include <cmath>

namespace stallcheck::costs {
namespace {

constexpr uint32_t kNearby = 2000;
// What a count with no limit is priced at.
constexpr double kLargestCount = 1e10;

// `ctx.body = value`: a member whose model does work does it on what is assigned.
bool isAnswerField(const Code& code, NodeId member) {
  for (const ObjectId object : code.values.objects(Member(code.program, member).object)) {
    const models::PathId owner = code.values.heap[object].path;
    const models::PathId path =
        owner == models::kNoPath ? owner : code.values.library.member(owner, code.program.textOf(member));
    if (path != models::kNoPath && !code.values.library.apis(path).empty() && code.values.library.apis(path)[0]->work &&
        code.values.library.apis(path)[0]->work->kind == models::Work::Kind::Json)
      return true;
  }
  return false;
}

void addAnswers(const Code& code, std::vector<Work>& found) {
  const Program& program = code.program;
  const auto add = [&](NodeId value) {
    value = program.unwrap(value);
    // A call with work of its own, as in `return reply.send(rows)`, has done the writing.
    const models::Api* api = code.graph.apiAt(value);
    if (value != kNone && (api == nullptr || !api->work || api->work->kind != models::Work::Kind::Json))
      found.push_back({value, models::Work::Kind::Json, "json-stringify", nullptr, true});
  };
  for (const Entry& entry : code.graph.entries()) {
    if (entry.model == nullptr || !entry.model->answers || entry.function == kNone) continue;
    for (const NodeId value : program.returns(entry.function)) add(value);
  }
  for (const NodeId assign : program.all(Kind::Assign)) {
    if (program.is(Assign(program, assign).target, Kind::Member) && isAnswerField(code, Assign(program, assign).target))
      add(Assign(program, assign).value);
  }
}

}  // namespace

double Curve::msAt(double size) const { return (fixedNs + (ns > 0 ? ns * std::pow(size, exponent) : 0)) / 1e6; }

double Curve::sizeAt(double ms) const { return std::pow(std::max(ms * 1e6 - fixedNs, 0.0) / ns, 1 / exponent); }

double pricedAmount(const Size& size, Measure measure) {
  if (!std::isinf(size.judged())) return size.judged();
  if (size.isCount) return kLargestCount;
  return assumed().unlimitedBytes / (measure == Measure::Items && size.shape != Shape::Text ? kBytesPerClientItem : 1);
}

NodeId Work::subject(const Program& program) const {
  if (isAnswer) return node;
  if (program.is(node, Kind::Spread)) return Unary(program, node).operand;
  if (program.is(node, Kind::ForEach)) return ForEach(program, node).collection;
  if (model != nullptr) {
    if (model->over.empty()) return kNone;
    const NodeId base = Call(program, node).base(model->over[0]);
    return !model->over[0].steps.empty() && program.is(base, Kind::Array) ? program.firstChild(base) : base;
  }
  NodeId collection = kNone;
  program.anyOwn(Loop(program, node).condition, [&](NodeId part) {
    if (program.is(part, Kind::Member) && program[part].name() == program.names().length)
      collection = Member(program, part).object;
    return collection != kNone;
  });
  return collection;
}

Bound Work::bound(Sizes& sizes, const Program& program, Measure measure) const {
  if (isAnswer) return sizes.symbolic(node).measure(node, {measure, {}, true});
  if (model == nullptr && !program.is(node, Kind::Spread)) return sizes.symbolic(node).turns(node);
  const Bound whole = model != nullptr ? sizes.symbolic(node).operands(Call(program, node), model->over, {measure})
                                       : sizes.symbolic(node).measure(Unary(program, node).operand, {measure});
  return cost == "copy-key" ? whole.keys() : whole;
}

NodeId subjectOfLoop(const Code& code, NodeId loop) {
  const models::Api* api = code.graph.apiAt(loop);
  if (api == nullptr) return Work{loop, models::Work::Kind::Pass}.subject(code.program);
  const auto each = std::ranges::find(api->calls, models::When::Each, &models::Callback::when);
  return each == api->calls.end() ? kNone : Call(code.program, loop).base(each->over[0]);
}

std::vector<Work> findWork(const Code& code) {
  const Program& program = code.program;
  std::vector<Work> found;
  for (const link::ApiUse& use : code.graph.uses()) {
    const std::optional<models::Work>& model = use.api->work;
    if (!model || !program.isCall(use.node)) continue;
    const bool onlyPricesAComparison = model->kind == models::Work::Kind::Pass && model->cost.starts_with("compare");
    if (!onlyPricesAComparison && (model->over.empty() || Call(program, use.node).base(model->over[0]) != kNone))
      found.push_back({use.node, model->kind, model->cost, &*model});
  }
  for (const Kind kind : {Kind::Loop, Kind::ForEach}) {
    for (const NodeId node : program.all(kind)) found.push_back({node, models::Work::Kind::Pass, "pair"});
  }
  for (const NodeId node : program.all(Kind::Spread)) {
    found.push_back(
        {node, models::Work::Kind::Copy, program.is(program[node].parent, Kind::Object) ? "copy-key" : "copy-item"});
  }
  addAnswers(code, found);
  const auto place = [](const Work& work) { return std::pair(work.node, work.isAnswer); };
  std::ranges::sort(found, {}, place);
  found.erase(std::ranges::unique(found, {}, place).begin(), found.end());
  return found;
}

bool isReducersResult(const Code& code, const Work& work, const Repeat& repeat, NodeId node) {
  const Program& program = code.program;
  const models::Callback* caller = repeat.chain.size() == 1 ? code.graph[repeat.chain[0]].model : nullptr;
  const bool reduces = caller != nullptr && !caller->params.empty() && caller->params[0].size() > 1;
  const NodeId parameter = program.parameterRead(node);
  return reduces && parameter != kNone && parameter == program.parameter(program[work.node].function, 0);
}

bool searchesOwnList(const Code& code, const Work& work, const Repeat& repeat) {
  const Program& program = code.program;
  return work.cost == "scan-value" && program.isCall(work.node) &&
         program.samePlace(work.subject(program), subjectOfLoop(code, repeat.loop)) &&
         program.is(CallSite(program, work.node).argument(0), Kind::Variable);
}

bool accumulates(const Code& code, const Work& work, const Repeat& repeat) {
  const Program& program = code.program;
  if (work.kind != models::Work::Kind::Copy) return false;
  const NodeId result = program.is(work.node, Kind::Spread) ? program[work.node].parent : work.node;
  const NodeId user = program.consumer(result);
  std::vector<NodeId> sources{work.subject(program)};
  if (work.model != nullptr && work.model->over.back().base == models::Operand::Base::ArgumentsFrom) {
    for (const NodeId argument : Call(program, work.node).bases(work.model->over.back())) sources.push_back(argument);
  } else if (work.model != nullptr && work.model->over[0].steps.empty()) {
    return false;  // a copy of one collection adds nothing
  }
  return std::ranges::any_of(sources, [&](NodeId source) {
    source = program.unwrap(source);
    if (program.is(source, Kind::Binary)) source = Binary(program, source).left;  // `bucket ?? []`
    if (program.is(user, Kind::Assign) && program.samePlace(Assign(program, user).target, source)) {
      const NodeId root = program.rootOf(source);
      return program.is(root, Kind::This) || isReducersResult(code, work, repeat, root) ||
             (program.is(root, Kind::Variable) && !program.definitions(program[root].variable()).empty() &&
              !runsEachTurn(code, repeat, program.definitions(program[root].variable())[0]));
    }
    return isReducersResult(code, work, repeat, source);
  });
}

bool isHandledAsList(const Code& code, NodeId node) {
  const Program& program = code.program;
  FunctionId outermost = program[node].function;
  while (program.function(outermost).parent != kNone &&
         program.function(program.function(outermost).parent).parent != kNone)
    outermost = program.function(outermost).parent;
  const NodeId root = program.function(outermost).node;
  for (NodeId at = node - root > kNearby ? NodeId(node - kNearby) : root;
       at < program[root].after && at < node + kNearby; ++at) {
    if (program.is(at, Kind::ForEach) && program.samePlace(ForEach(program, at).collection, node)) return true;
    if (!code.graph.hasTrait(at, Trait::List)) continue;
    const Call call(program, at);
    if (program.samePlace(program.is(call.receiver, Kind::Global) ? call.arguments.at(0) : call.receiver, node))
      return true;
  }
  return false;
}

}  // namespace stallcheck::costs
