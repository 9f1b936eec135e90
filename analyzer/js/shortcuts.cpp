#include "js/shortcuts.h"

#include <algorithm>

namespace stallcheck::js {

static bool isIndent(char byte) { return byte == ' ' || byte == '\t'; }

uint32_t Shortcuts::lengthAt(const char* at) {
  const std::string_view before = text_.substr(0, at - text_.data());
  const std::string_view rest = text_.substr(before.size());
  size_t length = 1;
  if (isIndent(*at)) {
    if (before.ends_with('\n')) length = std::ranges::find_if_not(rest, isIndent) - rest.begin();
  } else if (skipsComments_ && before.ends_with('/')) {
    // Only a comment that begins its line, since a line break inside any other can end a statement.
    const auto start = std::find_if_not(before.rbegin() + 1, before.rend(), isIndent);
    if (start != before.rend() && *start != '\n') return 1;
    // 0xE2 may begin a line or paragraph separator.
    const auto endsLine = [](char byte) { return byte == '\n' || byte == '\r' || byte == '\xE2'; };
    length = *at == '*' ? rest.find("*/", 1) : std::ranges::find_if(rest, endsLine) - rest.begin();
    if (length == std::string_view::npos) {
      skipsComments_ = false;
      return 1;
    }
    skipped_.insert(skipped_.end(), static_cast<uint32_t>(before.size() - 1));
  }
  bytesSearched_ += length;
  return static_cast<uint32_t>(length);
}

bool Shortcuts::wereAllAmong(std::span<const ir::Span> comments) const {
  return std::ranges::includes(comments, skipped_, {}, &ir::Span::begin);
}

}  // namespace stallcheck::js
