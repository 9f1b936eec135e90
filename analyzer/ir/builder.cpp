#include "ir/builder.h"

#include <algorithm>
#include <utility>

namespace stallcheck::ir {

Builder::Ref Builder::add(Kind kind, Span span, uint32_t value, std::initializer_list<Ref> children) {
  const auto node = static_cast<Ref>(drafts_.size());
  drafts_.push_back({.node = {.kind = kind, .value = value, .span = span}});
  for (const Ref child : children) append(node, child);
  return node;
}

void Builder::append(Ref parent, Ref child) {
  Draft& draft = drafts_[parent];
  (draft.first == kNone ? draft.first : drafts_[draft.last].next) = child;
  draft.last = child;
  drafts_[child].next = kNone;
}

void Builder::prepend(Ref parent, Ref child) {
  Draft& draft = drafts_[parent];
  drafts_[child].next = std::exchange(draft.first, child);
  if (draft.last == kNone) draft.last = child;
}

uint32_t& Builder::slotOf(std::string_view text) {
  const size_t mask = stringSlots_.size() - 1;
  size_t slot = std::hash<std::string_view>{}(text)&mask;
  while (stringSlots_[slot] != kNone && module_.text(stringSlots_[slot]) != text) slot = (slot + 1) & mask;
  return stringSlots_[slot];
}

uint32_t Builder::intern(std::string_view text) {
  const auto count = static_cast<uint32_t>(module_.stringEnds.size());
  if (size_t{count} * 2 >= stringSlots_.size()) {
    stringSlots_.assign(std::max<size_t>(512, stringSlots_.size() * 4), kNone);
    for (uint32_t index = 0; index < count; ++index) slotOf(module_.text(index)) = index;
  }
  uint32_t& slot = slotOf(text);
  if (slot == kNone) {
    slot = count;
    module_.characters += text;
    module_.stringEnds.push_back(static_cast<uint32_t>(module_.characters.size()));
  }
  return slot;
}

uint32_t Builder::addNumber(double number) {
  module_.numbers.push_back(number);
  return static_cast<uint32_t>(module_.numbers.size() - 1);
}

uint32_t Builder::addVariable(uint32_t name, uint32_t function) {
  module_.variables.push_back({name, function});
  return static_cast<uint32_t>(module_.variables.size() - 1);
}

uint32_t Builder::addFunction(uint32_t name, uint32_t flags) {
  module_.functions.push_back({name, flags});
  return static_cast<uint32_t>(module_.functions.size() - 1);
}

Module Builder::finish(Ref root) && {
  struct Open {
    uint32_t position;
    Ref nextChild;
  };
  std::vector<Node>& nodes = module_.nodes;
  nodes.reserve(drafts_.size());
  nodes.push_back(drafts_[root].node);
  std::vector<Open> open{{0, drafts_[root].first}};
  while (!open.empty()) {
    const Ref child = open.back().nextChild;
    if (child == kNone) {
      nodes[open.back().position].after = static_cast<uint32_t>(nodes.size());
      open.pop_back();
      continue;
    }
    open.back().nextChild = drafts_[child].next;
    open.push_back({static_cast<uint32_t>(nodes.size()), drafts_[child].first});
    nodes.push_back(drafts_[child].node);
  }
  return std::move(module_);
}

}  // namespace stallcheck::ir
