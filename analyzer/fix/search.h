// A scan of a list that looks for a value or a key, in any of the ways that one is written.
#pragma once

#include <optional>
#include <string>

#include "fix/script.h"

namespace stallcheck::fix {

struct Search {
  const Node* node = &kAbsent;  // the call, or the `for … of` loop
  std::string_view method;      // empty for the loop
  const Node* list = &kAbsent;
  const Node* item = &kAbsent;  // the name or pattern that stands for each item; absent when a value is looked for
  Nodes keys;                   // expressions of the item, each compared by `===`
  Nodes probes;                 // what each key is compared with; or the value
  bool isWholeTest = false;     // nothing else is asked of an item
};

std::optional<Search> searchAt(const Script& script, const Node& node);

// The code of a key, with `name` for the item. With `lenient`, it gives undefined where it would throw for null.
std::string keyCode(const Script& script, const Search& search, const Node& key, std::string_view name, bool lenient);
// The same for any chain of members and calls.
std::string lenientCode(const Script& script, const Node& chain);

}  // namespace stallcheck::fix
