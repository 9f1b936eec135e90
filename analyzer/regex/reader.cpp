#include "regex/reader.h"

#include <algorithm>

#include <utf8cpp/utf8.h>

namespace stallcheck::regex {
namespace {

std::optional<char32_t> hexValue(char32_t c) {
  if (c >= '0' && c <= '9') return c - '0';
  if (c >= 'a' && c <= 'f') return c - 'a' + 10;
  if (c >= 'A' && c <= 'F') return c - 'A' + 10;
  return std::nullopt;
}

bool isLetter(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

Reader::Reader(std::string_view source, Syntax chosen, Modifiers initial) : syntax(chosen), modifiers(initial) {
  text_.reserve(source.size());
  offsets_.reserve(source.size() + 1);
  const char* const end = source.data() + source.size();
  for (const char* at = source.data(); at != end;) {
    const auto offset = static_cast<std::uint32_t>(at - source.data());
    const char* const validEnd = utf8::find_invalid(at, std::min(at + 4, end));
    // A byte that is not UTF-8 stands for itself, as in a C++ string or a Latin-1 file.
    const char32_t c = validEnd == at ? static_cast<unsigned char>(*at++) : utf8::unchecked::next(at);
    appendCodePoint(text_, c, syntax.unicode);
    offsets_.resize(text_.size(), offset);
  }
  offsets_.push_back(static_cast<std::uint32_t>(source.size()));
}

Folding Reader::folding() const {
  if (!modifiers.ignoreCase) return Folding::None;
  return syntax.unicode ? Folding::Unicode : Folding::Legacy;
}

bool Reader::nextIsOneOf(std::string_view characters, std::size_t ahead) const {
  const char32_t c = peek(ahead);
  return c <= kLastAscii && characters.find(static_cast<char>(c)) != std::string_view::npos;
}

bool Reader::startsWith(std::string_view word) const {
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (peek(i) != static_cast<char32_t>(word[i])) return false;
  }
  return true;
}

char32_t Reader::take() { return atEnd() ? kEnd : text_[position_++]; }

bool Reader::eat(char c) {
  if (peek() != static_cast<char32_t>(c)) return false;
  ++position_;
  return true;
}

bool Reader::eat(std::string_view word) {
  if (!startsWith(word)) return false;
  position_ += word.size();
  return true;
}

void Reader::fail(const std::string& message, std::size_t start) const {
  throw InvalidPattern(message, {offsets_[start], offsets_[std::min(std::max(position_, start + 1), text_.size())]});
}

void Reader::descend() {
  // The pattern itself is the first to descend, and is no level of nesting.
  if (depth_++ > kDeepestNesting) {
    throw PatternTooComplex("it nests more than " + std::to_string(kDeepestNesting) + " levels deep");
  }
}

void Reader::countClassWork(std::size_t ranges) {
  constexpr std::size_t kMostWork = 200'000;
  constexpr std::size_t kFoldingWork = 40;
  classWork_ += ranges + (modifiers.ignoreCase ? kFoldingWork : 0);
  if (classWork_ > kMostWork) throw PatternTooComplex("its character classes are too large");
}

std::optional<std::uint32_t> Reader::decimal() {
  if (!digits().contains(peek())) return std::nullopt;
  std::uint64_t value = 0;
  while (digits().contains(peek())) value = std::min<std::uint64_t>((value * 10) + (take() - '0'), kUnbounded - 1);
  return static_cast<std::uint32_t>(value);
}

Text Reader::groupName() {
  const std::size_t start = position_;
  Text name;
  while (name.empty() || !eat('>')) {
    char32_t c = take();
    if (c == '\\' && eat('u')) {
      c = unicodeEscape(true).value_or(kEnd);
    } else if (isLeadSurrogate(c) && isTrailSurrogate(peek())) {
      c = joinSurrogates(c, take());
    }
    if (!isIdentifierCharacter(c, name.empty())) fail("invalid group name", start);
    name += c;
  }
  return name;
}

std::optional<char32_t> Reader::hexadecimal(std::size_t length) {
  char32_t value = 0;
  for (std::size_t i = 0; i < length; ++i) {
    const auto digit = hexValue(peek(i));
    if (!digit) return std::nullopt;
    value = (value * 16) + *digit;
  }
  position_ += length;
  return value;
}

std::optional<char32_t> Reader::bracedHexadecimal() {
  const std::size_t start = position_;
  if (eat('{') && hexValue(peek())) {
    char32_t value = 0;
    while (const auto digit = hexadecimal(1)) value = std::min<char32_t>((value * 16) + *digit, kEnd);
    if (value != kEnd && eat('}')) return value;
  }
  rewind(start);
  return std::nullopt;
}

std::optional<char32_t> Reader::unicodeEscape(bool unicode) {
  if (unicode && peek() == '{') return bracedHexadecimal();
  const auto unit = hexadecimal(4);
  if (!unicode || !unit || !isLeadSurrogate(*unit)) return unit;
  const std::size_t afterLead = position_;
  const auto trail = eat("\\u") ? hexadecimal(4) : std::nullopt;
  if (trail && isTrailSurrogate(*trail)) return joinSurrogates(*unit, *trail);
  rewind(afterLead);
  return unit;
}

std::optional<char32_t> Reader::numericEscape() {
  constexpr std::string_view kOctal = "01234567";
  const std::size_t start = position_;
  if (eat('x')) {
    if (const auto value = syntax.cxx && peek() == '{' ? bracedHexadecimal() : hexadecimal(2)) return value;
  } else if (eat('u')) {
    if (const auto value = unicodeEscape(syntax.unicode)) return value;
  } else if (peek() == '0' && !digits().contains(peek(1))) {
    take();
    return 0;
  } else if (!syntax.unicode && nextIsOneOf(kOctal)) {
    char32_t value = 0;
    while (position_ < start + 3 && value < 040 && nextIsOneOf(kOctal)) value = (value * 8) + (take() - '0');
    return value;
  }
  rewind(start);
  return std::nullopt;
}

char32_t Reader::controlEscape(bool inClass) {
  const char32_t letter = peek(1);
  if (isLetter(letter) || (inClass && !syntax.unicode && wordCharacters().contains(letter))) {
    position_ += 2;
    return letter % 32;
  }
  if (syntax.unicode) fail("invalid escape", position_ - 1);
  return '\\';
}

char32_t Reader::characterEscape(bool inClass) {
  const std::size_t start = position_ - 1;
  if (atEnd()) fail("`\\` at the end of the pattern", start);
  if (peek() == 'c') return controlEscape(inClass);
  if (const auto value = numericEscape()) return *value;

  const bool isSyntax = nextIsOneOf("^$\\.*+?()[]{}|/") || (inClass && peek() == '-') ||
                        (inClass && syntax.setNotation && nextIsOneOf("&!#%,:;<=>@`~"));
  const char32_t c = take();
  if (const std::size_t control = TextView(U"btnvfr").find(c); control != TextView::npos) {
    return static_cast<char32_t>('\b' + control);
  }
  if (syntax.cxx && (c == 'a' || c == 'e')) return c == 'a' ? U'\a' : U'\x1B';
  if (syntax.unicode ? !isSyntax : c == 'k' && syntax.namedGroups) fail("invalid escape", start);
  return c;
}

}  // namespace stallcheck::regex
