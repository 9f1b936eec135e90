// Whether an index that is built before a statement stays true while that statement runs.
#pragma once

#include <optional>

#include "fix/script.h"

namespace stallcheck::fix {

struct Stability {
  Nodes pushes;            // statements that append one item, after which the index must be told
  bool isCertain = false;  // no code runs that the file does not show and that could reach the list
};

// `keys` are worked out for each item, which `item` declares. Empty when the file shows that the list or a key can
// change, or that the list is not there yet at `site`.
std::optional<Stability> stabilityAt(const Script& script, const Node& site, const Node& list, const Nodes& keys,
                                     const Node& item);

}  // namespace stallcheck::fix
