// C++: a `std::find` in a loop that only asks whether a vector holds a value becomes a look-up in a set.
// Clang's tree stays in its own process, so this reads tokens, and accepts only the plainest form.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "fix/kinds.h"
#include "source/text.h"

namespace stallcheck::fix {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Those that the standard library can hash, and that equal themselves.
constexpr std::string_view kHashable =
    "std :: int long short unsigned signed char size_t string string_view int8_t int16_t int32_t int64_t uint8_t "
    "uint16_t uint32_t uint64_t";

bool isWordByte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || byte < 0; }

class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {
    for (size_t at = text.size() - source::withoutByteOrderMark(text).size(); at < text.size();) {
      const size_t end = std::min(endOfToken(at), text.size());
      const Span span{static_cast<uint32_t>(at), static_cast<uint32_t>(end)};
      const std::string_view token = text.substr(at, end - at);
      if (token.starts_with("//") || token.starts_with("/*")) {
        comments.push_back(span);
      } else if (token.starts_with('#')) {
        directives.push_back(span);
      } else if (!source::trimmed(token).empty()) {
        spans.push_back(span);
      }
      at = end;
    }
  }

  // Empty outside the file.
  std::string_view operator[](size_t at) const { return at < spans.size() ? between(at, at) : ""; }
  [[nodiscard]] std::string_view between(size_t first, size_t last) const {
    return text_.substr(spans[first].begin, spans[last].end - spans[first].begin);
  }

  // Whether the tokens from `at` are `words`, which stand between spaces.
  [[nodiscard]] bool follow(size_t at, std::string_view words) const {
    return std::ranges::all_of(source::split(words, ' '), [&](std::string_view word) { return (*this)[at++] == word; });
  }

  // The bracket that closes the one at `at`.
  [[nodiscard]] size_t closer(size_t at) const {
    for (int depth = 0; at < spans.size(); ++at) {
      depth += isAmong((*this)[at], "( [ {") ? 1 : isAmong((*this)[at], ") ] }") ? -1 : 0;
      if (depth == 0) return at;
    }
    return kNowhere;
  }

  // The last token of the statement that starts at `at`.
  [[nodiscard]] size_t endOfStatement(size_t at) const {
    while (at < spans.size() && (*this)[at] != ";") {
      const bool isBlock = (*this)[at] == "{";
      at = closer(at);
      if (at == kNowhere || (isBlock && !isAmong((*this)[at + 1], "else ; ) ,"))) return at;
      ++at;
    }
    return (*this)[at + 1] == "else" ? kNowhere : at;
  }

  std::vector<Span> spans;
  std::vector<Span> comments;
  std::vector<Span> directives;

 private:
  [[nodiscard]] size_t endOfToken(size_t at) const {
    const std::string_view rest = text_.substr(at);
    const auto past = [&](std::string_view mark, size_t from) {
      return std::min(text_.find(mark, from), text_.size()) + mark.size();
    };
    if (rest.starts_with("//") || rest[0] == '#') return text_.find_first_of("\r\n", at);
    if (rest.starts_with("/*")) return past("*/", at + 2);
    if (rest.starts_with("R\"")) return past(fmt::format("){}\"", rest.substr(2, rest.find('(') - 2)), at);
    size_t end = at + 1;
    if (rest[0] == '"' || rest[0] == '\'') {
      while (end < text_.size() && text_[end] != rest[0]) end += text_[end] == '\\' ? 2 : 1;
      return end + 1;
    }
    const bool isNumber = std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
    while (isWordByte(rest[0]) && end < text_.size() && (isWordByte(text_[end]) || (isNumber && text_[end] == '\'')))
      ++end;
    return isAmong(rest.substr(0, 2), ":: == != ->") ? at + 2 : end;
  }

  std::string_view text_;
};

// The T of the nearest `std::vector<T> name` before `limit`, and where that name stands.
std::pair<std::string_view, size_t> elementType(const Tokens& tokens, std::string_view name, size_t limit) {
  for (size_t at = limit; at-- > 0;) {
    const size_t close = at - (tokens[at - 1] == "&" ? 2 : 1);
    if (tokens[at] != name || tokens[close] != ">") continue;
    size_t open = close - 1;
    while (isAmong(tokens[open], kHashable)) --open;
    if (open + 1 == close || !tokens.follow(open - 1, "vector <")) break;
    return {tokens.between(open + 1, close - 1), at};
  }
  return {};
}

}  // namespace

