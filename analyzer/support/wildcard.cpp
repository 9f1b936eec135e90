#include "support/wildcard.h"

#include <fnmatch.h>

#include <algorithm>

namespace stallcheck {

// fnmatch() is slow to say no, so the constant start and the piece after a first `*` are looked for first.
bool matchesWildcard(const std::string& pattern, std::string_view text) {
  const auto isSpecial = [](char letter) { return letter == '*' || letter == '?' || letter == '[' || letter == '\\'; };
  const auto special = std::ranges::find_if(pattern, isSpecial);
  if (!text.starts_with(std::string_view(pattern.begin(), special))) return false;
  if (special != pattern.end() && *special == '*') {
    const auto end = std::find_if(special + 1, pattern.end(), isSpecial);
    const std::string_view piece(special + 1, end);
    if (end == pattern.end()) return text.substr(special - pattern.begin()).ends_with(piece);
    if (text.find(piece) == std::string_view::npos) return false;
  }
  return fnmatch(pattern.c_str(), std::string(text).c_str(), 0) == 0;
}

}  // namespace stallcheck
