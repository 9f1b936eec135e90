#pragma once

#include <optional>
#include <string_view>

#include "js/languages.h"
#include "js/syntax.h"

namespace stallcheck::js {

std::optional<Tree> parseIfValid(Dialect dialect, std::string_view text);

// The text as it stands, with any errors. Nothing when the work grows out of proportion to the text, as on some broken
// input.
std::optional<Tree> parse(Dialect dialect, std::string_view text);

}  // namespace stallcheck::js
