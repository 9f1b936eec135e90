#include <algorithm>

#include "analysis/sizes.h"

namespace stallcheck::analysis {
namespace {

constexpr size_t kMaxAdditions = 16;
constexpr size_t kMaxMembers = 64;
constexpr int kMaxCallsToLoop = 4;

double perItem(Measure measure) { return measure == Measure::Bytes ? kBytesPerRecord : 1; }

// Whether a value is built from the place that it is assigned to, as in `all = [...all, one]`.
bool extends(const Code& code, NodeId value, NodeId place) {
  const Program& program = code.program;
  value = program.unwrap(value);
  if (program.is(value, Kind::Array) || program.is(value, Kind::Object)) {
    for (const NodeId part : program.children(value)) {
      if (program.is(part, Kind::Spread) && program.samePlace(part + 1, place)) return program.child(value, 1) != kNone;
    }
  }
  if (program.is(value, Kind::Binary) && program[value].op == Op::Add) return program.samePlace(value + 1, place);
  const models::Api* api = code.graph.apiAt(value);
  if (api == nullptr || !api->work || api->work->kind != models::Work::Kind::Copy || !api->max.empty()) return false;
  const Call call(program, value);
  if (call.arguments.empty() || (api->makes && api->makes->count.size() == 1)) return false;
  if (program.samePlace(call.receiver, place)) return true;
  for (const NodeId argument : call.arguments) {
    if (program.samePlace(argument, place) ||
        (program.is(argument, Kind::Array) && program.samePlace(program.child(argument, 0), place)))
      return true;
  }
  return false;
}

// A collection that is stored under a key when that is first seen also takes what later turns add.
bool startsGroup(const Code& code, NodeId allocation) {
  const Program& program = code.program;
  const NodeId user = program.consumer(allocation);
  if (program.is(user, Kind::Binary))
    return program.is(program.unwrap(user + 1), Kind::Index) || program.is(program.unwrap(user + 1), Kind::Call);
  const models::Api* api = code.graph.apiAt(user);
  const bool isStoredByKey = (api != nullptr && api->adds && !api->adds->key.empty()) ||
                             (program.is(user, Kind::Assign) && program.is(user + 1, Kind::Index));
  if (!isStoredByKey || program[user].op != Op::None) return isStoredByKey;
  const NodeId around = program[user].parent;
  return program.is(program.is(around, Kind::Block) ? program[around].parent : around, Kind::If);
}

}  // namespace

Size Sizes::list(NodeId node, const Query& query) {
  if (query.measure == Measure::Value && query.steps.empty()) return Size::nothing();
  if (!query.steps.empty() && Steps::isField(query.steps.top())) return Size::nothing();
  Size size = Size::nothing();
  uint32_t count = 0;
  for (const NodeId element : program_.children(node)) {
    const bool isSpread = program_.is(element, Kind::Spread);
    if (++count > kMaxMembers && !isSpread) continue;
    if (query.steps.empty()) {
      if (isSpread) size.join(measure(element + 1, query));
      if (!isSpread && query.measure == Measure::Bytes) size.join(measure(element, query.whole(Measure::Bytes)));
    } else if (isSpread || query.steps.top() == Steps::kElement || query.steps.top() == Steps::position(count - 1)) {
      size.join(measure(element, query.then(query.steps.pop())));
    }
  }
  if (query.steps.empty()) {
    size.join(Size::constant(count, Shape::List, node));
    size.shape = Shape::List;
  }
  size.join(added(node, query));
  return size;
}

Size Sizes::object(NodeId node, const Query& query) {
  Size size = Size::nothing();
  const bool wantsField = !query.steps.empty() && Steps::isField(query.steps.top());
  uint32_t count = 0;
  for (const NodeId member : program_.children(node)) {
    const NodeId value = program_.is(member, Kind::Computed) ? program_.second(member) : member + 1;
    ++count;
    if (program_.is(member, Kind::Spread)) {
      size.join(measure(value, query));
    } else if (wantsField) {
      // The last definition of a field replaces what a spread brought.
      if (program_.is(member, Kind::Property) && program_[member].value == query.steps.top())
        size = measure(value, query.then(query.steps.pop()));
    } else if (query.steps.empty() && query.measure == Measure::Items) {
      if (program_[member].value == program_.names().length) return measure(value, query.whole(Measure::Value));
    } else if (count <= kMaxMembers) {
      Size field = measure(value, query.steps.empty() ? query.whole(query.measure) : query.then(query.steps.pop()));
      // A list deep inside a record is that record's own, and seldom the bulk of anything.
      field.blur(query.steps.empty() ? 1 : 0);
      size.join(field);
    }
  }
  if (wantsField) return size;
  if (query.steps.empty()) {
    size.join(Size::constant(count, Shape::Object, node));
    size.shape = Shape::Object;
  }
  size.join(added(node, query));
  return size;
}

Size Sizes::addedItems(NodeId addition, const Query& query) {
  if (program_.is(addition, Kind::Assign)) return measure(program_.second(addition), query);
  return operands(Call(program_, addition), code_.graph.apiAt(addition)->adds->from, query);
}

// What `push`, `set` and the like put into the collection that this node makes: how much, or an element.
Size Sizes::added(NodeId allocation, const Query& query) {
  Size size = Size::nothing();
  const link::Heap& heap = code_.values.heap;
  const uint64_t key = link::pairKey(allocation, static_cast<uint32_t>(query.measure) + 256) ^ query.steps.hash();
  for (const ObjectId object : code_.values.objects(allocation)) {
    if (heap[object].site != allocation || heap.additions(object).empty() || timesActive(key) > 0) continue;
    std::vector<NodeId> additions;
    for (const NodeId addition : heap.additions(object)) {
      const models::Api* api = code_.graph.apiAt(addition);
      if (program_.is(addition, Kind::Assign) || (api != nullptr && api->adds)) additions.push_back(addition);
    }
    // Those beside the allocation first: the others may come from a helper that many collections pass through.
    std::ranges::sort(additions, {}, [&](NodeId node) {
      return std::pair(program_.fileOf(node) != program_.fileOf(allocation), node);
    });
    additions.resize(std::min(additions.size(), kMaxAdditions));
    active_.push_back(key);
    for (const NodeId addition : additions) {
      Size more = query.steps.empty() ? growth(allocation, object, addition, query)
                                      : addedItems(addition, query.then(query.steps.pop()));
      if (!program_.contains(program_.functionAt(allocation).node, addition) ||
          program_.functionAt(allocation).parent == kNone)
        more.calls = more.entry = kNone;
      more.selectedAt = query.steps.empty() ? allocation : kNone;
      more.isPart |= !query.steps.empty() && more.isClients();
      size.join(more);
    }
    active_.pop_back();
  }
  return size;
}

bool Sizes::outlivesRequests(NodeId allocation, NodeId addition) const {
  const Contexts& contexts = analysis_.contexts;
  const FunctionId owner = program_[allocation].function;
  const link::Function& function = program_.function(owner);
  if (!contexts.serves(addition)) return false;
  if (!contexts.serves(allocation))
    return contexts.phaseOf(allocation) <= Phase::StartUp || function.parent == kNone ||
           owner != program_[addition].function;
  const NodeId user = program_.consumer(allocation);
  if (!program_.is(user, Kind::Assign)) return false;
  if (program_.is(user + 1, Kind::Variable)) {
    const FunctionId holder = program_.variable(program_[user + 1].value).function;
    if (holder != kNone) return program_.function(holder).parent == kNone;
    if (!isField(program_, user + 1)) return true;
  }
  return (function.flags & ir::kConstructor) != 0 && contexts.startsUp(owner);
}

Size Sizes::growth(NodeId allocation, ObjectId object, NodeId addition, const Query& query) {
  const bool isAssign = program_.is(addition, Kind::Assign);
  const models::Flow* adds = isAssign ? nullptr : &*code_.graph.apiAt(addition)->adds;
  const NodeId target = isAssign ? addition + 2 : Call(program_, addition).plain(adds->to);
  const NodeId key = isAssign ? program_.second(addition + 1) : Call(program_, addition).plain(adds->key);
  const NodeId keyValue = code_.values.resolve(key);
  const bool wrapsRound =
      keyValue != kNone && (program_[keyValue].op == Op::Remainder || program_[keyValue].op == Op::BitAnd);
  if (program_.is(keyValue, Kind::String) || program_.is(keyValue, Kind::Number) || wrapsRound) return Size::nothing();
  if (isAssign && (program_[addition].flags & ir::kInPlace) != 0) return Size::nothing();

  if (outlivesRequests(allocation, addition)) {
    // A helper that adds to whatever it is given may get this collection only at start-up.
    if (program_.parameterRead(program_.unwrap(target)) != kNone && !(++code_.values.objects(target)).empty())
      return {};
    Size size{.origin = Origin::State, .source = addition};
    if (const NodeId limit = analysis_.guards.capOn(object); limit != kNone)
      size.cap(measure(limit, {Measure::Value}), limit);
    // Keys that come from constants or settings are few.
    if (key != kNone && measure(key, {Measure::Bytes}).origin <= Origin::Config) return {};
    // The further an addition is from any request, the less likely each request makes one.
    size.blur(static_cast<uint8_t>(std::min<size_t>(analysis_.contexts.routeTo(addition).edges.size() / 2, 6)));
    return size.scale(perItem(query.measure));
  }
  // Each object has a collection of its own, and a loop among the callers may well go over the objects.
  const bool isOnePerObject =
      isField(program_, program_.unwrap(target)) && program_[allocation].function != program_[addition].function;
  const bool isGroup =
      !isOnePerObject && program_[allocation].function == program_[addition].function && startsGroup(code_, allocation);
  Size size = repetitions(addition, isOnePerObject || isGroup ? program_.functionAt(addition).body : allocation, query)
                  .scale(perItem(query.measure));
  if (isOnePerObject && !size.isClients()) return {};
  size.shape = Shape::Unknown;
  for (const NodeId item :
       isAssign ? std::vector{program_.second(addition)}
                : Call(program_, addition).bases(adds->from.empty() ? models::Operand() : adds->from[0])) {
    if (program_.is(item, Kind::Spread)) size.join(allPages(measure(item + 1, query), size, addition));
    if (!program_.is(item, Kind::Spread) && query.measure == Measure::Bytes) size.join(measure(item, query));
  }
  if (const NodeId limit = analysis_.guards.capOn(object); limit != kNone)
    size.cap(measure(limit, query.whole(Measure::Value)).scale(perItem(query.measure)), limit);
  size.shape = Shape::Unknown;
  size.isPart = isGroup;
  return size;
}

// A `while` that collects one page of a query on each turn ends with all the rows.
Size Sizes::allPages(Size page, const Size& turns, NodeId addition) const {
  if (page.origin != Origin::Rows || turns.origin != Origin::Unknown) return page;
  NodeId loop = addition;
  while (!program_.is(loop, Kind::Loop) && !program_.is(loop, Kind::ForEach) && !program_.is(loop, Kind::Function))
    loop = program_[loop].parent;
  if (!program_.is(loop, Kind::Loop) || !program_.contains(loop, page.source)) return page;
  return {.origin = Origin::Rows, .shape = Shape::List, .source = page.source};
}

// How often `node` can run after `since` has run once.
Size Sizes::repetitions(NodeId node, NodeId since, const Query& query, int depth) {
  Size size = Size::constant(1, Shape::Unknown, node);
  const auto multiply = [&](Size factor) {
    if (size.origin == Origin::Constant && factor.origin == Origin::Constant) factor.scale(size.max);
    size.join(factor);
  };
  for (; !program_.is(node, Kind::Function); node = program_[node].parent) {
    if (program_.contains(node, since)) return size;
    if (program_.is(node, Kind::Loop) || program_.is(node, Kind::ForEach)) multiply(turnsOf(node, query));
  }
  if (program_.contains(node, since)) return size;
  const std::span<const EdgeId> callers = code_.graph.into(program_[node].value);
  if (depth == kMaxCallsToLoop || callers.empty() || callers.size() > kMaxAdditions) return {};
  for (const EdgeId id : callers) {
    const Edge& edge = code_.graph[id];
    if (--stepsLeft_ < 0) return {};
    if (edge.when == When::Each) multiply(turnsOf(edge.site, query));
    multiply(edge.when > When::Microtask ? Size() : repetitions(edge.site, since, query, depth + 1));
  }
  return size;
}

// What an assignment that extends its own target adds up to.
Size Sizes::accumulated(NodeId assign, const Query& query) {
  const NodeId place = assign + 1;
  if (program_[assign].op == Op::None && !extends(code_, program_.second(assign), place)) return Size::nothing();
  // A counter grows in value alone.
  if (query.measure != Measure::Value && program_.is(program_.second(assign), Kind::Number)) return Size::nothing();
  const std::span<const NodeId> definitions =
      program_.is(place, Kind::Variable) ? program_.definitions(program_[place].value) : std::span<const NodeId>();
  const FunctionId owner = definitions.empty() ? kNone : program_.variable(program_[place].value).function;
  if (owner != kNone && (program_.function(owner).parent != kNone || owner == program_[assign].function)) {
    const NodeId start = definitions[0] == assign ? program_.function(owner).body : definitions[0];
    Size size = repetitions(assign, start, query).scale(perItem(query.measure));
    size.shape = Shape::Unknown;
    size.isPart = false;
    return size;
  }
  const bool lasts = owner != kNone || (program_.is(program_.rootOf(place), Kind::This) &&
                                        !analysis_.contexts.serves(program_.functionAt(assign).node));
  const bool isCollection = program_[assign].op == Op::None && !program_.is(program_.second(assign), Kind::Binary);
  if (!lasts || !isCollection || !analysis_.contexts.serves(assign)) return {};
  return {.origin = Origin::State, .source = assign};
}

}  // namespace stallcheck::analysis
