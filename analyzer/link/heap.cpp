#include "link/heap.h"

#include <algorithm>
#include <bit>

namespace stallcheck::link {
namespace {

// A slot that holds more than this belongs to a generic helper, and tells nothing about its contents.
constexpr uint8_t kMaxData = 12;
// A registry holds many things of one kind. Many things of several kinds have only met by accident.
constexpr uint16_t kMaxMixed = 16;
constexpr uint16_t kMaxObjects = 600;
constexpr uint16_t kMaxComputedTargets = 8;
// Each file has room for this many members of large sets, so a bundle cannot crowd out the rest.
constexpr int64_t kRoomPerFile = 40'000;
constexpr uint16_t kScannedSlot = 6;
constexpr size_t kMaxBases = 256;
// Ordinary programs take about three steps a node. Once the program and a file have both had this many, generic code
// in that file is mixing everything up, and only its small sets are still followed.
constexpr int64_t kUsualStepsPerNode = 6;
constexpr int64_t kUsualBaseSteps = 300'000;
constexpr uint16_t kSmallSlot = 3;
constexpr int64_t kStepsPerNode = 200;
constexpr int64_t kBaseSteps = 5'000'000;

}  // namespace

Heap::Heap(const Program& program, const models::Library& library)
    : program_(program),
      library_(library),
      objects_{{.kind = Object::Kind::Foreign, .behaves = true}},
      libraryValues_(library.size(), kNone),
      roomByFile_(program.units().size() + 1, kRoomPerFile),
      isMethodName_(program.nameCount()),
      stepsLeft_(kBaseSteps + kStepsPerNode * program.nodeCount()),
      usualSteps_(kUsualBaseSteps + kUsualStepsPerNode * program.nodeCount()) {
  for (const ir::Unit& unit : program.units())
    stepsByFile_.push_back(kUsualStepsPerNode * static_cast<int64_t>(unit.module->nodes.size()));
  stepsByFile_.push_back(0);
  slots_.reserve(program.nodeCount() / 2);
  watchers_.reserve(program.nodeCount() / 2);
  objects_.reserve(program.nodeCount() / 8);
  fieldIndex_.reserve(program.nodeCount() / 8);
  for (const Function& function : program.functions()) {
    if (function.name != kNone) isMethodName_[function.name] = true;
  }
  for (const NodeId call : program.all(Kind::Call)) {
    if (program.is(call + 1, Kind::Member)) isMethodName_[program[call + 1].value] = true;
  }
}

Slot Heap::newSlot() {
  slots_.push_back({.file = file_});
  return static_cast<Slot>(slots_.size() - 1);
}

ObjectId Heap::newObject(const Object& object) {
  objects_.push_back(object);
  return static_cast<ObjectId>(objects_.size() - 1);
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

bool Heap::isJumble(const SlotState& state) { return state.count >= kMaxMixed && std::popcount(state.kinds) > 3; }

bool Heap::hasRoom(const SlotState& state, ObjectId object) const {
  if (!objects_[object].behaves && state.dataCount >= kMaxData) return false;
  if (state.count < kMaxMixed) return true;
  const uint16_t most = objects_[object].kind == Object::Kind::Library ? 4 * kMaxMixed : kMaxObjects;
  return state.count < most && !isJumble(state) && roomByFile_[state.file] > 0;
}

void Heap::add(Slot slot, ObjectId object) {
  SlotState& state = slots_[slot];
  if (!hasRoom(state, object)) return;
  if (state.count < kScannedSlot) {
    for (const ObjectId member : members_[state.members]) {
      if (member == object) return;
    }
    if (state.count + 1 == kScannedSlot) {
      for (const ObjectId member : members_[state.members]) largeSlots_.insert(pairKey(slot, member));
      largeSlots_.insert(pairKey(slot, object));
    }
  } else if (!largeSlots_.insert(pairKey(slot, object)).second) {
    return;
  }
  if (++state.count > kMaxMixed) --roomByFile_[state.file];
  if (!objects_[object].behaves) ++state.dataCount;
  if (object != kForeign) state.kinds |= 1U << static_cast<unsigned>(objects_[object].kind);
  members_.push(state.members, object);
  arrivals_.push_back(slot);
}

Slot Heap::holding(ObjectId object) {
  const Slot slot = newSlot();
  add(slot, object);
  return slot;
}

void Heap::watch(Slot slot, const Watch& watch) {
  if (slot == kNone) return;
  watchers_.push_back({watch, slots_[slot].watches});
  slots_[slot].watches = static_cast<uint32_t>(watchers_.size() - 1);
  const uint32_t watcher = slots_[slot].watches;
  if (delivered_ == 0) return;
  for (Lists::Range member = members_[slots_[slot].members]; !member.empty(); ++member) {
    if (member.at < delivered_) deliver(slot, watcher, *member);
  }
}

void Heap::copy(Slot from, Slot to) {
  if (to != kNone && from != to) watch(from, {Watch::Kind::Copy, to});
}

Slot Heap::derive(Slot from, Watch::Kind kind, uint32_t key) {
  if (from == kNone) return kNone;
  const Slot result = newSlot();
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
  const Slot slot = newSlot();
  fields_.push_back({name, slot, kNone, own});
  lists_.push(objects_[object].fields, index);
  copy(slot, objects_[object].anyField);
  if (own) return index;
  if (const models::PathId path = objects_[object].path; path != models::kNoPath) {
    add(slot, libraryValue(library_.member(path, program_.text(name))));
  } else if (objects_[object].kind == Object::Kind::Function && name == program_.names().prototype) {
    add(slot, instanceOf(object));
    watch(slot, {Watch::Kind::BecomeBase, kNone, instanceOf(object)});
  }
  for (const ObjectId base : bases(object)) copy(field(base, name), slot);
  return index;
}

Slot Heap::field(ObjectId object, Name name) {
  const uint32_t index = fieldIndex(object, name, false);
  return fields_[index].slot;
}

Slot Heap::ownField(ObjectId object, Name name, NodeId definition) {
  const uint32_t index = fieldIndex(object, name, true);
  if (definition != kNone) lists_.push(fields_[index].stores, definition);
  return fields_[index].slot;
}

Slot Heap::elements(ObjectId object) {
  if (objects_[object].elements == kNone) objects_[object].elements = newSlot();
  return objects_[object].elements;
}

Slot Heap::self(ObjectId object) {
  if (objects_[object].self == kNone) objects_[object].self = holding(object);
  return objects_[object].self;
}

Slot Heap::anyField(ObjectId object) {
  if (objects_[object].anyField != kNone) return objects_[object].anyField;
  const Slot any = objects_[object].anyField = newSlot();
  copy(elements(object), any);
  for (const uint32_t index : lists_[objects_[object].fields]) {
    const Name name = fields_[index].name;
    if (name != program_.names().prototype && name != program_.names().constructor) copy(fields_[index].slot, any);
  }
  for (const ObjectId base : bases(object)) copy(anyField(base), any);
  return any;
}

void Heap::inherit(ObjectId child, ObjectId base) {
  if (child == base || isOpaque(child) || isOpaque(base)) return;
  size_t count = 0;
  for (const ObjectId known : bases(child)) {
    if (known == base || ++count == (objects_[base].behaves ? kMaxBases : kMaxData)) return;
  }
  lists_.push(objects_[child].bases, base);
  if (objects_[base].behaves && !objects_[child].isInterface) objects_[child].behaves = true;
  for (const uint32_t index : lists_[objects_[child].fields]) {
    if (const Field own = fields_[index]; !own.own && own.name != program_.names().prototype) {
      copy(field(base, own.name), own.slot);
    }
  }
  if (objects_[child].anyField != kNone) copy(anyField(base), objects_[child].anyField);
  if (objects_[base].kind == Object::Kind::Instance || objects_[base].self != kNone) {
    if (objects_[child].kind == Object::Kind::Instance || objects_[child].behaves) copy(self(child), self(base));
  }
}

void Heap::store(const Watch& watch, ObjectId object) {
  if (isOpaque(object) || objects_[object].isInterface) return;
  if (watch.kind == Watch::Kind::StoreElement) {
    lists_.push(objects_[object].additions, watch.node);
    if (watch.slot != kNone) copy(watch.slot, elements(object));
    return;
  }
  const uint32_t index = fieldIndex(object, watch.key, false);
  if (watch.node != kNone) lists_.push(fields_[index].stores, watch.node);
  copy(watch.slot, fields_[index].slot);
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
  --stepsLeft_;
  --usualSteps_;
  --stepsByFile_[file_];
  const Object::Kind kind = objects_[object].kind;
  switch (watch.kind) {
    case Watch::Kind::Copy:
      return add(watch.slot, object);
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
      return isOpaque(object) ? add(watch.slot, kForeign) : copy(field(object, watch.key), watch.slot);
    case Watch::Kind::LoadAny:
      if (kind == Object::Kind::Plain || kind == Object::Kind::Module ||
          (watch.key != kNone && (kind == Object::Kind::Instance || kind == Object::Kind::Function))) {
        return copy(anyField(object), watch.slot);
      }
      [[fallthrough]];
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
      return inherit(watch.key, object);
    case Watch::Kind::Inherit:
      return this->watch(watch.slot, {Watch::Kind::BecomeBase, kNone, object});
    case Watch::Kind::Custom:
      return (*custom_)(watch.key, object);
  }
}

// The members of a registry are called. What is read from or stored in all of them at once has lost its meaning.
bool Heap::isLostInCrowd(Slot slot, const Watch& watch, ObjectId object) const {
  const SlotState& state = slots_[slot];
  if (state.count > kSmallSlot && stepsByFile_[state.file] < 0 && usualSteps_ < 0) return true;
  if (state.count <= kMaxMixed || objects_[object].kind != Object::Kind::Instance) return false;
  return watch.kind == Watch::Kind::Store || (watch.kind == Watch::Kind::Load && !isMethodName_[watch.key]);
}

// Access by a computed key and copies of all fields mix whole objects. They wait until it is known how many can arrive.
void Heap::deliver(Slot slot, uint32_t watcher, ObjectId object) {
  const Watch& watch = watchers_[watcher].watch;
  if (isLostInCrowd(slot, watch, object)) return;
  const bool mixes = watch.kind == Watch::Kind::LoadAny || watch.kind == Watch::Kind::Inherit ||
                     (watch.kind == Watch::Kind::StoreElement && watch.slot != kNone);
  mixes ? postponed_.push_back({slot, watcher, object}) : fire(watch, object);
}

bool Heap::solve(const std::function<void(uint32_t, ObjectId)>& custom) {
  custom_ = &custom;
  while (stepsLeft_ > 0 && (delivered_ < arrivals_.size() || !postponed_.empty())) {
    while (delivered_ < arrivals_.size() && stepsLeft_ > 0) {
      const ObjectId object = members_.valueAt(delivered_);
      const Slot slot = arrivals_[delivered_++];
      file_ = slots_[slot].file;
      if (isJumble(slots_[slot])) continue;
      for (uint32_t next = slots_[slot].watches; next != kNone; next = watchers_[next].next)
        deliver(slot, next, object);
    }
    for (const auto& [slot, watcher, object] : std::exchange(postponed_, {})) {
      const Watch watch = watchers_[watcher].watch;
      const SlotState state = slots_[slot];
      const bool isGeneric = watch.kind != Watch::Kind::LoadAny && state.count > kMaxComputedTargets &&
                             objects_[object].kind != Object::Kind::Instance;
      file_ = state.file;
      if (!isJumble(state) && !isGeneric) fire(watch, object);
    }
  }
  return stepsLeft_ > 0;
}

template <typename Visit>
void Heap::eachFieldNamed(ObjectId object, Name name, const Visit& visit) const {
  std::vector<ObjectId> later;
  for (size_t next = 0;; object = later[next++]) {
    const auto found = fieldIndex_.find(pairKey(object, name));
    if (found != fieldIndex_.end()) visit(fields_[found->second]);
    if (found == fieldIndex_.end() || !fields_[found->second].own) {
      for (const ObjectId base : bases(object)) {
        const size_t most = objects_[base].kind == Object::Kind::Module ? kMaxBases : kMaxMixed;
        if (later.size() >= most) break;
        if (std::ranges::find(later, base) == later.end()) later.push_back(base);
      }
    }
    if (next == later.size()) return;
  }
}

void Heap::stores(ObjectId object, Name name, size_t most, std::vector<NodeId>& out) const {
  eachFieldNamed(object, name, [&](const Field& found) {
    for (const NodeId node : lists_[found.stores]) {
      if (out.size() == most) return;
      if (std::ranges::find(out, node) == out.end()) out.push_back(node);
    }
  });
}

void Heap::read(ObjectId object, Name name, std::vector<ObjectId>& out) const {
  eachFieldNamed(object, name, [&](const Field& found) {
    for (const ObjectId value : contents(found.slot)) out.push_back(value);
  });
}

void Heap::eachField(ObjectId object, const std::function<void(Name, Slot)>& visit) const {
  for (const uint32_t index : lists_[objects_[object].fields]) visit(fields_[index].name, fields_[index].slot);
}

}  // namespace stallcheck::link
