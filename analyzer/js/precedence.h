#pragma once

#include "js/syntax.h"

namespace stallcheck::js {

// Mends the places where the grammars bind an operator to the wrong operand. `node` is complete, and its descendants
// have been mended. Its subtree keeps its size, but may get another root. Moving nodes is quadratic in the length of
// one expression, so it stops when `movesLeft` runs out.
void mendPrecedence(Node* node, int64_t& movesLeft);

inline constexpr int64_t kMovesPerFile = 20'000'000;

}  // namespace stallcheck::js
