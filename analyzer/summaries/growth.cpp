// Lists and objects, and how much is added to them.
#include <algorithm>
#include <cmath>

#include "summaries/interpreter.h"

namespace stallcheck::summaries {
namespace {

constexpr size_t kMaxAdditions = 16;
constexpr size_t kMaxMembers = 64;
constexpr int kMaxCallsToLoop = 4;
constexpr size_t kNearCalls = 2;
constexpr size_t kFewCallers = 3;

double perItem(Measure measure) { return measure == Measure::Bytes ? kBytesPerRecord : 1; }

// The size of one item for each turn. A count that came from bytes or characters goes back to as many.
Bound oneEach(const Bound& turns, Measure measure) {
  if (measure != Measure::Bytes) return turns;
  return turns.map([](Size& size) {
    if (size.shape != Shape::Text) size.scale(size.isByBytes ? kBytesPerClientItem : kBytesPerRecord);
  });
}

// Whether a value is built from the place that it is assigned to, as in `all = [...all, one]`.
bool extends(const Code& code, NodeId value, NodeId place) {
  const Program& program = code.program;
  value = program.unwrap(value);
  if (program.is(value, Kind::Array) || program.is(value, Kind::Object)) {
    for (const NodeId part : program.children(value)) {
      if (program.is(part, Kind::Spread) && program.samePlace(Unary(program, part).operand, place))
        return program.child(value, 1) != kNone;
    }
  }
  if (program.is(value, Kind::Binary) && program[value].op == Op::Add)
    return program.samePlace(Binary(program, value).left, place);
  const models::Api* api = code.graph.apiAt(value);
  if (api == nullptr || !api->work || api->work->kind != models::Work::Kind::Copy || !api->max.empty()) return false;
  const Call call(program, value);
  if (call.arguments.empty() || (api->makes && api->makes->count.size() == 1)) return false;
  if (program.samePlace(call.receiver, place)) return true;
  for (const NodeId argument : call.arguments) {
    if (program.samePlace(argument, place) ||
        (program.is(argument, Kind::Array) && program.samePlace(program.firstChild(argument), place)))
      return true;
  }
  return false;
}

// A collection that is stored under a key when that is first seen also takes what later turns add.
bool startsGroup(const Code& code, NodeId allocation) {
  const Program& program = code.program;
  const NodeId user = program.consumer(allocation);
  if (program.is(user, Kind::Binary))
    return program.is(program.unwrap(Binary(program, user).left), Kind::Index) ||
           program.is(program.unwrap(Binary(program, user).left), Kind::Call);
  const models::Api* api = code.graph.apiAt(user);
  const bool isStoredByKey = (api != nullptr && api->adds && !api->adds->key.empty()) ||
                             (program.is(user, Kind::Assign) && program.is(Assign(program, user).target, Kind::Index));
  if (!isStoredByKey || program[user].op != Op::None) return isStoredByKey;
  const NodeId around = program[user].parent;
  return program.is(program.is(around, Kind::Block) ? program[around].parent : around, Kind::If);
}

NodeId keyOf(const Code& code, NodeId addition) {
  const Program& program = code.program;
  return program.is(addition, Kind::Assign) ? Subscript(program, Assign(program, addition).target).key
                                            : Call(program, addition).plain(code.graph.apiAt(addition)->adds->key);
}

// The function that declares the table which a bucket is kept in, or else the one that adds to the bucket.
FunctionId holderOf(const Program& program, NodeId addition, NodeId bucket) {
  const NodeId root = bucket == kNone ? kNone : program.rootOf(program.unwrap(bucket));
  const FunctionId holder =
      program.is(root, Kind::Variable) ? program.variable(program[root].variable()).function : kNone;
  return holder != kNone && program.function(holder).parent != kNone ? holder : program[addition].function;
}

}  // namespace

Bound Interpreter::list(NodeId node, const Query& query) {
  if (query.measure == Measure::Value && query.steps.empty()) return Size::nothing();
  if (!query.steps.empty() && Steps::isField(query.steps.top())) return Size::nothing();
  Bound bound = Size::nothing();
  uint32_t count = 0;
  for (const NodeId element : program_.children(node)) {
    const bool isSpread = program_.is(element, Kind::Spread);
    if (++count > kMaxMembers && !isSpread) continue;
    if (query.steps.empty()) {
      if (isSpread) bound.join(measure(Unary(program_, element).operand, query));
      if (!isSpread && query.measure == Measure::Bytes) bound.join(measure(element, {Measure::Bytes}));
    } else if (isSpread || query.steps.top() == Steps::kElement || query.steps.top() == Steps::position(count - 1)) {
      bound.join(measure(element, query.then(query.steps.pop())));
    }
  }
  if (query.steps.empty()) {
    bound.join(Size::constant(count, Shape::List, node));
    bound = bound.shaped(Shape::List);
  }
  bound.join(added(node, query));
  return bound;
}

Bound Interpreter::object(NodeId node, const Query& query) {
  Bound bound = Size::nothing();
  const bool wantsField = !query.steps.empty() && Steps::isField(query.steps.top());
  // The last definition of a field replaces what a spread brought.
  const auto defines = [&](NodeId member) {
    return wantsField && program_.is(member, Kind::Property) && program_[member].name() == query.steps.top();
  };
  NodeId first = node;
  for (const NodeId member : program_.children(node)) first = defines(member) ? member : first;
  uint32_t count = 0;
  for (const NodeId member : program_.children(node)) {
    const NodeId value = Property(program_, member).value;
    ++count;
    if (member < first) continue;
    if (program_.is(member, Kind::Spread)) {
      bound.join(measure(value, query));
    } else if (wantsField) {
      if (member == first) bound = measure(value, query.then(query.steps.pop()));
    } else if (query.steps.empty() && query.measure == Measure::Items) {
      if (program_.is(member, Kind::Property) && program_[member].name() == program_.names().length)
        return measure(value, {Measure::Value});
    } else if (count <= kMaxMembers) {
      bound.join(query.steps.empty() ? measure(value, {query.measure}).map([](Size& size) {
        size.nesting += size.nesting < UINT8_MAX ? 1 : 0;
      })
                                     : measure(value, query.then(query.steps.pop())));
    }
  }
  if (wantsField) return bound;
  if (query.steps.empty()) {
    bound.join(Size::constant(count, Shape::Object, node));
    bound = bound.shaped(Shape::Object);
  }
  bound.join(added(node, query));
  return bound;
}

Bound Interpreter::addedItems(NodeId addition, const Query& query) {
  if (program_.is(addition, Kind::Assign)) return measure(Assign(program_, addition).value, query);
  return operands(Call(program_, addition), code_.graph.apiAt(addition)->adds->from, query);
}

// What `push`, `set` and the like put into the collection that this node makes: how much, or an element.
Bound Interpreter::added(NodeId allocation, const Query& query) {
  const link::Heap& heap = code_.values.heap;
  Bound bound = Size::nothing();
  for (const ObjectId object : code_.values.objects(allocation)) {
    if (heap[object].site != allocation || heap.additions(object).empty()) continue;
    bound.join(memo_.ask(Memo::Topic::Added, allocation, query, [&] { return addedTo(allocation, object, query); }));
  }
  return bound;
}

Bound Interpreter::addedTo(NodeId allocation, ObjectId object, const Query& query) {
  std::vector<NodeId> additions;
  for (const NodeId addition : code_.values.heap.additions(object)) {
    const models::Api* api = code_.graph.apiAt(addition);
    if ((program_.is(addition, Kind::Assign) || (api != nullptr && api->adds)) &&
        analysis_.contexts.roleOf(addition) != Role::Test)
      additions.push_back(addition);
  }
  // Those beside the allocation first: the others may come from a helper that many collections pass through.
  // Which of those are kept must not depend on the names of their files.
  std::ranges::sort(additions, {}, [&](NodeId node) {
    return std::tuple(program_.fileOf(node) != program_.fileOf(allocation), program_.indexInFile(node), node);
  });
  additions.resize(std::min(additions.size(), kMaxAdditions));
  Bound bound = Size::nothing();
  for (const NodeId addition : additions) {
    Bound more = query.steps.empty() ? growth(allocation, object, addition, query)
                                     : addedItems(addition, query.then(query.steps.pop()));
    const link::Function& owner = program_.functionAt(allocation);
    if (!program_.contains(owner.node, addition) || owner.parent == kNone) {
      // What many callers keep under their own keys, as in a cache, is not what any one of them reads back.
      const bool isShared = !query.steps.empty() && !more.isKnown() &&
                            program_.parameterRead(program_.unwrap(keyOf(code_, addition))) != kNone &&
                            callersOf(program_[addition].function).size() > kFewCallers;
      more = seenFrom(kNone, more, addition);
      if (isShared) more = more.map([addition](Size& size) { size.mix(addition); });
    }
    bound.join(more.map([allocation, isWhole = query.steps.empty(), what = query.measure,
                         lasts = outlivesRequests(allocation, addition)](Size& size) {
      if (lasts) size.keep(what);
      size.selectedAt = isWhole ? allocation : kNone;
      size.isPart |= !isWhole && size.isClients();
    }));
  }
  return bound;
}

bool Interpreter::outlivesRequests(NodeId allocation, NodeId addition) const {
  const Contexts& contexts = analysis_.contexts;
  const FunctionId owner = program_[allocation].function;
  const link::Function& function = program_.function(owner);
  if (!contexts.serves(addition)) return false;
  if (!contexts.serves(allocation))
    return contexts.phaseOf(allocation) <= Phase::StartUp || function.parent == kNone ||
           owner != program_[addition].function;
  const NodeId user = program_.consumer(allocation);
  if (!program_.is(user, Kind::Assign)) return false;
  if (program_.is(Assign(program_, user).target, Kind::Variable)) {
    const FunctionId holder = program_.variable(program_[Assign(program_, user).target].variable()).function;
    if (holder != kNone) return program_.function(holder).parent == kNone;
    if (!isField(program_, Assign(program_, user).target)) return true;
  }
  return (function.flags & ir::kConstructor) != 0 && contexts.startsUp(owner);
}

// Far from any entry point, an addition is more often one for each plug-in or worker than one for each request.
Size Interpreter::stateAt(NodeId addition, bool isClients) const {
  const double traffic = program_.languageOf(addition) == ir::Language::Cxx ? assumed().nativeState : assumed().state;
  const bool isNear = analysis_.contexts.routeTo(addition).edges.size() <= kNearCalls;
  const bool isOperators = analysis_.contexts.exposures().at(addition).exposure <= Exposure::Operator;
  return {.origin = Origin::State,
          .expected = (isNear || isClients) && !isOperators ? traffic : assumed().registry,
          .source = addition};
}

Bound Interpreter::stateGrowth(ObjectId object, NodeId addition, NodeId key) {
  const Size given =
      inAnyCaller(key != kNone ? measure(key, {Measure::Bytes}) : addedItems(addition, {Measure::Bytes}), addition);
  // Keys that come from constants or settings are few.
  if (key != kNone && given.origin <= Origin::Config) return {};
  Size size = stateAt(addition, given.isClients() && given.mixedAt == kNone);
  if (analysis_.guards.isPruned(object)) size.expected = std::min(size.expected, assumed().connections);
  // An object whose maker is not known may as well be made for each request.
  const NodeId allocation = code_.values.heap[object].site;
  if (analysis_.contexts.phaseOf(allocation) >= Phase::Unknown &&
      program_.languageOf(allocation) == ir::Language::JavaScript)
    size.mix(allocation);
  if (const NodeId limit = analysis_.guards.capOn(object); limit != kNone)
    size.cap(inAnyCaller(measure(limit, {Measure::Value}), limit), limit);
  return size;
}

Bound Interpreter::growth(NodeId allocation, ObjectId object, NodeId addition, const Query& query) {
  const bool isAssign = program_.is(addition, Kind::Assign);
  const models::Flow* adds = isAssign ? nullptr : &*code_.graph.apiAt(addition)->adds;
  const NodeId target = isAssign ? Assign(program_, addition).object : Call(program_, addition).plain(adds->to);
  const NodeId key = keyOf(code_, addition);
  const NodeId keyValue = code_.values.resolve(key);
  const bool wrapsRound =
      keyValue != kNone && (program_[keyValue].op == Op::Remainder || program_[keyValue].op == Op::BitAnd);
  if (program_.is(keyValue, Kind::String) || program_.is(keyValue, Kind::Number) || wrapsRound) return Size::nothing();
  // `counts[key] += 1` changes an entry that is there already.
  const bool changesEntry = program_[addition].op != Op::None && program_[addition].op < Op::And;
  if (isAssign && (changesEntry || (program_[addition].flags & ir::kInPlace) != 0)) return Size::nothing();

  const bool holdsMany =
      target != kNone && !code_.values.objects(target).empty() && !(++code_.values.objects(target)).empty();
  // A helper that adds to whatever it is given may get this collection only at start-up, or on another path.
  const std::span<const EdgeId> callers = code_.graph.into(program_[addition].function);
  const bool isReducer =
      std::ranges::all_of(callers, [&](EdgeId edge) { return code_.graph[edge].when == When::Each; });
  const bool isSharedHelper = holdsMany && !isReducer &&
                              program_.parameterRead(program_.rootOf(program_.unwrap(target))) != kNone &&
                              !program_.contains(program_.functionAt(allocation).node, addition);
  if (outlivesRequests(allocation, addition))
    return isSharedHelper ? Bound() : stateGrowth(object, addition, key).scaled(perItem(query.measure));

  // Each object has a collection of its own, and a loop among the callers may well go over the objects.
  const bool isOnePerObject =
      isField(program_, program_.unwrap(target)) && program_[allocation].function != program_[addition].function;
  const bool isGroup =
      !isOnePerObject && program_[allocation].function == program_[addition].function && startsGroup(code_, allocation);
  const Bound times = repetitions(
      addition, isOnePerObject || isGroup ? program_.function(holderOf(program_, addition, target)).body : allocation);
  Bound bound = oneEach(times, query.measure).shaped(Shape::Unknown);
  for (const NodeId item :
       isAssign ? std::vector{Assign(program_, addition).value}
                : Call(program_, addition).bases(adds->from.empty() ? models::Operand() : adds->from[0])) {
    if (program_.is(item, Kind::Spread))
      bound.join(gathered(measure(Unary(program_, item).operand, query), times, addition, query.measure));
    if (!program_.is(item, Kind::Spread) && query.measure == Measure::Bytes) bound.join(measure(item, query));
  }
  if (const NodeId limit = analysis_.guards.capOn(object); limit != kNone)
    bound = bound.capped(measure(limit, {Measure::Value}).scaled(perItem(query.measure)), limit);
  return bound.map([isOnePerObject, isGroup, isSharedHelper, addition](Size& size) {
    if (isOnePerObject && !size.isClients()) size = {};
    size.shape = Shape::Unknown;
    size.isTyped = false;
    size.isPart = isGroup;
    // A client can put every item under one key; stored data spreads over many.
    if (isGroup && size.grows()) size.expected = size.judged() / assumed().groups;
    if (isSharedHelper) size.mix(addition);
  });
}

// All that a loop collects, one list on each turn. A `while` that fetches a page each time ends with the whole list.
Bound Interpreter::gathered(const Bound& page, const Bound& turns, NodeId addition, Measure what) {
  NodeId loop = addition;
  while (!program_.is(loop, Kind::Loop) && !program_.is(loop, Kind::ForEach) && !program_.is(loop, Kind::Function))
    loop = program_[loop].parent;
  if (!program_.is(loop, Kind::Loop)) return page;
  return page.with(turns, [&program = program_, loop, what](Size& size, const Size& times) {
    const bool isFetchedEachTurn =
        size.allPages > 0 &&
        (program.contains(loop, size.source) || (size.selectedAt != kNone && program.contains(loop, size.selectedAt)));
    if (!isFetchedEachTurn) return;
    size.expected = size.allPages * perItem(what);
    if (size.origin < Origin::Presumed) size.origin = Origin::Rows;
    size.max = times.max > 0 && size.max > 0 ? size.max * times.max : size.max;
    size.shape = Shape::List;
    size.bound = std::isinf(size.max) ? kNone : loop;
  });
}

// How often `node` can run after `since` has run once.
Bound Interpreter::repetitions(NodeId node, NodeId since, int depth) {
  Bound bound = Size::constant(1, Shape::Unknown, node);
  const auto multiply = [&](const Bound& factor) {
    bound = bound.with(factor, [](Size& size, Size times) {
      if (size.origin == Origin::Constant && times.origin == Origin::Constant) times.scale(size.max);
      size.join(times);
    });
  };
  for (; !program_.is(node, Kind::Function); node = program_[node].parent) {
    if (program_.contains(node, since)) return bound;
    if (program_.is(node, Kind::Loop) || program_.is(node, Kind::ForEach)) multiply(turns(node));
  }
  if (program_.contains(node, since)) return bound;
  const std::span<const EdgeId> callers = code_.graph.into(program_[node].defined());
  if (depth == kMaxCallsToLoop || callers.empty() || callers.size() > kMaxAdditions) return {};
  for (const EdgeId id : callers) {
    const Edge& edge = code_.graph[id];
    if (!allowance_.takeStep()) return Size{.isCut = true};
    if (edge.when == When::Each) multiply(turns(edge.site));
    multiply(edge.when > When::Microtask ? Bound() : repetitions(edge.site, since, depth + 1));
  }
  return widened(bound);
}

// What an assignment that extends its own target adds up to.
Bound Interpreter::accumulated(NodeId assign, const Query& query) {
  const NodeId value = program_.unwrap(Assign(program_, assign).value);
  const models::Api* api = code_.graph.apiAt(value);
  // `latest = [one, ...latest].slice(0, 50)`
  if (api != nullptr && !api->max.empty() && program_.isCall(value) && Call(program_, value).receiver != kNone)
    return withMax(accumulatedFrom(assign, program_.unwrap(Call(program_, value).receiver), query),
                   Call(program_, value), *api, query);
  return accumulatedFrom(assign, value, query);
}

Bound Interpreter::accumulatedFrom(NodeId assign, NodeId value, const Query& query) {
  const NodeId place = Assign(program_, assign).target;
  if (query.measure == Measure::Selection || (program_[assign].op == Op::None && !extends(code_, value, place)))
    return Size::nothing();
  // A counter grows in value alone.
  const std::span<const NodeId> definitions =
      program_.is(place, Kind::Variable) ? program_.definitions(program_[place].variable()) : std::span<const NodeId>();
  const bool startsAsNumber = !definitions.empty() && program_.is(definitions[0], Kind::Assign) &&
                              program_.is(program_.unwrap(Assign(program_, definitions[0]).value), Kind::Number);
  if (query.measure != Measure::Value && (startsAsNumber || program_.is(value, Kind::Number))) return Size::nothing();
  const FunctionId owner = definitions.empty() ? kNone : program_.variable(program_[place].variable()).function;
  if (owner != kNone && (program_.function(owner).parent != kNone || owner == program_[assign].function)) {
    const Bound times = repetitions(assign, definitions[0] == assign ? program_.function(owner).body : definitions[0]);
    Bound bound = oneEach(times, query.measure).map([](Size& size) {
      size.shape = Shape::Unknown;
      size.isPart = size.isTyped = false;
    });
    NodeId page =
        program_.is(value, Kind::Call) || program_.is(value, Kind::Array) ? program_.children(value).last() : kNone;
    if (program_.is(page, Kind::Spread)) page = Unary(program_, page).operand;
    if (page != kNone && query.measure != Measure::Value && !program_.samePlace(page, place))
      bound.join(gathered(measure(page, query), times, assign, query.measure));
    return bound;
  }
  const bool lasts = owner != kNone || (program_.is(program_.rootOf(place), Kind::This) &&
                                        !analysis_.contexts.serves(program_.functionAt(assign).node));
  const bool isCollection = program_[assign].op == Op::None && !program_.is(value, Kind::Binary);
  if (!lasts || !isCollection || !analysis_.contexts.serves(assign)) return {};
  return stateAt(assign, false).scale(perItem(query.measure));
}

}  // namespace stallcheck::summaries
