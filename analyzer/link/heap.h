// The points-to solver: which objects each slot (a variable, field or expression) can hold.
// It ignores order and calling context. An object stands for all that one place allocates, or all instances of a class.
//
// It works in waves. All that a wave would add to a slot is admitted or refused together when the wave ends, so the
// result does not depend on the order of files or constraints. A slot that refuses code is marked as saturated.
#pragma once

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <functional>
#include <vector>

#include "link/program.h"
#include "models/library.h"

namespace stallcheck::link {

struct Object {
  enum class Kind : uint8_t { Foreign, Library, Plain, List, Module, Instance, Function };

  Kind kind = Kind::Plain;
  bool behaves = false;  // it is or holds something callable, so plain data must not crowd it out of a slot
  bool isInterface = false;
  bool hasDefault = false;  // a module with a default export
  NodeId site = kNone;      // kNone for a library's own values
  FunctionId function = kNone;
  models::PathId path = models::kNoPath;
  ObjectId instance = kNone;
  Slot elements = kNone;
  Slot anyField = kNone;
  Slot self = kNone;  // the object and all that inherit from it
  uint32_t fields = kNone;
  Slot bases = kNone;
  uint32_t additions = kNone;
  uint32_t refusals = kNone;  // the slots that had no room for it as plain data
  uint32_t heirs = kNone;     // of a module: the objects that have it as a base
  uint32_t offers = kNone;    // of a module: the names that it or a base has been given
  bool offersAll = true;      // false for a module whose bases are all such modules
  bool isTopLevel = false;    // a literal that is made once, as a table of routes is

  // One that a call made, such as a router, and no value that the library shares.
  [[nodiscard]] bool isLibraryInstance() const { return kind == Kind::Library && site != kNone; }
};

// Singly linked lists that share one vector.
template <typename Value>
class Lists {
 public:
  struct Cell {
    Value value;
    uint32_t next;
  };
  // Holds a position and not a pointer, so lists may grow while one is walked.
  struct Range {
    const std::vector<Cell>* cells;
    uint32_t at;
    [[nodiscard]] Range begin() const { return *this; }
    [[nodiscard]] Range end() const { return {cells, kNone}; }
    [[nodiscard]] bool empty() const { return at == kNone; }
    Value operator*() const { return (*cells)[at].value; }
    Range& operator++() {
      at = (*cells)[at].next;
      return *this;
    }
    bool operator!=(const Range& other) const { return at != other.at; }
  };

  void push(uint32_t& head, Value value) {
    cells_.push_back({value, head});
    head = static_cast<uint32_t>(cells_.size() - 1);
  }
  Range operator[](uint32_t head) const { return {&cells_, head}; }
  void reserve(size_t cells) { cells_.reserve(cells); }
  [[nodiscard]] size_t size() const { return cells_.size(); }
  [[nodiscard]] Value valueAt(uint32_t cell) const { return cells_[cell].value; }
  std::vector<Cell>& cells() { return cells_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

 private:
  std::vector<Cell> cells_;
};

struct MixedHash {
  size_t operator()(uint64_t key) const { return (key * 0x9E3779B97F4A7C15ULL) >> 29U; }
};
inline uint64_t pairKey(uint32_t high, uint32_t low) { return uint64_t{high} << 32U | low; }

// What to do with each object that arrives in a slot.
struct Watch {
  enum class Kind : uint8_t {
    Copy,           // into `slot`
    CopyType,       // into `slot`, even when that is saturated or sealed
    CopyFunctions,  // into `slot`
    Await,          // into `slot`; a library's promise becomes foreign data
    Default,        // into `slot`, unless it is a module with a default export
    Load,           // its field `key` into `slot`
    LoadElements,   // into `slot`
    LoadAny,        // its elements and, when it is a table or `key` is set, its fields into `slot`
    LoadSelf,       // into `slot`
    LoadInstances,  // of this class, into `slot`
    Store,          // `slot` into its field `key`, by `node`
    StoreElement,   // `slot` into its elements, by `node`
    BecomeBase,     // of the object `key`
    IsBase,         // of the object `key`, having been admitted to its bases
    Inherit,        // from every object in `slot`
    Custom,         // the linker's task `key`
  };
  Kind kind;
  Slot slot = kNone;
  uint32_t key = kNone;
  NodeId node = kNone;
};

class Heap {
 public:
  static constexpr ObjectId kForeign{0};  // anything from a library that no model describes
  static constexpr uint32_t kCalled = 2;  // the key of a LoadAny whose result is called

