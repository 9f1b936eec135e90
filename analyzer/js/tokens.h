#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace stallcheck::js {

struct Token {
  enum class Kind : uint8_t { Word, Punctuation, Literal, Template, Comment };
  Kind kind = Kind::Punctuation;
  std::string_view text;  // punctuation is one character; a template includes its substitutions
};

// A rough reading that needs no valid syntax, for mending what the grammars reject. A string ends with its line.
std::vector<Token> tokenize(std::string_view text);

}  // namespace stallcheck::js
