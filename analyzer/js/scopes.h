#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.h"

namespace stallcheck::js {

// A type and a value may have one name without hiding each other.
enum class Space : uint8_t { Value, Type };

// The variable that each interned name stands for at the point being lowered. Every operation takes constant time.
class Scopes {
 public:
  // A scope, open while this lives.
  class Open {
   public:
    explicit Open(Scopes& scopes) : scopes_(scopes), undoSize_(scopes.undo_.size()) { ++scopes.depth_; }
    Open(const Open&) = delete;
    Open& operator=(const Open&) = delete;
    ~Open() {
      for (; scopes_.undo_.size() > undoSize_; scopes_.undo_.pop_back()) {
        scopes_.bindings_[scopes_.undo_.back().slot] = scopes_.undo_.back().hidden;
      }
      --scopes_.depth_;
    }

   private:
    Scopes& scopes_;
    size_t undoSize_;
  };

  [[nodiscard]] uint32_t find(uint32_t name, Space space) const { return binding(name, space).variable; }

  [[nodiscard]] uint32_t findInnermost(uint32_t name, Space space) const {
    const Binding found = binding(name, space);
    return found.depth == depth_ ? found.variable : ir::kNone;
  }

  void bind(uint32_t name, Space space, uint32_t variable) {
    const size_t slot = slotOf(name, space);
    if (slot >= bindings_.size()) bindings_.resize(slot * 2 + 256);
    undo_.push_back({slot, bindings_[slot]});
    bindings_[slot] = {variable, depth_};
  }

 private:
  struct Binding {
    uint32_t variable = ir::kNone;
    uint32_t depth = 0;
  };
  struct Undo {
    size_t slot;
    Binding hidden;
  };

  static size_t slotOf(uint32_t name, Space space) { return size_t{name} * 2 + static_cast<size_t>(space); }

  [[nodiscard]] Binding binding(uint32_t name, Space space) const {
    const size_t slot = slotOf(name, space);
    return slot < bindings_.size() ? bindings_[slot] : Binding{};
  }

  std::vector<Binding> bindings_;
  std::vector<Undo> undo_;
  uint32_t depth_ = 0;
};

}  // namespace stallcheck::js