  Heap(const Program& program, const models::Library& library);

  // What the code of these files stores in other files' objects is not kept.
  void setApart(const std::vector<bool>& files);
  [[nodiscard]] bool isApart(NodeId node) const { return node != kNone && isApart_[program_.fileOf(node)]; }
  // New watches belong to this file, and new slots draw on its share of steps.
  void enterFile(FileId file) { file_ = file; }
  Slot newSlot() { return newSlot(file_); }
  Slot newSlot(FileId file);
  // The slot takes instances from its declared class alone.
  void seal(Slot slot) { slots_[slot].isSealed = true; }
  // The slot is a `this`, whose fields are followed however many subclasses it holds.
  void markAsThis(Slot slot) { slots_[slot].isThis = true; }
  ObjectId newObject(const Object& object);
  ObjectId libraryValue(models::PathId path);
  ObjectId instanceOf(ObjectId function);
  void add(Slot slot, ObjectId object);
  Slot holding(ObjectId object);
  // These accept kNone for a slot that can hold nothing.
  void watch(Slot slot, const Watch& watch);
  void copy(Slot from, Slot to);
  Slot derive(Slot from, Watch::Kind kind, uint32_t key = kNone);

  Slot field(ObjectId object, Name name);
  // A field that hides what the object's bases have under that name.
  Slot ownField(ObjectId object, Name name, NodeId definition = kNone);
  Slot elements(ObjectId object);
  Slot self(ObjectId object);
  void inherit(ObjectId child, ObjectId base);
  Object& edit(ObjectId object) { return objects_[object]; }

  // Runs until nothing changes. False when a step limit kept some objects from going on.
  bool solve(const std::function<void(uint32_t task, ObjectId object)>& custom);

  // Writes or reads all that the members below need. A heap that was read cannot be solved further.
  template <typename Stream, typename AnyHeap>
  static void transfer(Stream& stream, AnyHeap& heap) {
    stream.array(heap.objects_);
    stream.array(heap.contents_);
    stream.array(heap.fields_);
    stream.array(heap.nodeLists_.cells());
    stream.array(heap.fieldLists_.cells());
    stream.array(heap.members_.cells());
  }
  // Completes a heap that was read. `renumber` gives each node its id in today's program.
  void restore(const std::function<void(NodeId&)>& renumber);

  const Object& operator[](ObjectId object) const { return objects_[object]; }
  // What `libraryValue` has given for a path, or kNone.
  [[nodiscard]] ObjectId sharedValue(models::PathId path) const { return libraryValues_[path]; }
  [[nodiscard]] size_t objectCount() const { return objects_.size(); }
  [[nodiscard]] Lists<ObjectId>::Range contents(Slot slot) const {
    return members_[slot == kNone ? kNone : contents_[slot].members];
  }
  [[nodiscard]] size_t count(Slot slot) const { return slot == kNone ? 0 : contents_[slot].count; }
  [[nodiscard]] Lists<ObjectId>::Range bases(ObjectId object) const { return contents(objects_[object].bases); }
  // The nodes that add elements to it.
  [[nodiscard]] Lists<NodeId>::Range additions(ObjectId object) const { return nodeLists_[objects_[object].additions]; }
  // Appends the Assign and Property nodes that set a field of the object or of its bases.
  void stores(ObjectId object, Name name, std::vector<NodeId>& out) const;
  // Appends what a field can hold, inherited values included.
  void read(ObjectId object, Name name, std::vector<ObjectId>& out) const;
  void eachField(ObjectId object, const std::function<void(Name, Slot)>& visit) const;

