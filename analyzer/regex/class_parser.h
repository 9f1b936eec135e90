// Character classes: brackets, the set notation of flag v, and escapes such as \d and \p{L}.
#pragma once

#include <optional>
#include <set>

#include "regex/reader.h"

namespace stallcheck::regex {

// With flag i, `characters` holds every case and `strings` are folded.
struct CharacterClass {
  CharSet characters;
  std::set<Text> strings;       // never of length 1
  bool mayHaveStrings = false;  // by its syntax alone, which decides whether it may be negated
};

// After `[`.
CharacterClass parseClass(Reader& reader);
// After a backslash; reads nothing when no class escape follows.
std::optional<CharacterClass> parseClassEscape(Reader& reader);

}  // namespace stallcheck::regex
