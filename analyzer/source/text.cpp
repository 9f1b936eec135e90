#include "source/text.h"

#include <utf8/unchecked.h>

#include <algorithm>
#include <tuple>

namespace stallcheck::source {

char32_t takeCharacter(std::string_view& bytes) {
  constexpr size_t kLongestCharacter = 4;
  const char* next = bytes.data();
  const char* const end = next + std::min(bytes.size(), kLongestCharacter);
  if (utf8::find_invalid(next, end) == next) {
    bytes.remove_prefix(1);
    return kReplacementCharacter;
  }
  const char32_t character = utf8::unchecked::next(next);
  bytes.remove_prefix(next - bytes.data());
  return character;
}

std::string_view withoutByteOrderMark(std::string_view bytes) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return bytes.starts_with(kMark) ? bytes.substr(kMark.size()) : bytes;
}

std::string_view trimmed(std::string_view text, std::string_view blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    if (end > 0) parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

const std::vector<uint32_t>& Text::lineStarts() const {
  if (!lineStarts_.empty()) return lineStarts_;
  const std::string_view text = bytes();
  lineStarts_.push_back(static_cast<uint32_t>(text.size() - withoutByteOrderMark(text).size()));
  size_t feed = text.find('\n');
  size_t carriage = text.find('\r');
  while (std::min(feed, carriage) != std::string_view::npos) {
    const size_t start = (carriage < feed && carriage + 1 != feed ? carriage : feed) + 1;
    lineStarts_.push_back(static_cast<uint32_t>(start));
    if (feed < start) feed = text.find('\n', start);
    if (carriage < start) carriage = text.find('\r', start);
  }
  return lineStarts_;
}

uint32_t Text::lineCount() const { return static_cast<uint32_t>(lineStarts().size()); }

uint32_t Text::lineOf(uint32_t offset) const {
  const std::vector<uint32_t>& starts = lineStarts();
  return static_cast<uint32_t>(std::upper_bound(starts.begin() + 1, starts.end(), offset) - starts.begin());
}

uint32_t Text::lineStart(uint32_t line) const { return lineStarts()[line - 1]; }

std::string_view Text::lineText(uint32_t line) const {
  const size_t end = line < lineCount() ? lineStart(line + 1) : bytes().size();
  std::string_view text = bytes().substr(lineStart(line), end - lineStart(line));
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

Position Text::positionOf(uint32_t offset) const {
  constexpr char32_t kLastSingleUnit = 0xFFFF;
  constexpr uint32_t kBytesBetweenMarks = 1024;
  Position position{.line = lineOf(offset)};
  uint32_t start = lineStart(position.line);
  const uint32_t end = std::clamp<size_t>(offset, start, start + lineText(position.line).size());
  if (auto mark = columnsByOffset_.upper_bound(end); mark != columnsByOffset_.begin() && (--mark)->first > start) {
    std::tie(start, position.column) = *mark;
  }
  for (std::string_view before = bytes().substr(start, end - start); !before.empty();) {
    if (const uint32_t here = end - before.size(); here - start >= kBytesBetweenMarks) {
      columnsByOffset_[start = here] = position.column;
    }
    if (static_cast<signed char>(before.front()) >= 0) {
      before.remove_prefix(1);
    } else if (takeCharacter(before) > kLastSingleUnit) {
      ++position.column;
    }
    ++position.column;
  }
  return position;
}

}  // namespace stallcheck::source
