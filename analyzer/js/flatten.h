#pragma once

#include "js/grammar.h"
#include "js/parse_tree.h"
#include "js/syntax.h"

namespace stallcheck::js {

// Takes time in proportion to the tree, and no stack.
Tree flatten(const Grammar& grammar, const ParseTree& parsed);

}  // namespace stallcheck::js
