// Indentation and comments are a third of many a file, and the parser takes as long over them as over code. Its decoder
// says how many bytes each character has, so we hand it a whole stretch of them as one character.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string_view>

#include "ir/module.h"

namespace stallcheck::js {

class Shortcuts {
 public:
  explicit Shortcuts(std::string_view text) : text_(text) {}

  // Whether `lengthAt` can be more than 1 for this byte.
  static bool mayStartAt(uint8_t byte) { return byte == ' ' || byte == '\t' || byte == '*' || byte == '/'; }
  // The bytes that the character at `at` stands for.
  uint32_t lengthAt(const char* at);

  // What looks like a comment may be part of a template or of JSX. The parse counts only if each was found as a
  // comment.
  [[nodiscard]] bool wereRight(std::span<const ir::Span> comments) const;
  void stopSkippingComments() { skipsComments_ = false; }
  [[nodiscard]] size_t bytesSearched() const { return bytesSearched_; }

 private:
  std::string_view text_;
  bool skipsComments_ = true;
  std::set<uint32_t> skipped_;  // where those comments begin
  size_t bytesSearched_ = 0;
};

}  // namespace stallcheck::js
