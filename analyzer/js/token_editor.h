#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "js/tokens.h"

namespace stallcheck::js {

// A text's tokens without its comments, and a copy of the text to overwrite. A position outside them reads as empty.
class TokenEditor {
 public:
  static constexpr size_t kNowhere = SIZE_MAX / 2;

  explicit TokenEditor(std::string_view text);

  [[nodiscard]] size_t size() const { return tokens_.size(); }
  std::string_view operator[](size_t at) const { return at < size() ? tokens_[at].text : ""; }
  [[nodiscard]] bool is(size_t at, Token::Kind kind) const { return at < size() && tokens_[at].kind == kind; }
  [[nodiscard]] bool isWord(size_t at) const { return is(at, Token::Kind::Word); }
  [[nodiscard]] bool isAny(size_t at, std::initializer_list<std::string_view> texts) const {
    return std::ranges::find(texts, (*this)[at]) != texts.end();
  }
  // Whether `=>`, `&&` or the like starts there.
  [[nodiscard]] bool spells(size_t at, std::string_view text) const {
    return text_.substr(begin(at)).starts_with(text);
  }

  [[nodiscard]] size_t begin(size_t at) const {
    return at < size() ? static_cast<size_t>(tokens_[at].text.data() - text_.data()) : text_.size();
  }
  [[nodiscard]] size_t end(size_t at) const { return begin(at) + (*this)[at].size(); }
  [[nodiscard]] bool startsLine(size_t at) const;

  // The position after the bracket that closes the `(`, `[`, `{` or `<` at `at`, or kNowhere.
  [[nodiscard]] size_t afterGroup(size_t at) const;

  // Overwrites the tokens from `first` up to `after`, and what lies between them.
  void fill(size_t first, size_t after, char byte = ' ') {
    std::fill(&edited_[begin(first)], &edited_[end(after - 1)], byte);
  }
  std::string& edited() { return edited_; }

 private:
  std::string_view text_;
  std::string edited_;
  std::vector<Token> tokens_;
  std::vector<size_t> groupEnds_;
};

}  // namespace stallcheck::js
