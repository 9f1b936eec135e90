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
  enum class Over : uint8_t { Indentation, CommentsToo };

  Shortcuts(std::string_view text, Over over) : text_(text), skipsComments_(over == Over::CommentsToo) {}

  // Whether `lengthAt` can be more than 1 for this byte.
  static bool mayStartAt(uint8_t byte) { return byte == ' ' || byte == '\t' || byte == '*' || byte == '/'; }
  // The bytes that the character at `at` stands for.
  uint32_t lengthAt(const char* at);

  // What looks like a comment may be part of a template or of JSX. So once one is skipped, a parse counts only if it
  // has no error and found each as a comment.
  [[nodiscard]] bool hasSkippedComment() const { return !skipped_.empty(); }
  [[nodiscard]] bool wereAllAmong(std::span<const ir::Span> comments) const;
  [[nodiscard]] size_t bytesSearched() const { return bytesSearched_; }

 private:
  std::string_view text_;
  bool skipsComments_;
  std::set<uint32_t> skipped_;  // where those comments begin
  size_t bytesSearched_ = 0;
};

}  // namespace stallcheck::js
