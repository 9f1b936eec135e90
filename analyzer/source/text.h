// A file's bytes as saved, and the lines and columns that people and editors count in them.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stallcheck::source {

// Both start at 1. Columns count UTF-16 code units; a byte that is not UTF-8 takes one and a byte order mark none.
struct Position {
  uint32_t line = 1;
  uint32_t column = 1;
  auto operator<=>(const Position&) const = default;
};

// A line ends at LF, CRLF or a lone CR. Bytes and lines may be found on first use, so only one thread may ask at a
// time.
class Text {
 public:
  explicit Text(std::string bytes = {}) : bytes_(std::move(bytes)) {}
  // `read` is called when the bytes are first needed.
  Text(std::function<std::string()> read, size_t size) : read_(std::move(read)), unreadSize_(size) {}

  [[nodiscard]] std::string_view bytes() const {
    if (read_) bytes_ = std::exchange(read_, nullptr)();
    return bytes_;
  }
  [[nodiscard]] size_t size() const { return read_ ? unreadSize_ : bytes_.size(); }
  [[nodiscard]] uint32_t lineCount() const;
  // An offset past the end counts as the end.
  [[nodiscard]] uint32_t lineOf(uint32_t offset) const;
  [[nodiscard]] Position positionOf(uint32_t offset) const;
  // For lines from 1 to lineCount(). The text has no line ending and no byte order mark.
  [[nodiscard]] uint32_t lineStart(uint32_t line) const;
  [[nodiscard]] std::string_view lineText(uint32_t line) const;

 private:
  const std::vector<uint32_t>& lineStarts() const;

  mutable std::function<std::string()> read_;
  size_t unreadSize_ = 0;
  mutable std::string bytes_;
  mutable std::vector<uint32_t> lineStarts_;
  mutable std::map<uint32_t, uint32_t> columnsByOffset_;  // in long lines, so that none is counted over and over
};

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

// Removes the first character of `bytes`, which is not empty. A byte that is not UTF-8 gives kReplacementCharacter.
char32_t takeCharacter(std::string_view& bytes);

std::string_view withoutByteOrderMark(std::string_view bytes);

std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\r\n");

// Empty parts are left out.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace stallcheck::source
