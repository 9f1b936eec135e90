#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "js/syntax.h"

namespace stallcheck::js {

enum class Dialect : uint8_t { JavaScript, TypeScript, Tsx };

// One run of tree-sitter. Nothing when its work grows out of proportion to the text, as on some broken input.
std::optional<Tree> parse(Dialect dialect, std::string_view text);

}  // namespace stallcheck::js
