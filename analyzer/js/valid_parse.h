#pragma once

#include <optional>
#include <string_view>

#include "js/grammar.h"
#include "js/parse_tree.h"

namespace stallcheck::js {

// A GLR parse by the grammar's tables. Nothing at the first syntax error, or when its work grows out of proportion to
// the text. It keeps none of what tree-sitter's runtime needs for recovery and edits, and so is several times as fast.
std::optional<ParseTree> parseValid(const Grammar& grammar, std::string_view text);

}  // namespace stallcheck::js
