#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace stallcheck::ir {

// Collects nodes in any order and lays them out as a Module. A node has at most one parent.
class Builder {
 public:
  using Ref = uint32_t;

  Ref add(Kind kind, Span span, uint32_t value = kNone, std::initializer_list<Ref> children = {});
  void append(Ref parent, Ref child);
  void prepend(Ref parent, Ref child);
  // Valid until the next add(). `after` is not set yet.
  Node& operator[](Ref node) { return drafts_[node].node; }
  [[nodiscard]] Ref firstChild(Ref node) const { return drafts_[node].first; }
  [[nodiscard]] Ref nextSibling(Ref node) const { return drafts_[node].next; }

  uint32_t intern(std::string_view text);
  uint32_t addNumber(double number);
  uint32_t addVariable(uint32_t name, uint32_t function);
  uint32_t addFunction(uint32_t name, uint32_t flags);
  Module& module() { return module_; }

  // `root` is the Function node of function 0. Nodes that it does not reach are dropped.
  Module finish(Ref root) &&;

 private:
  struct Draft {
    Node node;
    Ref first = kNone;
    Ref last = kNone;
    Ref next = kNone;
  };

  uint32_t& slotOf(std::string_view text);

  Module module_;
  std::vector<Draft> drafts_;
  std::vector<uint32_t> stringSlots_;  // open addressing, so that the strings are stored once
};

}  // namespace stallcheck::ir
