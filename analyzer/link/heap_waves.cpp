// The solver's waves, and when a slot saturates. Every decision here is made between waves, on whole sets.
#include <algorithm>
#include <bit>

#include "link/heap.h"
#include "link/views.h"
#include "support/cancellation.h"
#include "support/step_limit.h"

namespace stallcheck::link {
namespace {

using Do = Watch::Kind;

// A slot that holds more plain data than this belongs to a generic helper, and tells nothing about its contents.
constexpr size_t kMaxData = 12;
// A registry holds many things of one kind. Many things of several kinds have only met by accident.
constexpr size_t kMaxMixed = 16;
constexpr int kMaxKinds = 3;
constexpr size_t kMaxLibraryValues = 64;
constexpr size_t kMaxObjects = 1500;
constexpr size_t kMaxComputedTargets = 8;
constexpr size_t kScannedSlot = 16;
// Ordinary code takes about three steps for each node of its skeleton. In a file that has had this many, generic code
// is mixing everything up, and only small sets are still followed.
constexpr StepLimit kFileSteps{50'000, 24};
constexpr size_t kSmallSlot = 3;
// Many such files together strain the solver. It then holds each file to less, so that ordinary ones are still linked.
constexpr StepLimit kStepsBeforeStrain{5'000'000, 0.3};
constexpr StepLimit kStrainedFileSteps{1000, 6};
constexpr StepLimit kSteps{10'000'000, 12};

uint32_t bitOf(ObjectId object) { return 1U << (object % 32); }

}  // namespace

Heap::Heap(const Program& program, const models::Library& library)
    : program_(program),
      library_(library),
      objects_{{.kind = Object::Kind::Foreign, .behaves = true}},
      libraryValues_(library.size(), kNone),
      isMethodName_(program.nameCount()),
      isMuted_(program.units().size()) {
  for (FileId file{0}; file < isMuted_.size(); ++file)
    stepsLeftByFile_.push_back(kFileSteps.of(program.skeleton(file).size));
  // About what ordinary code takes. Growing touches every page twice, and unused room counts against a cap on memory.
  const size_t nodes = program.skeletonSize();
  contents_.reserve(nodes * 2 / 3);
  slots_.reserve(nodes * 2 / 3);
  watchers_.reserve(nodes);
  members_.reserve(nodes);
  arrivals_.reserve(nodes);
  fields_.reserve(nodes / 5);
  fieldLists_.reserve(nodes / 5);
  objects_.reserve(program.nodeCount() / 8);
  fieldIndex_.reserve(program.nodeCount() / 8);
}

void Heap::setApart(const std::vector<bool>& files) {
  isApart_ = files;
  for (const Function& function : program_.functions()) {
    if (function.name != kNone && !isApart_[function.file]) isMethodName_[function.name] = true;
  }
  for (const NodeId call : program_.all(Kind::Call)) {
    if (program_.is(CallSite(program_, call).callee, Kind::Member) && !isApart(call))
      isMethodName_[program_[CallSite(program_, call).callee].name()] = true;
  }
}

bool Heap::contains(Slot slot, ObjectId object) const {
  if (slots_[slot].isLarge) return largeSlots_[slots_[slot].lookup].contains(object);
  if ((slots_[slot].lookup & bitOf(object)) == 0) return false;
  for (const ObjectId member : contents(slot)) {
    if (member == object) return true;
  }
  return false;
}

void Heap::add(Slot slot, ObjectId object) {
  const SlotState& state = slots_[slot];
  const Object& value = objects_[object];
  if (object != kForeign && value.behaves && state.refusesCode) return;
  if (state.isSealed && value.kind == Object::Kind::Instance) return;
  if (!value.behaves && state.refusesData) return refuse(slot, object);
  if (!contains(slot, object)) candidates_.emplace_back(slot, object, object != kForeign);
}

void Heap::refuse(Slot slot, ObjectId data) {
  if (!objects_[data].isInterface) slotLists_.push(objects_[data].refusals, slot);
}

void Heap::watch(Slot slot, const Watch& watch) {
  if (slot == kNone) return;
  watchers_.push_back({watch, slots_[slot].watches, file_ != kNone && isApart_[file_]});
  const uint32_t watcher = slots_[slot].watches = static_cast<uint32_t>(watchers_.size() - 1);
  for (Lists<ObjectId>::Range member = contents(slot); !member.empty(); ++member) {
    if (member.at < delivered_) deliver(slot, watcher, *member);
  }
}

void Heap::insert(Slot slot, ObjectId object) {
  SlotState& state = slots_[slot];
  const Object& value = objects_[object];
  members_.push(contents_[slot].members, object);
  arrivals_.push_back(slot);
  if (++contents_[slot].count == kScannedSlot) {
    state.isLarge = true;
    state.lookup = static_cast<uint32_t>(largeSlots_.size());
    auto& members = largeSlots_.emplace_back(kScannedSlot * 4);
    for (const ObjectId member : contents(slot)) members.insert(member);
  } else if (state.isLarge) {
    largeSlots_[state.lookup].insert(object);
  } else {
    state.lookup |= bitOf(object);
  }
  if (object == kForeign) return;
  if (!value.behaves && state.dataCount < UINT8_MAX) ++state.dataCount;
  if (value.behaves) state.kinds |= 1U << static_cast<unsigned>(value.kind);
  const bool isCode = value.kind == Object::Kind::Function || value.kind == Object::Kind::Module;
  if (state.owner != kNone && value.behaves && (isCode || objects_[state.owner].isTopLevel) &&
      value.kind != Object::Kind::Library)
    promoted_.push_back(state.owner);
}

void Heap::admit(std::span<const Candidate> batch) {
  const Slot slot = batch[0].slot();
  SlotState& state = slots_[slot];
  size_t data = 0;
  size_t code = 0;
  size_t libraryValues = 0;
  unsigned kinds = state.kinds;
  for (const Candidate& candidate : batch) {
    const Object& value = objects_[candidate.object()];
    if (!candidate.isOrdinary()) continue;
    ++(value.behaves ? code : data);
    libraryValues += value.kind == Object::Kind::Library && value.behaves ? 1 : 0;
    kinds |= value.behaves ? 1U << static_cast<unsigned>(value.kind) : 0;
  }
  const size_t total = count(slot) + code;
  const bool isSpent = state.file != kNone && stepsLeftByFile_[state.file] < 0 && total + data > kSmallSlot;
  const bool isMixed = total > kMaxMixed && std::popcount(kinds) > kMaxKinds;
  state.refusesData |= data > 0 && (state.dataCount + data > kMaxData || isSpent);
  state.refusesCode |= code > 0 && (total > kMaxObjects || isMixed || isSpent);
  const bool takesLibraryValues = count(slot) + libraryValues <= kMaxLibraryValues;
  for (const Candidate& candidate : batch) {
    const ObjectId object = candidate.object();
    const Object& value = objects_[object];
    if (!candidate.isOrdinary()) {
      insert(slot, object);
    } else if (!value.behaves) {
      state.refusesData ? refuse(slot, object) : insert(slot, object);
    } else if (!state.refusesCode && (value.kind != Object::Kind::Library || takesLibraryValues)) {
      insert(slot, object);
    }
  }
}

void Heap::endWave() {
  std::ranges::sort(candidates_, {}, [](Candidate one) { return one.bits; });
  const auto place = [](Candidate one) { return one.bits >> 1U; };
  candidates_.erase(std::ranges::unique(candidates_, {}, place).begin(), candidates_.end());
  for (size_t first = 0, last = 0; first < candidates_.size(); first = last) {
    while (last < candidates_.size() && candidates_[last].slot() == candidates_[first].slot()) ++last;
    admit({&candidates_[first], last - first});
  }
  candidates_.clear();
  // Slots that refused an object as plain data may take it now that it leads to code.
  for (const ObjectId object : std::exchange(promoted_, {})) {
    if (std::exchange(objects_[object].behaves, true)) continue;
    for (const Slot slot : slotLists_[objects_[object].refusals]) reoffered_.emplace_back(slot, object);
  }
  for (const auto& [slot, object] : std::exchange(reoffered_, {})) add(slot, object);
}

void Heap::deliver(Slot slot, uint32_t watcher, ObjectId object) {
  const SlotState& state = slots_[slot];
  const Watch& watch = watchers_[watcher].watch;
  if (count(slot) > kMaxMixed && state.file != kNone && isMuted_[state.file]) return;
  // The members of a registry are called. What is read from or stored in all of them at once has lost its meaning.
  if (count(slot) > kMaxMixed && !state.isThis && objects_[object].kind == Object::Kind::Instance &&
      (watch.kind == Do::Store || (watch.kind == Do::Load && !isMethodName_[watch.key])))
    return;
  if (count(slot) > kMaxMixed && watch.kind == Do::Store && objects_[object].kind == Object::Kind::Plain) return;
  // Access by a computed key and copies of all fields mix whole objects. They wait until it is known how many arrive.
  if (watch.kind == Do::LoadAny || watch.kind == Do::Inherit || (watch.kind == Do::StoreElement && watch.slot != kNone))
    return postponed_.push_back({slot, watcher, object});
  step(slot, watcher, object);
}

void Heap::step(Slot slot, uint32_t watcher, ObjectId object) {
  ++steps_;
  if (slots_[slot].file != kNone) --stepsLeftByFile_[slots_[slot].file];
  const Watch watch = watchers_[watcher].watch;
  const bool writes = watch.kind == Do::Store || watch.kind == Do::StoreElement || watch.kind == Do::Inherit;
  if (!writes || !watchers_[watcher].isApart || isApart(objects_[object].site)) fire(watch, object);
}

void Heap::muteSpentFiles() {
  const bool wasStrained = std::exchange(isStrained_, true);
  for (FileId file{0}; file < isMuted_.size(); ++file) {
    const size_t nodes = program_.skeleton(file).size;
    if (!wasStrained) stepsLeftByFile_[file] -= kFileSteps.of(nodes) - kStrainedFileSteps.of(nodes);
    isMuted_[file] = stepsLeftByFile_[file] < 0;
  }
}

bool Heap::solve(const std::function<void(uint32_t, ObjectId)>& custom) {
  custom_ = custom;
  while (steps_ < kSteps.of(program_.skeletonSize())) {
    if (candidates_.empty() && postponed_.empty()) return std::ranges::count(isMuted_, true) == 0;
    if (steps_ > kStepsBeforeStrain.of(program_.skeletonSize())) muteSpentFiles();
    for (const auto& [slot, watcher, object] :
         candidates_.empty() ? std::exchange(postponed_, {}) : std::vector<Postponed>()) {
      const bool isGeneric = watchers_[watcher].watch.kind != Do::LoadAny && count(slot) > kMaxComputedTargets &&
                             objects_[object].kind != Object::Kind::Instance;
      if (!isGeneric && !slots_[slot].refusesCode) step(slot, watcher, object);
    }
    throwIfCancelled();
    endWave();
    while (delivered_ < arrivals_.size()) {
      const ObjectId object = members_.valueAt(delivered_);
      const Slot slot = arrivals_[delivered_++];
      for (uint32_t next = slots_[slot].watches; next != kNone; next = watchers_[next].next)
        deliver(slot, next, object);
    }
  }
  return false;
}

}  // namespace stallcheck::link
