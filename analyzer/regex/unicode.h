// Properties, case folding and encodings, as ECMAScript patterns see them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "regex/char_set.h"

namespace stallcheck::regex {

// What a matcher reads: code points under the flags u and v, else UTF-16 code units.
using Text = std::u32string;
using TextView = std::u32string_view;

enum class Folding : std::uint8_t { None, Legacy, Unicode };

constexpr bool isLeadSurrogate(char32_t c) { return c >= 0xD800 && c <= 0xDBFF; }
constexpr bool isTrailSurrogate(char32_t c) { return c >= 0xDC00 && c <= 0xDFFF; }
constexpr char32_t joinSurrogates(char32_t lead, char32_t trail) {
  return 0x10000 + ((lead - 0xD800) << 10U) + (trail - 0xDC00);
}
void appendCodePoint(Text& text, char32_t c, bool unicode);

// Both replace what the other encoding cannot hold with U+FFFD.
Text fromUtf8(std::string_view bytes, bool unicode);
std::string toUtf8(TextView text);

// The set of \p{`expression`}.
std::optional<CharSet> property(std::string_view expression);
// The single characters of a property of strings, such as RGI_Emoji.
std::optional<CharSet> propertyOfStrings(std::string_view name);
bool isIdentifierCharacter(char32_t c, bool first);

CharSet withOtherCases(CharSet set, Folding folding);
// The same character for all that differ only in case.
char32_t fold(char32_t c, Folding folding);
const CharSet& wordCharacters(Folding folding);

}  // namespace stallcheck::regex