Proposal indexVector(std::string_view text, uint32_t offset) {
  const Tokens tokens(text);
  size_t find = std::ranges::lower_bound(tokens.spans, offset, {}, &Span::begin) - tokens.spans.begin();
  if (tokens.follow(find, "std ::")) find += 2;
  const std::string_view list = tokens[find + 2];
  if (!tokens.follow(find - 2, fmt::format("std :: find ( {0} . begin ( ) , {0} . end ( ) ,", list))) return {};
  const size_t close = tokens.closer(find + 1);
  const size_t last = close + 6;
  if (close == kNowhere || !isAmong(tokens[close + 1], "== !=") ||
      !tokens.follow(close + 2, fmt::format("{} . end ( )", list)))
    return {};
  const Span test{tokens.spans[find - 2].begin, tokens.spans[last].end};
  const auto isInTest = [&](Span comment) { return comment.begin > test.begin && comment.begin < test.end; };
  const auto [type, declared] = elementType(tokens, list, find);
  if (type.empty() || std::ranges::any_of(tokens.comments, isInTest)) return {};

  // The outermost loop around the search that starts after the vector is declared.
  size_t loop = declared;
  size_t end = kNowhere;
  for (; loop < find; ++loop) {
    if (!isAmong(tokens[loop], "for while") || !isAmong(tokens[loop - 1], "; { }")) continue;
    const size_t header = tokens.closer(loop + 1);
    end = header == kNowhere ? kNowhere : tokens.endOfStatement(header + 1);
    if (end != kNowhere && end > last && header < find) break;
  }
  if (loop == find) return {};

  std::string name = fmt::format("{}{}", source::trimmed(list, "_"),
                                 source::trimmed(list, "_").find('_') == kNowhere ? "Set" : "_set");
  while (text.find(name) != kNowhere) name += '2';
  const Style style(text, tokens.comments, true);
  Draft draft{.message = fmt::format("keep the values of `{}` in a `std::unordered_set`", list)};
  draft.doubt(
      fmt::format("the value is now converted to `{}` before it is compared; what the loop calls must not change `{}`",
                  type, list));
  draft.group = fmt::format("{} {}", loop, list);
  draft.edits.push_back(
      style.above(tokens.spans[loop].begin,
                  {fmt::format("std::unordered_set<{0}> {1}({2}.begin(), {2}.end());", type, name, list)}));
  draft.replace(test, fmt::format("{}.count({}) {} 0", name, tokens.between(find + 14, close - 1), tokens[close + 1]));

  for (size_t at = loop; at < end; ++at) {
    if (tokens[at] != list || (at >= find && at <= last)) continue;
    if (tokens[at + 1] == "." && isAmong(tokens[at + 2], "size empty")) continue;
    if (tokens.follow(at - 4, "std :: find (")) {
      at = tokens.closer(at - 1);
      if (tokens.follow(at + 2, fmt::format("{} . end ( )", list)) && isAmong(tokens[at + 1], "== !=")) {
        at += 2;
        continue;
      }
      return {};
    }
    const size_t stop = tokens.closer(at + 3);
    if (tokens[at + 1] != "." || !isAmong(tokens[at + 2], "push_back emplace_back") || stop == kNowhere ||
        tokens[stop + 1] != ";" || !isAmong(tokens[at - 1], "; { } ) else")) {
      return {};
    }
    const std::string insertion = fmt::format("{}.insert({}.back());", name, list);
    const Span statement{tokens.spans[at].begin, tokens.spans[stop + 1].end};
    if (isAmong(tokens[at - 1], ") else")) {
      const uint32_t from = tokens.spans[at - 1].end;
      if (!source::trimmed(text.substr(from, statement.begin - from)).empty()) return {};
      draft.replace({from, statement.end},
                    style.layOut({" {", "\t" + std::string(tokens.between(at, stop + 1)), "\t" + insertion, "}"},
                                 style.indentAt(from - 1)));
    } else {
      draft.insert(statement.end, fmt::format("{}{}{}", style.lineEnd(), style.indentAt(statement.begin), insertion));
    }
  }

  // After the last of the standard headers that sorts before it, in the file's first run of includes.
  constexpr std::string_view kInclude = "#include <unordered_set>";
  const auto lineOf = [&](Span span) { return text.substr(span.begin, span.end - span.begin); };
  if (std::ranges::any_of(tokens.directives, [&](Span span) { return lineOf(span).starts_with(kInclude); }))
    return draft;
  uint32_t after = 0;
  for (const Span span : tokens.directives) {
    if (span.begin > tokens.spans[0].begin || (after != 0 && lineOf(span).starts_with("#if"))) break;
    const bool isStandard = lineOf(span).find('.') == kNowhere && lineOf(span) < kInclude;
    if (lineOf(span).starts_with("#include") && (after == 0 || isStandard)) after = span.end;
  }
  if (after == 0) return {};
  draft.insert(after, fmt::format("{}{}", style.lineEnd(), kInclude));
  return draft;
}

}  // namespace stallcheck::fix
