// Variables and fields.
#include <algorithm>

#include "summaries/interpreter.h"

namespace stallcheck::summaries {
namespace {

constexpr size_t kMaxSources = 24;
// A field that is read from this many kinds of object is hardly the one that a given store sets.
constexpr size_t kManyHolders = 4;

bool hasManyHolders(const Code& code, NodeId member) {
  size_t holders = 0;
  for (link::Lists<ObjectId>::Range each = code.values.objects(Member(code.program, member).object);
       !each.empty() && holders < kManyHolders; ++each)
    ++holders;
  return holders == kManyHolders;
}

// Whether an assignment to a member is to one of the project's objects that exist before any request.
bool isLongLived(const Code& code, const Contexts& contexts, NodeId store) {
  for (const ObjectId id : code.values.objects(Assign(code.program, store).object)) {
    const link::Object& holder = code.values.heap[id];
    if (holder.path == models::kNoPath && holder.site != kNone &&
        (code.program[holder.site].function == kNone || !contexts.serves(holder.site)))
      return true;
  }
  return false;
}

Bound kept(const Bound& bound, Measure measure) {
  return bound.map([measure](Size& size) { size.keep(measure); });
}

const models::Data* modelOfMember(const Code& code, NodeId object, Name name) {
  for (const ObjectId id : code.values.objects(object)) {
    const models::PathId owner = code.values.heap[id].path;
    const models::PathId path =
        owner == models::kNoPath ? owner : code.values.library.member(owner, code.program.text(name));
    if (const models::Data* model = path == models::kNoPath ? nullptr : code.values.library.data(path)) return model;
  }
  return nullptr;
}

}  // namespace

// What another function stored is a cell. It came by that function's callers, which are no path to this use.
Bound Interpreter::seenFrom(NodeId use, const Bound& bound, NodeId origin) {
  if (program_.contains(program_.functionAt(origin).node, use)) return bound;
  Size size = inAnyCaller(bound, origin);
  size.calls = kNone;
  size.entry = kNone;
  size.selectedAt = kNone;
  return size;
}

Bound Interpreter::throughObjects(NodeId node, const Query& query) {
  Bound bound = Size::nothing();
  bool isKnown = false;
  for (const ObjectId id : code_.values.objects(node)) {
    const link::Object& value = code_.values.heap[id];
    isKnown |= value.kind != link::Object::Kind::Foreign;
    if (program_.is(value.site, Kind::Object) || program_.is(value.site, Kind::Array))
      bound.join(memo_.ask(Memo::Topic::Definition, value.site, query,
                           [&] { return seenFrom(kNone, measure(value.site, query), value.site); }));
  }
  return isKnown || program_.is(node, Kind::This) ? bound : Bound();
}

// An object that is made for a request has fields of its own, so they depend on the receiver.
Bound Interpreter::self(NodeId node, const Query& query) {
  const FunctionId owner = program_.thisOwner(program_[node].function);
  if (query.steps.empty() || !Steps::isField(query.steps.top()) ||
      fieldOf(node, query.steps.field()).initialisers.empty())
    return throughObjects(node, query);
  const bool isConstructor = (program_.function(owner).flags & ir::kConstructor) != 0;
  return isConstructor ? constructed(owner, query) : Bound(Symbol{owner, kNone, query});
}

const Interpreter::Field& Interpreter::fieldOf(NodeId object, Name name) {
  const auto [entry, added] = fields_.try_emplace(link::pairKey(code_.values.slots[object], name));
  Field& field = entry->second;
  if (!added || name == kNone) return field;
  field.model = modelOfMember(code_, object, name);
  for (const NodeId store : code_.values.stores(object, name, kMaxSources)) {
    if (analysis_.contexts.roleOf(store) == Role::Test) continue;
    const bool initialises =
        program_.is(store, Kind::Assign) && program_.is(Assign(program_, store).object, Kind::This) &&
        (program_.functionAt(store).flags & ir::kConstructor) != 0 && analysis_.contexts.serves(store);
    (initialises ? field.initialisers : field.stores).push_back(store);
  }
  return field;
}

Bound Interpreter::member(NodeId node, const Query& query) {
  const Name name = program_[node].name();
  const NodeId collection = query.steps.empty() ? measured(code_, node) : kNone;
  if (collection != kNone && query.measure != Measure::Value) return Size::constant(1, Shape::Number, node);
  Bound length = collection == kNone ? Bound() : measure(collection, {Measure::Items});
  // `size` is also a common name for a plain field.
  if (collection != kNone && name != program_.names().size) return length;
  if (query.steps.full()) return {};

  const Field& field = fieldOf(Member(program_, node).object, name);
  Bound bound = field.model != nullptr ? data(*field.model, node, query)
                                       : measure(Member(program_, node).object, query.then(query.steps.push(name)));
  if (field.model == nullptr) {
    const auto lasts = [&](NodeId store) {
      const auto [known, isNew] = isLongLived_.try_emplace(store);
      if (isNew) known.value() = isLongLived(code_, analysis_.contexts, store);
      return known->second;
    };
    const auto stored = [&](std::span<const NodeId> stores, bool mayMix) {
      Bound all = Size::nothing();
      for (const NodeId store : stores) {
        if (program_.is(store, Kind::Assign)) {
          Bound one = seenFrom(node, definition(store, query), store);
          const bool isElsewhere = !program_.contains(program_.functionAt(store).node, node);
          if (isElsewhere && lasts(store)) one = kept(one, query.measure);
          const bool mixes = mayMix && isElsewhere;
          all.join(mixes ? one.map([node](Size& size) { size.mix(node); }) : one);
        } else if (program_.is(program_[store].parent, Kind::Class)) {
          all.join(seenFrom(node, measure(Property(program_, store).value, query), store));
        }
      }
      return all;
    };
    // Where the object cannot be traced to its `new`, it may be any that was made.
    if (!field.initialisers.empty() && !(bound.isKnown() && bound.size().isProven())) {
      bound = bound.with(stored(field.initialisers, hasManyHolders(code_, node)), [](Size& size, const Size& any) {
        if (size.origin == Origin::Nothing || (size.origin == Origin::Unknown && size.bound == kNone)) size = any;
      });
    }
    bound.join(stored(field.stores, hasManyHolders(code_, node)));
  }
  bound = guarded(bound, node, name, query);
  if (collection == kNone) return bound;
  return bound.with(length, [](Size& size, const Size& count) {
    if (count.shape == Shape::Keyed) size = count;
  });
}

std::vector<NodeId> Interpreter::reachingDefinitions(NodeId use) const {
  const std::span<const NodeId> all = program_.definitions(program_[use].variable());
  if (all.size() <= 1) return {all.begin(), all.end()};
  std::vector<NodeId> found;
  const auto firstLater = std::ranges::upper_bound(all, use);
  NodeId killer = kNone;
  for (auto at = firstLater; at != all.begin() && killer == kNone && found.size() < kMaxSources;) {
    const NodeId node = *--at;
    if (program_.is(node, Kind::Assign) && program_.contains(node, use)) continue;
    found.push_back(node);
    const bool overwrites = program_.is(node, Kind::Assign) && program_[node].op == Op::None &&
                            program_.is(program_[node].parent, Kind::Block);
    if (overwrites && program_[node].function == program_[use].function &&
        program_.contains(program_[node].parent, use))
      killer = node;
  }
  std::ranges::reverse(found);
  if (killer == kNone && !found.empty() && found[0] != all[0] && found.size() == kMaxSources) found[0] = all[0];
  // Later ones reach it round a loop, or from another function.
  NodeId loop = kNone;
  for (NodeId node = use; !program_.is(node, Kind::Function) && (killer == kNone || node > killer);
       node = program_[node].parent) {
    if (program_.is(node, Kind::Loop) || program_.is(node, Kind::ForEach)) loop = node;
  }
  const auto first =
      firstLater != all.begin() && program_.contains(*(firstLater - 1), use) ? firstLater - 1 : firstLater;
  for (auto at = first; at != all.end() && at - first < static_cast<ptrdiff_t>(kMaxSources); ++at) {
    const bool isElsewhere = program_[*at].function != program_[use].function ||
                             program_.variable(program_[use].variable()).function != program_[use].function;
    if (isElsewhere || (loop != kNone && program_.contains(loop, *at))) found.push_back(*at);
  }
  return found;
}

Bound Interpreter::variable(NodeId use, const Query& query) {
  const VariableId id = program_[use].variable();
  const link::Variable& declared = program_.variable(id);
  const std::vector<NodeId> definitions = reachingDefinitions(use);
  Bound bound = definitions.empty() && declared.function == kNone ? Size() : Size::nothing();
  for (const NodeId node : definitions) {
    // A query's text that is put together in steps cannot be read.
    if (query.measure == Measure::Selection && program_[node].op == Op::Add) return {};
    // A local that a callback sets, as in a stream's listener, still belongs to this one call.
    const bool isLocal = declared.function != kNone && program_.function(declared.function).parent != kNone;
    const bool isCell = !isLocal && !program_.contains(program_.functionAt(node).node, use) && !isField(program_, use);
    const Bound value = isLocal ? definition(node, query) : seenFrom(use, definition(node, query), node);
    bound.join(isCell ? kept(value, query.measure) : value);
  }
  if (isField(program_, use) && query.steps.empty() && query.measure == Measure::Value) {
    // A field that nothing assigns is read from bytes that were cast or copied to its struct.
    if (definitions.empty())
      bound.join(measure(Member(program_, use).object, query.then(query.steps.push(declared.name))));
    // All objects share the one place, so what one of them is given proves nothing about another.
    if (definitions.size() > 1) {
      bound = bound.map([](Size& size) {
        if (size.isProven() && !size.isClients()) size = {.shape = Shape::Number};
      });
    }
  }
  for (const NodeId writer : code_.graph.writersOf(id)) {
    if (writer > use && program_[writer].function == program_[use].function) continue;
    bound.join(memo_.ask(Memo::Topic::Definition, writer, query, [&] {
      return copied(Call(program_, writer), code_.graph.apiAt(writer)->writes->from, query);
    }));
  }
  if (query.awaited && query.steps.empty()) bound = withLaterClauses(bound, use, query);
  return guarded(bound, use, declared.name, query);
}

Bound Interpreter::definition(NodeId node, const Query& query) {
  return memo_.ask(Memo::Topic::Definition, node, query, [&]() -> Bound {
    if (program_.is(node, Kind::Parameter)) return parameter(node, query);
    if (program_.is(node, Kind::ForEach)) {
      if (query.steps.full()) return {};
      const bool overKeys = (program_[node].flags & ir::kKeys) != 0;
      return measure(ForEach(program_, node).collection, query.then(query.steps.push(Steps::kElement)))
          .map([overKeys, item = ForEach(program_, node).variable](Size& size) {
            if (overKeys && !size.isClients()) size = {.shape = Shape::Text};
            size.selectedAt = item;
          });
    }
    const Op op = program_[node].op;
    const bool replaces = op == Op::None || op == Op::Or || op == Op::Nullish || op == Op::And;
    Bound bound = replaces || (op == Op::Add && query.measure != Measure::Value)
                      ? measure(Assign(program_, node).value, query)
                      : Size::nothing();
    if (query.steps.empty() && (op == Op::None || op == Op::Add)) bound.join(accumulated(node, query));
    if (!replaces && op != Op::Add && op != Op::Subtract) bound.join(Size());
    return bound;
  });
}

}  // namespace stallcheck::summaries
