#pragma once

#include <string>
#include <string_view>

namespace stallcheck::js {

// The value of the text between a string's quotes, or between a template's substitutions.
std::string decodeEscapes(std::string_view text);

double numberValue(std::string_view literal);

}  // namespace stallcheck::js
