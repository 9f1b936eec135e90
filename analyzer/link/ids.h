// Indices into the program's tables. Each is a type of its own, so that one cannot be passed for another.
#pragma once

#include <compare>
#include <concepts>
#include <functional>

#include "ir/module.h"

namespace stallcheck::link {

// Converts to the absent value of any id or plain index.
struct None {
  constexpr operator uint32_t() const { return ir::kNone; }
};
inline constexpr None kNone;

// It reads as a number, to index a vector. Only an explicit conversion makes one from a number.
template <typename Tag>
class Id {
 public:
  Id() = default;
  constexpr Id(None none) : index_(none) {}
  constexpr explicit Id(size_t index) : index_(static_cast<uint32_t>(index)) {}
  template <typename Other>
  Id(Id<Other>) = delete;

  constexpr operator uint32_t() const { return index_; }
  [[nodiscard]] constexpr Id next() const { return Id(index_ + 1); }
  constexpr Id& operator++() { return *this = next(); }

 private:
  uint32_t index_;
};

template <typename Left, typename Right>
  requires(!std::same_as<Left, Right>)
bool operator==(Id<Left>, Id<Right>) = delete;
template <typename Left, typename Right>
  requires(!std::same_as<Left, Right>)
std::strong_ordering operator<=>(Id<Left>, Id<Right>) = delete;

using NodeId = Id<struct NodeTag>;
using Name = Id<struct NameTag>;
using FunctionId = Id<struct FunctionTag>;
using VariableId = Id<struct VariableTag>;
using FileId = Id<struct FileTag>;
using Slot = Id<struct SlotTag>;
using ObjectId = Id<struct ObjectTag>;
using EdgeId = Id<struct EdgeTag>;
using EntryId = Id<struct EntryTag>;

}  // namespace stallcheck::link

template <typename Tag>
struct std::hash<stallcheck::link::Id<Tag>> {
  size_t operator()(stallcheck::link::Id<Tag> id) const { return id; }
};
