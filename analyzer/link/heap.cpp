// Objects, fields and what each kind of watch does. heap_waves.cpp decides what a slot takes, and when.
#include "link/heap.h"

#include <algorithm>

#include "link/views.h"

namespace stallcheck::link {
namespace {

constexpr size_t kMaxAncestors = 1024;
// A mixin or a decorator's class extends whatever it is given. With more bases than this it would join them all.
constexpr size_t kMaxSuperclasses = 3;

// In `router[verb](path, handler)`, any verb registers the handler.
models::PathId anyVerb(const models::Library& library, models::PathId router) {
  const models::PathId verb = library.member(router, "post");
  if (verb == models::kNoPath) return verb;
  const auto registers = [](const models::Api* api) { return !api->calls.empty() && api->calls[0].entry == "http"; };
  return std::ranges::any_of(library.apis(verb), registers) ? verb : models::kNoPath;
}

}  // namespace

Slot Heap::newSlot(FileId file) {
  contents_.emplace_back();
  slots_.push_back({.file = file});
  return Slot(slots_.size() - 1);
}

Slot Heap::slotOf(ObjectId owner) {
  const Object& object = objects_[owner];
  const Slot slot = newSlot(object.site == kNone ? kNone : program_.fileOf(object.site));
  if (!object.behaves && !object.isInterface) slots_[slot].owner = owner;
  return slot;
}

ObjectId Heap::newObject(const Object& object) {
  objects_.push_back(object);
  return ObjectId(objects_.size() - 1);
}

ObjectId Heap::libraryValue(models::PathId path) {
  if (path == models::kNoPath) return kForeign;
  if (libraryValues_[path] == kNone) {
    libraryValues_[path] = newObject({.kind = Object::Kind::Library, .behaves = true, .path = path});
  }
  return libraryValues_[path];
}

ObjectId Heap::instanceOf(ObjectId function) {
  if (objects_[function].instance == kNone) {
    const ObjectId instance = newObject({.kind = Object::Kind::Instance,
                                         .behaves = !objects_[function].isInterface,
                                         .isInterface = objects_[function].isInterface,
                                         .site = objects_[function].site});
    objects_[function].instance = instance;
  }
  return objects_[function].instance;
}

Slot Heap::holding(ObjectId object) {
  const Slot slot = newSlot(objects_[object].site == kNone ? kNone : program_.fileOf(objects_[object].site));
  add(slot, object);
  return slot;
}

void Heap::copy(Slot from, Slot to) {
  if (to != kNone && from != to) watch(from, {Watch::Kind::Copy, to});
}

Slot Heap::derive(Slot from, Watch::Kind kind, uint32_t key) {
  if (from == kNone) return kNone;
  const Slot result = newSlot(slots_[from].file);
  watch(from, {kind, result, key});
  return result;
}

// One such object stands for unrelated values, so what is stored in it is not kept.
bool Heap::isOpaque(ObjectId object) const {
  const Object& at = objects_[object];
  if (at.kind != Object::Kind::Library || at.site != kNone) return object == kForeign;
  return library_[at.path].members.empty() && library_[at.path].bases.empty() && library_.data(at.path) != nullptr;
}

uint32_t Heap::fieldIndex(ObjectId object, Name name, bool own) {
  const auto index = static_cast<uint32_t>(fields_.size());
  if (const auto [entry, added] = fieldIndex_.try_emplace(pairKey(object, name), index); !added) return entry->second;
  const Slot slot = slotOf(object);
  fields_.push_back({name, slot, kNone, own});
  fieldLists_.push(objects_[object].fields, index);
  if (name != program_.names().prototype && name != program_.names().constructor) copy(slot, objects_[object].anyField);
  if (own) return index;
  if (const models::PathId path = objects_[object].path; path != models::kNoPath) {
    add(slot, libraryValue(library_.member(path, program_.text(name))));
  } else if (objects_[object].kind == Object::Kind::Function && name == program_.names().prototype) {
    add(slot, instanceOf(object));
    watch(slot, {Watch::Kind::BecomeBase, kNone, instanceOf(object)});
    return index;
  }
  for (const ObjectId base : bases(object)) {
    if (mayOffer(base, name)) copy(field(base, name), slot);
  }
  return index;
}

// An index file re-exports hundreds of modules, and a field for each name in each of them would fill the heap. So a
// module is asked only for the names that it has been given, and tells its heirs when it gets another.
bool Heap::mayOffer(ObjectId object, Name name) const {
  return objects_[object].offersAll || offered_.contains(pairKey(object, name));
}

void Heap::offer(ObjectId module, Name name) {
  if (objects_[module].offersAll || !offered_.insert(pairKey(module, name)).second) return;
  offerLists_.push(objects_[module].offers, name);
  for (const ObjectId heir : heirLists_[objects_[module].heirs]) inheritField(heir, module, name);
}

void Heap::offerAll(ObjectId module) {
  if (std::exchange(objects_[module].offersAll, true)) return;
  for (const ObjectId heir : heirLists_[objects_[module].heirs]) inheritFields(heir, module);
}

bool Heap::takesFromBases(const Field& field) const { return !field.own && field.name != program_.names().prototype; }

void Heap::inheritField(ObjectId heir, ObjectId base, Name name) {
  const auto found = fieldIndex_.find(pairKey(heir, name));
  if (found != fieldIndex_.end() && takesFromBases(fields_[found->second])) {
    const Slot slot = fields_[found->second].slot;
    copy(field(base, name), slot);
  }
  offer(heir, name);
}

void Heap::inheritFields(ObjectId heir, ObjectId base) {
  if (!objects_[base].offersAll) {
    heirLists_.push(objects_[base].heirs, heir);
    for (const Name name : offerLists_[objects_[base].offers]) inheritField(heir, base, name);
    return;
  }
  for (const uint32_t index : fieldLists_[objects_[heir].fields]) {
    if (const Field own = fields_[index]; takesFromBases(own)) copy(field(base, own.name), own.slot);
  }
  offerAll(heir);
}

Slot Heap::field(ObjectId object, Name name) {
  const uint32_t index = fieldIndex(object, name, false);
  return fields_[index].slot;
}

Slot Heap::ownField(ObjectId object, Name name, NodeId definition) {
  const uint32_t index = fieldIndex(object, name, true);
  if (definition != kNone) nodeLists_.push(fields_[index].stores, definition);
  return fields_[index].slot;
}

Slot Heap::elements(ObjectId object) {
  if (objects_[object].elements == kNone) objects_[object].elements = slotOf(object);
  return objects_[object].elements;
}

Slot Heap::self(ObjectId object) {
  if (objects_[object].self == kNone) objects_[object].self = holding(object);
  return objects_[object].self;
}

Slot Heap::anyField(ObjectId object) {
  if (objects_[object].anyField != kNone) return objects_[object].anyField;
  const Slot any = objects_[object].anyField = slotOf(object);
  copy(elements(object), any);
  for (const uint32_t index : fieldLists_[objects_[object].fields]) {
    const Name name = fields_[index].name;
    if (name != program_.names().prototype && name != program_.names().constructor) copy(fields_[index].slot, any);
  }
  for (const ObjectId base : bases(object)) copy(anyField(base), any);
  return any;
}

Slot Heap::basesOf(ObjectId object) {
  if (objects_[object].bases != kNone) return objects_[object].bases;
  const Slot slot = objects_[object].bases = slotOf(object);
  watch(slot, {Watch::Kind::IsBase, kNone, object});
  return slot;
}

void Heap::inherit(ObjectId child, ObjectId base) {
  if (child != base && !isOpaque(child) && !isOpaque(base)) add(basesOf(child), base);
}

bool Heap::isSharedMixin(ObjectId instance) const {
  const NodeId type = objects_[instance].site;
  if (!program_.is(type, Kind::Class) || program_.parameterRead(program_.unwrap(Class(program_, type).base)) == kNone)
    return false;
  size_t superclasses = 0;
  for (const ObjectId base : bases(instance))
    superclasses += objects_[base].kind == Object::Kind::Instance && !objects_[base].isInterface ? 1 : 0;
  return superclasses > kMaxSuperclasses;
}

void Heap::takeBase(ObjectId child, ObjectId base) {
  if (objects_[base].behaves && !objects_[child].isInterface) promoted_.push_back(child);
  inheritFields(child, base);
  if (objects_[child].anyField != kNone) copy(anyField(base), objects_[child].anyField);
  // A copy of an instance's fields is no instance of its class, and a subclass in a test is none that the server meets.
  const bool isInstance = objects_[child].kind == Object::Kind::Instance;
  if (isInstance && isSharedMixin(child)) return;
  const bool isSubtype = isInstance || (objects_[base].kind != Object::Kind::Instance && objects_[base].behaves &&
                                        objects_[base].kind != Object::Kind::Library);
  if (isSubtype && (!isApart(objects_[child].site) || isApart(objects_[base].site))) copy(self(child), self(base));
}

void Heap::store(const Watch& watch, ObjectId object) {
  if (isOpaque(object) || objects_[object].isInterface) return;
  if (watch.kind == Watch::Kind::StoreElement) {
    nodeLists_.push(objects_[object].additions, watch.node);
    if (watch.slot != kNone) copy(watch.slot, elements(object));
    return;
  }
  const uint32_t index = fieldIndex(object, Name(watch.key), false);
  if (watch.node != kNone) nodeLists_.push(fields_[index].stores, watch.node);
  copy(watch.slot, fields_[index].slot);
  offer(object, Name(watch.key));
}

void Heap::loadAny(const Watch& watch, ObjectId object) {
  const Object::Kind kind = objects_[object].kind;
  const bool takesMethods = watch.key != kNone;
  if (isOpaque(object)) return add(watch.slot, kForeign);
  if (kind == Object::Kind::Plain || kind == Object::Kind::Module ||
      (takesMethods && (kind == Object::Kind::Instance || kind == Object::Kind::Function)))
    return copy(anyField(object), watch.slot);
  copy(elements(object), watch.slot);
  if (watch.key != kCalled || kind != Object::Kind::Library) return;
  if (const models::PathId verb = anyVerb(library_, objects_[object].path); verb != models::kNoPath)
    add(watch.slot, libraryValue(verb));
}

void Heap::loadInstances(Slot into, ObjectId object) {
  if (objects_[object].kind == Object::Kind::Function) {
    copy(self(instanceOf(object)), into);
  } else if (objects_[object].kind == Object::Kind::Library) {
    add(into, libraryValue(library_.result(objects_[object].path)));
  } else if (object == kForeign) {
    add(into, kForeign);
  }
}

void Heap::fire(Watch watch, ObjectId object) {
  const Object::Kind kind = objects_[object].kind;
  switch (watch.kind) {
    case Watch::Kind::Copy:
      return add(watch.slot, object);
    case Watch::Kind::CopyType:
      if (!contains(watch.slot, object)) candidates_.emplace_back(watch.slot, object, false);
      return;
    case Watch::Kind::CopyFunctions:
      if (objects_[object].function != kNone) add(watch.slot, object);
      return;
    case Watch::Kind::Await:
      return add(watch.slot,
                 kind == Object::Kind::Library && library_.isPromise(objects_[object].path) ? kForeign : object);
    case Watch::Kind::Default:
      if (!objects_[object].hasDefault) add(watch.slot, object);
      return;
    case Watch::Kind::Load:
      return isOpaque(object) ? add(watch.slot, kForeign) : copy(field(object, Name(watch.key)), watch.slot);
    case Watch::Kind::LoadAny:
      return loadAny(watch, object);
    case Watch::Kind::LoadElements:
      return isOpaque(object) ? add(watch.slot, kForeign) : copy(elements(object), watch.slot);
    case Watch::Kind::LoadSelf:
      if (!isOpaque(object)) copy(self(object), watch.slot);
      return;
    case Watch::Kind::LoadInstances:
      return loadInstances(watch.slot, object);
    case Watch::Kind::Store:
    case Watch::Kind::StoreElement:
      return store(watch, object);
    case Watch::Kind::BecomeBase:
      return inherit(ObjectId(watch.key), object);
    case Watch::Kind::IsBase:
      return takeBase(ObjectId(watch.key), object);
    case Watch::Kind::Inherit:
      return this->watch(watch.slot, {Watch::Kind::BecomeBase, kNone, object});
    case Watch::Kind::Custom:
      return custom_(watch.key, object);
  }
}

void Heap::restore(const std::function<void(NodeId&)>& renumber) {
  for (Lists<NodeId>::Cell& cell : nodeLists_.cells()) renumber(cell.value);
  for (ObjectId id{0}; id < objects_.size(); ++id) {
    Object& object = objects_[id];
    renumber(object.site);
    if (object.kind == Object::Kind::Library && object.site == kNone) libraryValues_[object.path] = id;
    for (const uint32_t index : fieldLists_[object.fields])
      fieldIndex_.emplace(pairKey(id, fields_[index].name), index);
  }
}

template <typename Visit>
void Heap::eachFieldNamed(ObjectId object, Name name, const Visit& visit) const {
  std::vector<ObjectId> later;
  // Spreads give some objects hundreds of bases, so each is marked with the number of the last walk that met it.
  thread_local std::vector<uint64_t> metIn;
  thread_local uint64_t walks = 0;
  const uint64_t walk = ++walks;
  if (metIn.size() < objects_.size()) metIn.resize(objects_.size());
  for (size_t next = 0;; object = later[next++]) {
    const auto found = fieldIndex_.find(pairKey(object, name));
    if (found != fieldIndex_.end()) visit(fields_[found->second]);
    if (found == fieldIndex_.end() || !fields_[found->second].own) {
      for (const ObjectId base : bases(object)) {
        if (std::exchange(metIn[base], walk) != walk) later.push_back(base);
      }
    }
    if (next == later.size() || later.size() > kMaxAncestors) return;
  }
}

void Heap::stores(ObjectId object, Name name, std::vector<NodeId>& out) const {
  eachFieldNamed(object, name, [&](const Field& found) {
    for (const NodeId node : nodeLists_[found.stores]) out.push_back(node);
  });
}

void Heap::read(ObjectId object, Name name, std::vector<ObjectId>& out) const {
  eachFieldNamed(object, name, [&](const Field& found) {
    for (const ObjectId value : contents(found.slot)) out.push_back(value);
  });
}

void Heap::eachField(ObjectId object, const std::function<void(Name, Slot)>& visit) const {
  for (const uint32_t index : fieldLists_[objects_[object].fields]) visit(fields_[index].name, fields_[index].slot);
}

}  // namespace stallcheck::link
