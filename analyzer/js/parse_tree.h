// A parse in the grammar's own symbols, before it is flattened into a Tree.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.h"

namespace stallcheck::js {

// A token or a reduced rule. It is also its own entry in the parser's stack, so a reduction copies nothing: the
// children are `lastChild` and the entries below that.
struct ParseNode {
  uint32_t below = 0;
  uint32_t alternative = 0;  // another way to reach the same state at the same place, or 0
  uint32_t lastChild = 0;
  uint32_t childCount : 29 = 0;
  bool isExtra : 1 = false;    // a comment or skipped text, which is no part of the rule
  bool isMissing : 1 = false;  // made up in recovery
  bool hasError : 1 = false;
  ir::Span span;
  uint16_t symbol = 0;
  uint16_t production = 0;
  uint16_t state = 0;
  uint16_t precedence = 0;  // the sum of its rules' dynamic precedences. It may wrap, as only differences count
};

struct ParseTree {
  std::vector<ParseNode> nodes;  // the last is the root
  uint32_t errorCost = 0;
};

}  // namespace stallcheck::js
