#include "analysis/yields.h"

#include <algorithm>

namespace stallcheck::analysis {
namespace {

constexpr int kMaxAwaitDepth = 400;
constexpr size_t kMaxEarlierStatements = 200;

}  // namespace

Yields::Yields(const Code& code, const Flags& flags)
    : code_(code), program_(code.program), flags_(flags), functions_(program_.functions().size()) {}

bool Yields::at(NodeId node) {
  const Node& here = program_[node];
  if (here.kind == Kind::Await) return awaiting(Unary(program_, node).operand);
  if (here.kind == Kind::ForEach && (here.flags & ir::kAwaits) != 0)
    return awaiting(ForEach(program_, node).collection);
  return code_.graph.hasTrait(node, Trait::Polls);
}

bool Yields::anywhereIn(NodeId root) {
  return program_.anyOwn(root, [&](NodeId node) { return at(node); });
}

bool Yields::within(NodeId root) {
  if (const auto known = loops_.find(root); known != loops_.end()) return known->second;
  // A loop's collection is evaluated once, before the first turn.
  const bool result =
      program_.is(root, Kind::ForEach) ? at(root) || anywhereIn(program_.children(root).last()) : anywhereIn(root);
  if (depth_ == 0) loops_[root] = result;
  return result;
}

// `index % 100 === 0`, `batch.length >= 500`, `++count > 1000` or a look at the clock.
bool Yields::isRegular(NodeId test) const {
  return program_.anyOwn(code_.values.resolve(test), [&](NodeId node) {
    const Node& part = program_[node];
    const bool isThreshold = part.kind == Kind::Binary && part.op >= Op::Less && part.op <= Op::GreaterEqual &&
                             code_.values.number(Binary(program_, node).right).value_or(2) > 1;
    return isThreshold || part.op == Op::Remainder || part.op == Op::BitAnd || code_.graph.hasTrait(node, Trait::Clock);
  });
}

// Whether code under `root` can run `beside` and still pass `point` by.
bool Yields::isSkippable(NodeId point, NodeId root, NodeId beside) {
  for (NodeId node = point; node != root && !program_.contains(node, beside); node = program_[node].parent) {
    const NodeId parent = program_[node].parent;
    if (program_.is(parent, Kind::Try) && node == Try(program_, parent).handler) return true;
    const bool shortCircuits =
        program_.is(parent, Kind::Binary) && program_[parent].op >= Op::And && program_[parent].op <= Op::Nullish;
    if (node == program_.firstChild(parent) || (!program_.is(parent, Kind::If) && !shortCircuits) ||
        isRegular(program_.firstChild(parent)))
      continue;
    const bool needsTruth = shortCircuits ? program_[parent].op == Op::And : node == If(program_, parent).then;
    if (flags_.inAllCalls(program_.firstChild(parent)) == needsTruth) continue;
    const NodeId other = shortCircuits ? kNone : program_.child(parent, node == If(program_, parent).then ? 2 : 1);
    if (other == kNone || !within(other)) return true;
  }
  return false;
}

bool Yields::onEachTurn(NodeId loop, NodeId node) {
  if (!within(loop)) return false;
  if (program_.languageOf(loop) == ir::Language::Cxx || at(loop)) return true;
  const NodeId root = program_.is(loop, Kind::ForEach) ? program_.children(loop).last() : loop;
  return program_.anyOwn(root, [&](NodeId point) { return at(point) && !isSkippable(point, root, node); });
}

bool Yields::before(NodeId node) {
  if ((program_.functionAt(node).flags & ir::kAsync) == 0) return false;
  size_t seen = 0;
  for (; !program_.is(node, Kind::Function); node = program_[node].parent) {
    if (!program_.is(program_[node].parent, Kind::Block)) continue;
    for (NodeId earlier = program_.firstChild(program_[node].parent); earlier != node;
         earlier = program_[earlier].after) {
      if (++seen > kMaxEarlierStatements || within(earlier)) return true;
      if (program_.is(earlier, Kind::ForEach) && within(ForEach(program_, earlier).collection)) return true;
    }
  }
  return false;
}

bool Yields::awaiting(NodeId node) {
  if (node == kNone) return false;
  if (depth_ == kMaxAwaitDepth) return true;
  ++depth_;
  const bool result = evaluate(node);
  --depth_;
  return result;
}

bool Yields::evaluate(NodeId node) {
  switch (program_[node].kind) {
    case Kind::Call:
    case Kind::New:
      return calling(node);
    case Kind::Variable: {
      const std::span<const NodeId> definitions = program_.definitions(program_[node].variable());
      if (!definitions.empty() && program_[definitions.back()].op == Op::Add) return false;  // a counter
      // A variable that is assigned again, as in `queue = queue.then(…)`, holds a promise of any kind.
      return definitions.size() != 1 || !program_.is(definitions[0], Kind::Assign) ||
             awaiting(Assign(program_, definitions[0]).value);
    }
    case Kind::Typed:
    case Kind::Spread:
      return awaiting(program_.firstChild(node));
    case Kind::If:
      return awaiting(If(program_, node).then) || awaiting(If(program_, node).otherwise);
    case Kind::Binary:
      return program_[node].op >= Op::And && program_[node].op <= Op::Nullish &&
             (awaiting(Binary(program_, node).left) || awaiting(Binary(program_, node).right));
    case Kind::Array:
      if (program_.children(node).empty()) return program_.is(program_.consumer(node), Kind::Assign);  // filled later
      for (const NodeId element : program_.children(node)) {
        if (awaiting(element)) return true;
      }
      return false;
    case Kind::Global:
      for (const ObjectId object : code_.values.objects(node)) {
        const models::PathId path = code_.values.heap[object].path;
        if (path != models::kNoPath && !code_.values.library.apis(path).empty())
          return !code_.values.library.apis(path)[0]->yieldsWith;
      }
      return true;
    case Kind::Member:
    case Kind::Index:
    case Kind::Import:
    case Kind::Unknown:
    case Kind::Assign:
    case Kind::Block:
    case Kind::Yield:
      return true;
    default:
      return false;
  }
}

bool Yields::yieldsAsResult(FunctionId function, NodeId value) {
  // What an async function reads from a place is a plain value far more often than a promise.
  const bool isRead = program_.is(value, Kind::Member) || program_.is(value, Kind::Index) ||
                      (program_.is(value, Kind::Variable) && !program_.isCall(program_.soleValue(value)));
  return ((program_.function(function).flags & ir::kAsync) == 0 || !isRead) && awaiting(value);
}

bool Yields::running(FunctionId function) {
  if (functions_[function] != State::Unvisited) return functions_[function] == State::Yes;
  functions_[function] = State::Visiting;
  const bool result =
      anywhereIn(program_.function(function).body) ||
      std::ranges::any_of(program_.returns(function), [&](NodeId value) { return yieldsAsResult(function, value); });
  functions_[function] = result ? State::Yes : State::No;
  return result;
}

// A constant argument can rule out every place where the callee yields.
bool Yields::runningFor(EdgeId edge) {
  const FunctionId callee = code_.graph[edge].callee;
  if (!running(callee)) return false;
  const NodeId body = program_.function(callee).body;
  const auto isRuledOut = [&](NodeId node) {
    return (program_.is(node, Kind::Await) || program_.is(node, Kind::Return)) && flags_.ruleOut(edge, node);
  };
  if (!program_.anyOwn(body, isRuledOut)) return true;
  functions_[callee] = State::Visiting;
  const bool result = program_.anyOwn(body, [&](NodeId node) { return !isRuledOut(node) && at(node); }) ||
                      std::ranges::any_of(program_.returns(callee), [&](NodeId value) {
                        return !flags_.ruleOut(edge, value) && yieldsAsResult(callee, value);
                      });
  functions_[callee] = State::Yes;
  return result;
}

// `new Promise(resolve => …)` settles later unless `resolve` is only called at once or from microtasks.
bool Yields::settlesLater(FunctionId executor) {
  const NodeId resolve = program_.parameter(executor, 0);
  const auto isPrompt = [&](NodeId site) {
    const models::Api* api = code_.graph.apiAt(site);
    return api != nullptr && !api->calls.empty() && api->calls[0].when <= models::When::Microtask &&
           std::ranges::none_of(api->calls[0].over, [&](const auto& over) {
             return api->calls[0].when == models::When::Microtask && operand(Call(program_, site), over);
           });
  };
  bool used = false;
  const NodeId body = program_.function(executor).body;
  for (NodeId node = body; resolve != kNone && node < program_[body].after; ++node) {
    if (program_.parameterRead(node) != resolve) continue;
    used = true;
    const NodeId user = program_[node].parent;
    const bool isCalled = program_.is(user, Kind::Call) && node == CallSite(program_, user).callee;
    if (isCalled
            ? program_.isCall(CallSite(program_, user).argument(0)) && awaiting(CallSite(program_, user).argument(0))
            : !isPrompt(user))
      return true;
    for (FunctionId inner = program_[node].function; inner != executor; inner = program_.function(inner).parent) {
      if (!isPrompt(program_[program_.function(inner).node].parent) || running(inner)) return true;
    }
  }
  return !used || running(executor);
}

bool Yields::operand(const Call& call, const models::Operand& operand) {
  const bool isResult = !operand.steps.empty() && operand.steps[0].kind == models::Access::Kind::Call;
  return std::ranges::any_of(call.bases(operand), [&](NodeId base) {
    if (!isResult) return awaiting(base);
    const std::vector<FunctionId> functions = code_.values.functions(base);
    return functions.empty() || std::ranges::any_of(functions, [&](FunctionId function) { return running(function); });
  });
}

bool Yields::calling(NodeId site) {
  const Call call(program_, site);
  const models::Api* api = code_.graph.apiAt(site);
  // A timer that is given no callback has been through `promisify`.
  const bool isTimer = api != nullptr && !api->calls.empty() &&
                       (api->calls[0].when == models::When::Timer || api->calls[0].when == models::When::Later);
  if (isTimer && code_.values.functions(call.arguments.at(0)).empty()) return true;
  if (api != nullptr && api->yieldsWith) {
    return std::ranges::any_of(*api->yieldsWith, [&](const models::Operand& each) { return operand(call, each); });
  }
  if (api != nullptr && api->trait == Trait::Promises) {
    const std::vector<FunctionId> executors = code_.values.functions(call.arguments.at(0));
    return executors.empty() ||
           std::ranges::any_of(executors, [&](FunctionId executor) { return settlesLater(executor); });
  }
  if (api != nullptr) return !api->blocks;
  for (const ObjectId object : code_.values.objects(call.callee)) {
    if (code_.values.heap[object].kind != link::Object::Kind::Function) return true;
  }
  const std::span<const EdgeId> edges = code_.graph.at(site);
  return std::ranges::none_of(edges, [&](EdgeId edge) { return code_.graph[edge].passesArguments; }) ||
         std::ranges::any_of(edges, [&](EdgeId edge) { return runningFor(edge); });
}

}  // namespace stallcheck::analysis
