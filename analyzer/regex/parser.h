#pragma once

#include <string_view>

#include "regex/pattern.h"
#include "regex/verdict.h"

namespace stallcheck::regex {

// Reads ECMAScript 2025, with the legacy forms of its Annex B. Throws InvalidPattern or PatternTooComplex.
Pattern parse(std::string_view source, std::string_view flags, Dialect dialect = Dialect::JavaScript);

}  // namespace stallcheck::regex
