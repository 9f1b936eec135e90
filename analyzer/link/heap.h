// The points-to solver: which objects each slot (a variable, field or expression) can hold.
// It ignores order and calling context. An object stands for all that one place allocates, or all instances of a class.
#pragma once

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <functional>
#include <vector>

#include "link/program.h"
#include "models/library.h"

namespace stallcheck::link {

using Slot = uint32_t;
using ObjectId = uint32_t;

struct Object {
  enum class Kind : uint8_t { Foreign, Library, Plain, List, Module, Instance, Function };

  Kind kind = Kind::Plain;
  bool behaves = false;  // it has methods, so it must not be crowded out of a slot by plain data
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
  uint32_t bases = kNone;
  uint32_t additions = kNone;
};

// Singly linked lists of integers that share one vector.
class Lists {
 public:
  struct Cell {
    uint32_t value;
    uint32_t next;
  };
  // Holds a position and not a pointer, so lists may grow while one is walked.
  struct Range {
    const std::vector<Cell>* cells;
    uint32_t at;
    [[nodiscard]] Range begin() const { return *this; }
    [[nodiscard]] Range end() const { return {cells, kNone}; }
    [[nodiscard]] bool empty() const { return at == kNone; }
    uint32_t operator*() const { return (*cells)[at].value; }
    Range& operator++() {
      at = (*cells)[at].next;
      return *this;
    }
    bool operator!=(const Range& other) const { return at != other.at; }
  };

  void push(uint32_t& head, uint32_t value) {
    cells_.push_back({value, head});
    head = static_cast<uint32_t>(cells_.size() - 1);
  }
  Range operator[](uint32_t head) const { return {&cells_, head}; }
  [[nodiscard]] size_t size() const { return cells_.size(); }
  [[nodiscard]] uint32_t valueAt(uint32_t cell) const { return cells_[cell].value; }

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
  static constexpr ObjectId kForeign = 0;  // anything from a library that no model describes

  Heap(const Program& program, const models::Library& library);

  // New slots draw on this file's share of room for large sets.
  void enterFile(FileId file) { file_ = file; }
  Slot newSlot();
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

  // Runs until nothing changes. False when the step budget ran out first.
  bool solve(const std::function<void(uint32_t task, ObjectId object)>& custom);

  const Object& operator[](ObjectId object) const { return objects_[object]; }
  [[nodiscard]] size_t objectCount() const { return objects_.size(); }
  [[nodiscard]] Lists::Range contents(Slot slot) const {
    return members_[slot == kNone ? kNone : slots_[slot].members];
  }
  [[nodiscard]] Lists::Range bases(ObjectId object) const { return lists_[objects_[object].bases]; }
  // The nodes that add elements to it.
  [[nodiscard]] Lists::Range additions(ObjectId object) const { return lists_[objects_[object].additions]; }
  // Adds the Assign and Property nodes that set a field of the object or of its bases, each once, up to `most` in all.
  void stores(ObjectId object, Name name, size_t most, std::vector<NodeId>& out) const;
  // Appends what a field can hold, inherited values included.
  void read(ObjectId object, Name name, std::vector<ObjectId>& out) const;
  void eachField(ObjectId object, const std::function<void(Name, Slot)>& visit) const;

 private:
  struct SlotState {
    uint32_t members = kNone;
    uint32_t watches = kNone;
    FileId file = 0;
    uint16_t count = 0;
    uint8_t dataCount = 0;
    uint8_t kinds = 0;  // a bit for each kind of object that it holds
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
  };

  struct Postponed {
    Slot slot;
    uint32_t watcher;
    ObjectId object;
  };

  [[nodiscard]] bool hasRoom(const SlotState& state, ObjectId object) const;
  [[nodiscard]] static bool isJumble(const SlotState& state);
  [[nodiscard]] bool isLostInCrowd(Slot slot, const Watch& watch, ObjectId object) const;
  void deliver(Slot slot, uint32_t watcher, ObjectId object);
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
  std::vector<SlotState> slots_;
  std::vector<Field> fields_;
  std::vector<Watcher> watchers_;
  std::vector<ObjectId> libraryValues_;
  Lists lists_;
  Lists members_;               // in order of arrival, so it is also the work queue
  std::vector<Slot> arrivals_;  // the slot of each cell of members_
  std::vector<Postponed> postponed_;
  std::vector<int64_t> roomByFile_;
  std::vector<bool> isMethodName_;
  FileId file_ = 0;
  uint32_t delivered_ = 0;
  int64_t stepsLeft_;
  int64_t usualSteps_;
  std::vector<int64_t> stepsByFile_;
  tsl::robin_map<uint64_t, uint32_t, MixedHash> fieldIndex_;
  tsl::robin_set<uint64_t, MixedHash> largeSlots_;
  const std::function<void(uint32_t, ObjectId)>* custom_ = nullptr;
};

}  // namespace stallcheck::link
