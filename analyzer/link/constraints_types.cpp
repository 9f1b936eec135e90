// Declared types, and what depends on which classes extend which.
#include <algorithm>

#include "link/constraints.h"

namespace stallcheck::link {

using Do = Watch::Kind;

Slot Constraints::visitType(NodeId node) {
  const NodeId first = program_.firstChild(node);
  if (first == kNone) return kNone;
  if (program_[node].op == Op::NamedType) {
    const Slot name = visit(first);
    const auto [entry, added] = loads_.try_emplace(pairKey(name, kNone), kNone);
    if (added) entry.value() = heap_.derive(name, Do::LoadInstances);
    const Slot instances = entry->second;
    for (const NodeId argument : program_.children(node).from(1)) visit(argument);
    return instances;
  }
  Slot any = kNone;
  for (const NodeId part : program_.children(node)) any = either(any, visit(part));
  if (program_[node].op != Op::ListType || any == kNone) return any;
  const auto [entry, added] = loads_.try_emplace(pairKey(any, kNone - 1), kNone);
  if (added) {
    const ObjectId list = heap_.newObject({.kind = Object::Kind::List, .isInterface = true, .site = node});
    heap_.watch(any, {Do::CopyType, heap_.elements(list)});
    entry.value() = heap_.holding(list);
  }
  return entry->second;
}

// A cast may lie, so the type adds to the value and filters nothing.
Slot Constraints::visitTyped(NodeId node) {
  const Slot value = visit(Typed(program_, node).value);
  const Slot type = visit(Typed(program_, node).type);
  // A literal is known exactly, and its type would only bring in the type's other implementations.
  if (type == kNone || program_.is(Typed(program_, node).value, Kind::Object) ||
      program_.is(Typed(program_, node).value, Kind::New))
    return value;
  const Slot both = heap_.newSlot();
  heap_.copy(value, both);
  watchLater(type, {Do::CopyType, both});
  return both;
}

void Constraints::declareType(Slot slot, Slot type) {
  if (type != kNone) declaredTypes_.emplace_back(slot, type);
}

void Constraints::watchLater(Slot slot, const Watch& watch) {
  knowsHierarchy_ ? heap_.watch(slot, watch) : void(waiting_.emplace_back(slot, watch));
}

void Constraints::extend(ObjectId instance, ObjectId base) {
  if (heap_[base].kind == Object::Kind::Function) return heap_.inherit(instance, heap_.instanceOf(base));
  if (heap_[base].kind != Object::Kind::Library && base != Heap::kForeign) return;
  if (!heap_[instance].isInterface) linked_.librarySubclasses.push_back(instance);
  if (base == Heap::kForeign) return;
  for (const models::Api* api : library_.apis(heap_[base].path)) {
    if (!api->decorates.empty()) subclasses.emplace_back(instance, api);
  }
  // Its own copy: the library's shared value would pass fields between unrelated subclasses.
  const models::PathId path = library_.result(heap_[base].path);
  if (path == models::kNoPath) return;
  const Object own{.kind = Object::Kind::Library, .behaves = true, .site = heap_[instance].site, .path = path};
  heap_.inherit(instance, heap_.newObject(own));
}

// What a subclass gives its base's constructor goes into its own instances' field, and not into its siblings'.
void Constraints::separateInheritedFields(NodeId subclass, tsl::robin_set<NodeId>& separated) {
  if (heap_.count(values_.slots[Class(program_, subclass).base]) != 1) return;
  const ObjectId self = *values_.objects(subclass);
  const FunctionId inherited = heap_[*values_.objects(Class(program_, subclass).base)].function;
  if (inherited == kNone) return;
  NodeId superCall = kNone;
  if (const FunctionId own = heap_[self].function; own != kNone) {
    program_.eachOwn(program_.function(own).body, [&](NodeId node) {
      if (program_.is(node, Kind::Call) && program_.is(CallSite(program_, node).callee, Kind::Super)) superCall = node;
    });
    if (superCall == kNone) return;
    for (const NodeId argument : program_.children(superCall)) {
      if (program_.is(argument, Kind::Spread)) return;
    }
  }
  const auto functionOf = [&](NodeId store) { return program_[store].function; };
  for (const NodeId store : std::ranges::equal_range(parameterStores_, inherited, {}, functionOf)) {
    const NodeId parameter = program_.parameterRead(Assign(program_, store).value);
    const uint32_t position = program_.positionOf(parameter);
    const NodeId argument = superCall == kNone ? kNone : program_.child(superCall, position + 1);
    const Slot field = heap_.ownField(heap_.instanceOf(self), program_[Assign(program_, store).target].name(), store);
    if (superCall == kNone) inheritedFields_[self].push_back({position, field});
    if (argument != kNone) heap_.copy(values_.slots[argument], field);
    // A container may pass what no call shows, and then only the base's annotation tells what it is.
    const NodeId passed = program_.parameterRead(argument);
    const bool isUntyped =
        superCall == kNone || (passed != kNone && !program_.is(program_.firstChild(passed), Kind::Type));
    for (const NodeId part : program_.children(parameter)) {
      if (isUntyped || !program_.is(part, Kind::Type)) heap_.copy(values_.slots[part], field);
    }
    separated.insert(store);
  }
}

void Constraints::useHierarchy() {
  knowsHierarchy_ = true;
  std::ranges::stable_sort(parameterStores_, {}, [&](NodeId store) { return program_[store].function; });
  tsl::robin_set<NodeId> separated;
  for (const NodeId type : classes_) separateInheritedFields(type, separated);
  for (const NodeId store : parameterStores_) {
    heap_.enterFile(program_.fileOf(store));
    const NodeId owner = program_.classAround(store);
    const Slot holder = separated.contains(store) && owner != kNone
                            ? heap_.holding(heap_.instanceOf(*values_.objects(owner)))
                            : values_.slots[Assign(program_, store).object];
    heap_.watch(holder, {Do::Store, values_.slots[Assign(program_, store).value],
                         program_[Assign(program_, store).target].name(), store});
  }
  // A class's type stands for all its instances, so any other instance that arrives has come by a path that cannot be.
  for (const auto& [slot, type] : std::exchange(declaredTypes_, {})) {
    bool isClass = heap_.count(type) > 0;
    for (const ObjectId object : heap_.contents(type))
      isClass &= heap_[object].kind == Object::Kind::Instance && heap_[object].behaves && !heap_[object].isInterface;
    if (isClass) heap_.seal(slot);
    heap_.watch(type, {Do::CopyType, slot});
  }
  for (const auto& [slot, watch] : std::exchange(waiting_, {})) heap_.watch(slot, watch);
}

}  // namespace stallcheck::link
