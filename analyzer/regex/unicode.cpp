#include "regex/unicode.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include <utf8cpp/utf8.h>

#include "regex/unicode_tables.h"

namespace stallcheck::regex {
namespace {

std::optional<CharSet> lookUp(std::string_view prefix, std::string_view name) {
  const std::string key = std::string(prefix).append(name);
  const auto row = std::ranges::lower_bound(kUnicodeTables.properties, key, {}, &PropertyRow::name);
  if (row == kUnicodeTables.properties.end() || row->name != key) return std::nullopt;
  const auto ranges = kUnicodeTables.ranges.subspan(row->firstRange, row->rangeCount);
  return CharSet(std::vector<Range>(ranges.begin(), ranges.end()));
}

std::span<const CaseRow> caseRows(Folding folding) {
  if (folding == Folding::None) return {};
  return folding == Folding::Legacy ? kUnicodeTables.legacyCases : kUnicodeTables.unicodeCases;
}

}  // namespace

void appendCodePoint(Text& text, char32_t c, bool unicode) {
  if (unicode || c <= kLastUnit) {
    text += c;
    return;
  }
  text += static_cast<char32_t>(0xD800 + ((c - 0x10000) >> 10U));
  text += static_cast<char32_t>(0xDC00 + (c & 0x3FFU));
}

Text fromUtf8(std::string_view bytes, bool unicode) {
  Text text;
  for (const char32_t c : utf8::utf8to32(utf8::replace_invalid(bytes))) appendCodePoint(text, c, unicode);
  return text;
}

std::string toUtf8(TextView text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char32_t c = text[i];
    if (isLeadSurrogate(c) && i + 1 < text.size() && isTrailSurrogate(text[i + 1])) c = joinSurrogates(c, text[++i]);
    utf8::append(isLeadSurrogate(c) || isTrailSurrogate(c) ? U'\uFFFD' : c, bytes);
  }
  return bytes;
}

std::optional<CharSet> property(std::string_view expression) {
  const std::size_t equals = expression.find('=');
  if (equals == std::string_view::npos) {
    auto category = lookUp("gc=", expression);
    return category ? category : lookUp("", expression);
  }
  const std::string_view name = expression.substr(0, equals);
  const std::string_view value = expression.substr(equals + 1);
  if (name == "General_Category" || name == "gc") return lookUp("gc=", value);
  if (name == "Script" || name == "sc") return lookUp("sc=", value);
  if (name == "Script_Extensions" || name == "scx") return lookUp("scx=", value);
  return std::nullopt;
}

std::optional<CharSet> propertyOfStrings(std::string_view name) { return lookUp("strings=", name); }

bool isIdentifierCharacter(char32_t c, bool first) {
  if (c <= kLastAscii) return c == '$' || (wordCharacters().contains(c) && !(first && digits().contains(c)));
  static const CharSet kStart = property("IDS").value_or(CharSet());
  static const CharSet kPart = property("IDC").value_or(CharSet()).unite({{U'\u200C', U'\u200D'}});
  return (first ? kStart : kPart).contains(c);
}

CharSet withOtherCases(CharSet set, Folding folding) {
  const auto rows = caseRows(folding);
  std::vector<Range> added;
  for (const Range range : set.ranges()) {
    auto row = std::ranges::lower_bound(rows, range.first, {}, &CaseRow::character);
    for (; row != rows.end() && row->character <= range.last; ++row) {
      for (const CaseRow* other = &rows[row->nextRow]; other != &*row; other = &rows[other->nextRow]) {
        const char32_t c = other->character;
        if (c >= range.first && c <= range.last) continue;
        if (!added.empty() && added.back().last + 1 == c) {
          added.back().last = c;
        } else {
          added.push_back({c, c});
        }
      }
    }
  }
  if (added.empty()) return set;
  added.insert(added.end(), set.ranges().begin(), set.ranges().end());
  return CharSet(std::move(added));
}

char32_t fold(char32_t c, Folding folding) {
  const auto rows = caseRows(folding);
  const auto row = std::ranges::lower_bound(rows, c, {}, &CaseRow::character);
  if (row == rows.end() || row->character != c) return c;
  char32_t least = c;
  for (const CaseRow* other = &rows[row->nextRow]; other != &*row; other = &rows[other->nextRow]) {
    least = std::min(least, other->character);
  }
  return least;
}

const CharSet& wordCharacters(Folding folding) {
  if (folding != Folding::Unicode) return wordCharacters();
  static const CharSet kFolded = withOtherCases(wordCharacters(), folding);
  return kFolded;
}

}  // namespace stallcheck::regex
