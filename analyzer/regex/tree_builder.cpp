#include "regex/tree_builder.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace stallcheck::regex {

NodeId TreeBuilder::add(Node node) {
  const auto nullable = [&](NodeId child) { return pattern_[child].nullable; };
  switch (node.kind) {
    case Kind::Set:
      node.nullable = false;
      break;
    case Kind::Choice:
      node.nullable = std::ranges::any_of(node.children, nullable);
      break;
    case Kind::Repeat:
      node.nullable = node.min == 0 || nullable(node.children[0]);
      break;
    case Kind::Sequence:
    case Kind::Capture:
    case Kind::Atomic:
      node.nullable = std::ranges::all_of(node.children, nullable);
      break;
    default:
      break;
  }
  pattern_.nodes.push_back(std::move(node));
  return static_cast<NodeId>(pattern_.nodes.size() - 1);
}

NodeId TreeBuilder::list(Kind kind, std::vector<NodeId> children, Span span) {
  if (children.size() == 1) return children[0];
  return add({.kind = kind, .span = span, .children = std::move(children)});
}

NodeId TreeBuilder::character(char32_t c, Folding folding, Span span) {
  if (c > kLastAscii) return set(withOtherCases(CharSet(c), folding), span);
  std::uint32_t& known = asciiIndexes_[folding == Folding::None ? 0 : 1][c];
  if (known == 0) known = intern(withOtherCases(CharSet(c), folding)) + 1;
  return add({.kind = Kind::Set, .index = known - 1, .span = span});
}

NodeId TreeBuilder::set(CharSet characters, Span span) {
  return add({.kind = Kind::Set, .index = intern(std::move(characters)), .span = span});
}

NodeId TreeBuilder::characterClass(CharacterClass value, Folding folding, Span span) {
  if (value.strings.empty()) return set(std::move(value.characters), span);
  std::vector<Text> strings(value.strings.begin(), value.strings.end());
  std::ranges::stable_sort(strings, std::greater{}, &Text::size);
  std::vector<NodeId> choices;
  for (const Text& text : strings) {
    std::vector<NodeId> letters;
    for (const char32_t c : text) letters.push_back(character(c, folding, span));
    choices.push_back(list(Kind::Sequence, std::move(letters), span));
  }
  choices.insert(choices.end() - (strings.back().empty() ? 1 : 0), set(std::move(value.characters), span));
  return list(Kind::Choice, std::move(choices), span);
}

std::uint32_t TreeBuilder::intern(CharSet characters) {
  const auto [entry, isNew] = indexes_.try_emplace(characters, static_cast<std::uint32_t>(pattern_.sets.size()));
  if (isNew) pattern_.sets.push_back(std::move(characters));
  return entry->second;
}

}  // namespace stallcheck::regex