 private:
  struct Contents {
    uint32_t members = kNone;
    uint32_t count = 0;
  };
  // What only the solver needs of a slot.
  struct SlotState {
    uint32_t watches = kNone;
    FileId file = kNone;
    ObjectId owner = kNone;  // the plain data that this is a field or the elements of
    uint32_t lookup = 0;     // a Bloom filter of its members, and once they are many, their index in largeSlots_
    uint8_t dataCount = 0;
    uint8_t kinds = 0;  // a bit for each kind of object that it holds
    bool refusesData : 1 = false;
    bool refusesCode : 1 = false;
    bool isSealed : 1 = false;
    bool isThis : 1 = false;
    bool isLarge : 1 = false;
  };
  struct Field {
    Name name;
    Slot slot;
    uint32_t stores = kNone;
    bool own = false;
  };
  struct Watcher {
    Watch watch;
    uint32_t next;
    bool isApart;
  };
  // Packed, since each wave sorts them.
  struct Candidate {
    Candidate(Slot slot, ObjectId object, bool isOrdinary)
        : bits(pairKey(slot, object << 1U | (isOrdinary ? 1U : 0U))) {}
    [[nodiscard]] Slot slot() const { return Slot(bits >> 32U); }
    [[nodiscard]] ObjectId object() const { return ObjectId(static_cast<uint32_t>(bits) >> 1U); }
    [[nodiscard]] bool isOrdinary() const { return (bits & 1U) != 0; }  // else no limit applies to it

    uint64_t bits;
  };
  struct Postponed {
    Slot slot;
    uint32_t watcher;
    ObjectId object;
  };

  // heap_waves.cpp
  [[nodiscard]] bool contains(Slot slot, ObjectId object) const;
  void refuse(Slot slot, ObjectId data);
  void insert(Slot slot, ObjectId object);
  void admit(std::span<const Candidate> batch);
  void endWave();
  void muteSpentFiles();
  void deliver(Slot slot, uint32_t watcher, ObjectId object);
  void step(Slot slot, uint32_t watcher, ObjectId object);

  // heap.cpp
  Slot slotOf(ObjectId owner);
  Slot basesOf(ObjectId object);
  [[nodiscard]] bool isSharedMixin(ObjectId instance) const;
  void takeBase(ObjectId child, ObjectId base);
  [[nodiscard]] bool mayOffer(ObjectId object, Name name) const;
  void offer(ObjectId module, Name name);
  void offerAll(ObjectId module);
  [[nodiscard]] bool takesFromBases(const Field& field) const;
  void inheritField(ObjectId heir, ObjectId base, Name name);
  void inheritFields(ObjectId heir, ObjectId base);
  void loadAny(const Watch& watch, ObjectId object);
  uint32_t fieldIndex(ObjectId object, Name name, bool own);
  Slot anyField(ObjectId object);
  void fire(Watch watch, ObjectId object);
  void store(const Watch& watch, ObjectId object);
  void loadInstances(Slot into, ObjectId object);
  [[nodiscard]] bool isOpaque(ObjectId object) const;
  template <typename Visit>
  void eachFieldNamed(ObjectId object, Name name, const Visit& visit) const;

  const Program& program_;
  const models::Library& library_;
  std::vector<Object> objects_;
  std::vector<Contents> contents_;  // by slot
  std::vector<SlotState> slots_;
  std::vector<Field> fields_;
  std::vector<Watcher> watchers_;
  std::vector<ObjectId> libraryValues_;
  Lists<NodeId> nodeLists_;
  Lists<Slot> slotLists_;
  Lists<uint32_t> fieldLists_;
  Lists<ObjectId> heirLists_;
  Lists<Name> offerLists_;
  Lists<ObjectId> members_;     // in order of arrival, so it is also the work queue
  std::vector<Slot> arrivals_;  // the slot of each cell of members_
  std::vector<Postponed> postponed_;
  std::vector<Candidate> candidates_;
  std::vector<ObjectId> promoted_;  // data that has come to hold code in this wave
  std::vector<std::pair<Slot, ObjectId>> reoffered_;
  std::vector<bool> isMethodName_;
  std::vector<bool> isApart_;  // by file
  FileId file_ = kNone;
  uint32_t delivered_ = 0;
  int64_t steps_ = 0;
  bool isStrained_ = false;
  std::vector<bool> isMuted_;  // by file: its large sets go no further
  std::vector<int64_t> stepsLeftByFile_;
  tsl::robin_map<uint64_t, uint32_t, MixedHash> fieldIndex_;
  std::vector<tsl::robin_set<uint32_t, MixedHash>> largeSlots_;
  tsl::robin_set<uint64_t, MixedHash> offered_;  // by module and name
  std::function<void(uint32_t, ObjectId)> custom_;
};

}  // namespace stallcheck::link
