#pragma once

#include <optional>
#include <string_view>

#include "js/grammar.h"
#include "js/parse_tree.h"

namespace stallcheck::js {

// One run of tree-sitter, which finds its way past syntax errors. Nothing when its work grows out of proportion to the
// text, as on some broken input.
std::optional<ParseTree> parseRecovering(const Grammar& grammar, std::string_view text);

}  // namespace stallcheck::js
