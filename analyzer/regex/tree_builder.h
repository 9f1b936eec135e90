// Adds nodes to a Pattern and keeps its invariants: distinct sets, and a true `nullable`.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "regex/class_parser.h"
#include "regex/pattern.h"

namespace stallcheck::regex {

class TreeBuilder {
 public:
  explicit TreeBuilder(Pattern& pattern) : pattern_(pattern) {}

  NodeId add(Node node);
  // A Sequence or Choice; one child stands for itself.
  NodeId list(Kind kind, std::vector<NodeId> children, Span span);
  NodeId character(char32_t c, Folding folding, Span span);
  NodeId set(CharSet characters, Span span);
  NodeId characterClass(CharacterClass value, Folding folding, Span span);

 private:
  std::uint32_t intern(CharSet characters);

  Pattern& pattern_;
  std::map<CharSet, std::uint32_t> indexes_;
  std::array<std::array<std::uint32_t, kLastAscii + 1>, 2> asciiIndexes_{};  // plus one; exact, then folded
};

}  // namespace stallcheck::regex
