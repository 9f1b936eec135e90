#include "analysis/guards.h"

#include <algorithm>

namespace stallcheck::analysis {
namespace {

constexpr size_t kMaxDefinitions = 16;

bool applies(const Guard& guard, Steps steps, Measure measure) {
  return guard.onLength == (measure != Measure::Value) && guard.steps == steps;
}

bool readsContentLength(const Code& code, NodeId node, int depth = 0) {
  const Program& program = code.program;
  return program.anyOwn(node, [&](NodeId part) {
    if (program.is(part, Kind::String) || program.is(part, Kind::Member))
      return program.textOf(part) == "content-length" || program.textOf(part) == "Content-Length";
    const NodeId value = depth < 2 && program.is(part, Kind::Variable) ? program.soleValue(part) : kNone;
    return value != kNone && program[value].function == program[part].function &&
           readsContentLength(code, value, depth + 1);
  });
}

bool isLoopCondition(const Program& program, NodeId node) {
  while (program.is(program[node].parent, Kind::Binary)) node = program[node].parent;
  return program.is(program[node].parent, Kind::Loop) && node == Loop(program, program[node].parent).condition;
}

}  // namespace

Guards::Guards(const Code& code, std::span<const Fact> facts)
    : code_(code), program_(code.program), isGuarded_(program_.variableCount()) {
  for (const Fact& fact : facts) program_.is(fact.test, Kind::Call) ? addPredicate(fact) : addFact(fact);
  for (const NodeId node : program_.all(Kind::Loop)) {
    // `while (list.length > max) list.shift()` leaves the list short.
    if (isComparison(program_[Loop(program_, node).condition]) &&
        measured(code, Binary(program_, Loop(program_, node).condition).left) != kNone) {
      addFact({Loop(program_, node).condition, false, program_[node].after,
               program_[program_.functionAt(node).node].after});
    }
  }
  std::ranges::stable_sort(guards_, {}, [](const Guard& guard) { return std::pair(guard.root, guard.from); });
  for (const Guard& guard : guards_) {
    if (guard.countsChunks) chunkGuards_.push_back(guard);
    if (guard.root != kNone) isGuarded_[guard.root] = true;
  }
  findCaps();
  findRemovals();
}

bool Guards::locate(NodeId node, VariableId& root, Steps& steps) const {
  for (node = program_.unwrap(node); program_.is(node, Kind::Member);
       node = program_.unwrap(Member(program_, node).object)) {
    if (steps.full()) return false;
    steps = steps.push(program_[node].name());
  }
  root = program_.is(node, Kind::Variable) ? program_[node].variable() : kNone;
  return root != kNone || program_.is(node, Kind::This);
}

void Guards::addFact(const Fact& fact) {
  const Node& test = program_[fact.test];
  if (!isComparison(test)) return;
  NodeId small = Binary(program_, fact.test).left;
  NodeId large = Binary(program_, fact.test).right;
  if (test.op == Op::Equal || test.op == Op::NotEqual) {
    if (fact.holds != (test.op == Op::Equal)) return;
    if (measured(code_, small) != kNone || measured(code_, large) != kNone) {
      // What equals a length is as large as that length.
      for (const auto& [subject, length] : {std::pair(small, large), std::pair(large, small)}) {
        if (measured(code_, length) != kNone)
          add(subject, {.limit = length, .test = fact.test, .from = fact.from, .to = fact.to, .isEqual = true});
      }
    }
    if (!program_.is(code_.values.resolve(large), Kind::Number)) return;
  } else if (fact.holds == (test.op == Op::Greater || test.op == Op::GreaterEqual)) {
    std::swap(small, large);
  }
  // `if (total > max) stream.destroy()` stops the chunks, though the listener goes on.
  if (fact.holds && (test.op == Op::Greater || test.op == Op::GreaterEqual) && program_.is(test.parent, Kind::If) &&
      code_.values.number(small).value_or(0) > 1)
    addChunkGuards(large, {.limit = small, .test = fact.test});
  // `index < list.length` is a range check, and says nothing about how long lists get.
  if (measured(code_, large) != kNone) return;
  Guard guard{.limit = large, .test = fact.test, .from = fact.from, .to = fact.to};
  if (fact.exit != kNone && readsContentLength(code_, small)) headerGuards_.push_back(guard);
  const size_t first = guards_.size();
  add(small, guard);
  if (const NodeId value = program_.soleValue(program_.unwrap(small));
      value != kNone && (measured(code_, value) != kNone || program_[value].op == Op::Subtract))
    add(value, guard);
  const bool isRefusal = fact.exit != kNone && !program_.is(fact.exit, Kind::Return) &&
                         !program_.is(fact.exit, Kind::Continue) && !program_.is(fact.exit, Kind::Break);
  if (isRefusal && first < guards_.size()) addCallerGuards(Guard(guards_[first]));
  if (fact.exit == kNone && fact.holds) return;
  addChunkGuards(small, guard);
}

// `if (!isWithin(count, 500)) return;` says of the arguments what the helper's one `return` says of its parameters.
void Guards::addPredicate(const Fact& fact) {
  const std::span<const EdgeId> edges = code_.graph.at(fact.test);
  if (edges.size() != 1 || program_.returns(code_.graph[edges[0]].callee).size() != 1) return;
  const Edge& edge = code_.graph[edges[0]];
  const Call call(program_, fact.test);
  // `!lists.some((list) => list.length > max)` and `lists.every(…)` say it of each item.
  const bool isOfItems = edge.when == When::Each && program_.is(call.callee, Kind::Member) &&
                         program_.textOf(call.callee) == (fact.holds ? "every" : "some");
  const auto argumentFor = [&](NodeId parameter) {
    const bool isOwn = program_.is(parameter, Kind::Parameter) && program_[parameter].function == edge.callee;
    return isOwn ? code_.graph.argument(edge, program_.positionOf(parameter)) : kNone;
  };
  std::vector<Fact> inner;
  splitFact(program_, {program_.returns(edge.callee)[0], fact.holds, fact.from, fact.to}, inner);
  const size_t first = guards_.size();
  for (const Fact& each : inner) addFact(each);
  const std::vector<Guard> found(guards_.begin() + static_cast<ptrdiff_t>(first), guards_.end());
  guards_.resize(first);
  for (Guard guard : found) {
    const std::span<const NodeId> definitions =
        guard.root == kNone ? std::span<const NodeId>() : program_.definitions(guard.root);
    if (isOfItems && !definitions.empty() && definitions[0] == program_.parameter(edge.callee, 0) &&
        !guard.steps.full()) {
      guard.steps = guard.steps.push(Steps::kElement);
      if (locate(call.receiver, guard.root, guard.steps)) guards_.push_back(guard);
      continue;
    }
    const NodeId subject = definitions.empty() ? kNone : argumentFor(definitions[0]);
    if (const NodeId limit = argumentFor(program_.parameterRead(guard.limit)); limit != kNone) guard.limit = limit;
    if (subject != kNone && !guard.onLength && guard.steps.empty()) {
      add(subject, guard);
    } else if (subject != kNone && locate(subject, guard.root, guard.steps)) {
      guards_.push_back(guard);
    }
  }
}

void Guards::add(NodeId subject, Guard guard) {
  subject = program_.unwrap(subject);
  if (program_[subject].op == Op::Nullish || program_[subject].op == Op::Or)
    subject = program_.unwrap(Binary(program_, subject).left);
  // `end - start > max` bounds `end` as the far side of a range, which is all that a loop asks of it.
  if (program_.is(subject, Kind::Binary) && program_[subject].op == Op::Subtract)
    subject = program_.unwrap(Binary(program_, subject).left);
  // `Number(text) > max` bounds the number that the text stands for.
  if (const models::Api* api = code_.graph.apiAt(subject);
      api != nullptr && api->makes && api->makes->type == Shape::Number && !api->makes->count.empty()) {
    subject = Call(program_, subject).plain(api->makes->count);
  }
  const NodeId collection = measured(code_, subject);
  guard.onLength = collection != kNone;
  if (subject != kNone && locate(guard.onLength ? collection : subject, guard.root, guard.steps))
    guards_.push_back(guard);
}

// `total += chunk.length; if (total > max) …` caps all the chunks, however the reader then stops.
void Guards::addChunkGuards(NodeId total, Guard guard) {
  if (program_[total].kind == Kind::Binary && program_[total].op == Op::Add) total = Binary(program_, total).right;
  const NodeId length = measured(code_, total);
  const NodeId variable = program_.is(total, Kind::Assign) ? Assign(program_, total).target
                                                           : program_.unwrap(length != kNone ? length : total);
  if (!program_.is(variable, Kind::Variable)) return;
  const std::span<const NodeId> definitions = program_.definitions(program_[variable].variable());
  for (const NodeId definition : definitions.first(std::min(definitions.size(), kMaxDefinitions))) {
    if (program_[definition].op != Op::Add || program_[definition].function != program_[total].function) continue;
    const NodeId added = Assign(program_, definition).value;
    NodeId chunk = measured(code_, added);
    if (chunk == kNone && length != kNone)
      chunk = program_.is(added, Kind::Call) ? Call(program_, added).receiver : added;
    if (!program_.is(chunk, Kind::Variable)) continue;
    const NodeId function = program_.functionAt(total).node;
    guards_.push_back({program_[chunk].variable(),
                       {},
                       true,
                       guard.limit,
                       guard.test,
                       function,
                       program_[function].after,
                       false,
                       true});
  }
}

// A function that throws unless its argument is small guards the rest of each caller.
void Guards::addCallerGuards(const Guard& guard) {
  const link::Function& function = program_.functionAt(guard.test);
  if (guard.root == kNone || guard.to != program_[function.body].after) return;
  const std::span<const NodeId> definitions = program_.definitions(guard.root);
  if (definitions.empty() || program_[definitions[0]].parent != function.node) return;
  for (const EdgeId id : code_.graph.into(program_[guard.test].function)) {
    const Edge& edge = code_.graph[id];
    const NodeId argument = code_.graph.argument(edge, program_.positionOf(definitions[0]));
    NodeId block = program_.consumer(edge.site);
    if (program_.is(block, Kind::Assign)) block = program_[block].parent;
    if (argument == kNone || !program_.is(block, Kind::Block)) continue;
    Guard passed = guard;
    passed.from = program_[edge.site].after;
    passed.to = program_[block].after;
    if (!guard.onLength && guard.steps.empty()) {
      add(argument, passed);  // it may be a length
    } else if (locate(argument, passed.root, passed.steps))
      guards_.push_back(passed);
  }
}

void Guards::findCaps() {
  const auto rank = [&](NodeId limit) { return std::pair(code_.values.number(limit), program_.indexInFile(limit)); };
  const auto record = [&](NodeId collection, NodeId limit) {
    for (const ObjectId object : code_.values.objects(collection)) {
      if (code_.values.heap[object].additions == kNone) continue;
      // Of several limits, the same one must count whichever file comes first.
      NodeId& known = caps_.try_emplace(object, limit).first.value();
      if (rank(limit) > rank(known)) known = limit;
    }
  };
  for (const NodeId node : program_.all(Kind::Binary)) {
    if (program_[node].op < Op::Less || program_[node].op > Op::Equal) continue;
    NodeId length = Binary(program_, node).left;
    NodeId limit = Binary(program_, node).right;
    // `push` and `unshift` give the new length.
    if (const models::Api* api = code_.graph.apiAt(length); api != nullptr && api->adds)
      record(Call(program_, length).receiver, limit);
    if (measured(code_, length) == kNone) std::swap(length, limit);
    const NodeId collection = measured(code_, length);
    if (collection == kNone || measured(code_, limit) != kNone || code_.values.number(limit).value_or(2) < 2) continue;
    // With the length on the right, it bounds an index or an offset, unless the other side is a constant.
    if (length != Binary(program_, node).left && !code_.values.number(limit)) continue;
    if (isLoopCondition(program_, node) && length != Binary(program_, node).left) continue;
    record(collection, limit);
  }
  for (const NodeId node : program_.all(Kind::Assign)) {
    const NodeId value = Assign(program_, node).value;
    if (measured(code_, Assign(program_, node).target) != kNone && code_.values.number(value).value_or(1) > 0)
      record(Assign(program_, node).object, value);
    // `list = list.slice(-max)`
    const models::Api* api = code_.graph.apiAt(value);
    if (api != nullptr && !api->max.empty() &&
        program_.samePlace(Assign(program_, node).target, Call(program_, value).receiver)) {
      if (const NodeId limit = Call(program_, value).plain(api->max); limit != kNone)
        record(Call(program_, value).receiver, limit);
    }
  }
  for (const link::ApiUse& use : code_.graph.uses()) {
    // `list.splice(max)`
    if (!use.api->work || use.api->work->kind != models::Work::Kind::Move || !use.api->makes ||
        !program_.isCall(use.node))
      continue;
    const Call call(program_, use.node);
    if (call.arguments.at(1) == kNone && code_.values.number(call.arguments.at(0)).value_or(0) > 1)
      record(call.receiver, call.arguments.at(0));
    // `list.splice(0, list.length - max)`
    const NodeId excess = code_.values.resolve(call.arguments.at(1));
    if (program_.is(excess, Kind::Binary) && program_[excess].op == Op::Subtract &&
        program_.samePlace(measured(code_, Binary(program_, excess).left), call.receiver))
      record(call.receiver, Binary(program_, excess).right);
  }
}

// `delete table[key]`, `table.delete(key)`, `list.splice(at, 1)` and `list = list.filter(…)`. A queue that is drained
// from one end is a backlog, and still grows.
void Guards::findRemovals() {
  for (NodeId node{0}; node < program_.nodeCount(); ++node) {
    NodeId collection = program_[node].op == Op::Delete && program_.is(Unary(program_, node).operand, Kind::Index)
                            ? Subscript(program_, Unary(program_, node).operand).object
                            : kNone;
    if (!CallSite(program_, node).method().empty()) {
      const std::string_view method = program_.textOf(CallSite(program_, node).callee);
      const NodeId user = program_[node].parent;
      if (method == "delete" ||
          (method == "splice" && !program_.is(CallSite(program_, node).argument(0), Kind::Number)) ||
          (method == "filter" && program_.is(user, Kind::Assign) &&
           program_.samePlace(Assign(program_, user).target, CallSite(program_, node).object)))
        collection = CallSite(program_, node).object;
    }
    for (const ObjectId object : code_.values.objects(collection)) pruned_.insert(object);
  }
}

NodeId Guards::capOn(ObjectId collection) const {
  const auto found = caps_.find(collection);
  return found == caps_.end() ? kNone : found->second;
}

std::span<const Guard> Guards::on(VariableId root) const {
  if (root != kNone && !isGuarded_[root]) return {};
  return std::ranges::equal_range(guards_, root, {}, &Guard::root);
}

void Guards::at(NodeId node, Steps steps, Measure measure, std::vector<const Guard*>& out) const {
  VariableId root = kNone;
  if (!locate(node, root, steps)) return;
  const std::span<const Guard> all = on(root);
  auto guard = std::ranges::upper_bound(all, node, {}, &Guard::from);
  for (size_t seen = 0; guard != all.begin() && seen < 64; ++seen) {
    --guard;
    if (node < guard->to && applies(*guard, steps, measure) && !isReassigned(*guard, node)) out.push_back(&*guard);
  }
}

bool Guards::isReassigned(const Guard& guard, NodeId use) const {
  if (guard.root == kNone || guard.countsChunks) return false;
  const std::span<const NodeId> definitions = program_.definitions(guard.root);
  const auto next = std::ranges::lower_bound(definitions, guard.from);
  return next != definitions.end() && program_[*next].after <= use && program_.is(*next, Kind::Assign) &&
         program_[*next].op == Op::None;
}

const Guard* Guards::onContentLength(NodeId node) const {
  const auto found = std::ranges::find_if(headerGuards_, [&](const Guard& guard) {
    return program_.is(node, Kind::Parameter) ? program_[guard.test].function == program_[node].function
                                              : guard.from <= node && node < guard.to;
  });
  return found == headerGuards_.end() ? nullptr : &*found;
}

const Guard* Guards::onChunksIn(FunctionId function) const {
  const auto found = std::ranges::find_if(chunkGuards_, [&](const Guard& guard) {
    return program_.contains(program_.function(function).node, guard.test);
  });
  return found == chunkGuards_.end() ? nullptr : &*found;
}

void Guards::onExit(FunctionId function, Steps steps, Measure measure, std::vector<const Guard*>& out) const {
  const NodeId parameter = program_.parameter(function, 0);
  if (parameter == kNone) return;
  for (const Guard& guard : on(program_[parameter].variable())) {
    if (guard.to == program_[program_.function(function).body].after && applies(guard, steps, measure))
      out.push_back(&guard);
  }
}

}  // namespace stallcheck::analysis
