// How a file is laid out, so that new code looks like the code around it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fix/draft.h"

namespace stallcheck::fix {

// Code to add. Each leading tab stands for one level of indentation, and a comment has a line of its own.
using Lines = std::vector<std::string>;

// Adds `inner` to `lines`, one level deeper.
void nest(Lines& lines, const Lines& inner);

class Style {
 public:
  Style(std::string_view text, std::span<const Span> comments, bool semicolons);

  [[nodiscard]] std::string_view lineEnd() const { return lineEnd_; }
  [[nodiscard]] std::string_view level() const { return level_; }
  [[nodiscard]] uint32_t lineStart(uint32_t offset) const;
  // Of the line that holds `offset`.
  [[nodiscard]] std::string_view indentAt(uint32_t offset) const;
  [[nodiscard]] bool startsLine(uint32_t offset) const { return lineStart(offset) + indentAt(offset).size() == offset; }

  // Each line but the first starts with `indent`, and the last has no ending.
  [[nodiscard]] std::string layOut(const Lines& lines, std::string_view indent) const;
  // Puts `lines` before the statement at `offset`, and before the comments that lead up to it.
  [[nodiscard]] Edit above(uint32_t offset, const Lines& lines) const;
  // `code` with each line after the first one level deeper.
  [[nodiscard]] std::string indented(std::string_view code) const;

 private:
  std::string_view text_;
  std::span<const Span> comments_;
  std::string_view lineEnd_;
  std::string level_;
  bool semicolons_;
};

// `lines` on one line, without comments.
std::string inOneLine(const Lines& lines);

}  // namespace stallcheck::fix
