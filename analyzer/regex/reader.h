// The lexical level of a pattern: a cursor, the flags in force there, and escapes that stand for characters.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regex/pattern.h"

namespace stallcheck::regex {

struct Syntax {
  bool unicode = false;      // flag u or v: no legacy forms
  bool setNotation = false;  // flag v
  bool cxx = false;
  bool namedGroups = false;  // \k is then a reference, never the letter
};

// The flags that a group may change.
struct Modifiers {
  bool ignoreCase = false;
  bool multiline = false;
  bool dotAll = false;
  bool freeSpacing = false;
};

class Reader {
 public:
  static constexpr char32_t kEnd = kLastCodePoint + 1;
  static constexpr int kDeepestNesting = 100;

  Reader(std::string_view source, Syntax chosen, Modifiers initial);

  Syntax syntax;
  Modifiers modifiers;
  [[nodiscard]] Folding folding() const;

  [[nodiscard]] bool atEnd() const { return position_ >= text_.size(); }
  [[nodiscard]] char32_t peek(std::size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : kEnd;
  }
  [[nodiscard]] bool nextIsOneOf(std::string_view characters, std::size_t ahead = 0) const;
  [[nodiscard]] bool startsWith(std::string_view word) const;
  char32_t take();
  bool eat(char c);
  bool eat(std::string_view word);

  [[nodiscard]] std::size_t position() const { return position_; }
  void rewind(std::size_t position) { position_ = position; }
  [[nodiscard]] Span spanFrom(std::size_t start) const { return {offsets_[start], offsets_[position_]}; }
  [[noreturn]] void fail(const std::string& message, std::size_t start) const;

  // Brackets every recursive call, so that no pattern can exhaust the stack.
  void descend();
  void ascend() { --depth_; }
  // Five bytes such as \p{L} stand for hundreds of ranges, so these are limited apart from the pattern's length.
  void countClassWork(std::size_t ranges);

  // Saturates below kUnbounded.
  std::optional<std::uint32_t> decimal();
  // After `<`: the name and its `>`.
  Text groupName();
  // After a backslash that no other rule claimed. May leave a legacy `\c` unread and return the backslash.
  char32_t characterEscape(bool inClass);

 private:
  std::optional<char32_t> hexadecimal(std::size_t length);
  std::optional<char32_t> bracedHexadecimal();
  std::optional<char32_t> unicodeEscape(bool unicode);
  std::optional<char32_t> numericEscape();
  char32_t controlEscape(bool inClass);

  Text text_;
  std::vector<std::uint32_t> offsets_;  // of each character, and of the end
  std::size_t position_ = 0;
  int depth_ = 0;
  std::size_t classWork_ = 0;
};

}  // namespace stallcheck::regex
