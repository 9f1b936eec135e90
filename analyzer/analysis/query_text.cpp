#include "analysis/query_text.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <initializer_list>
#include <vector>

namespace stallcheck::analysis {
namespace {

using Words = std::vector<std::string>;

// Lowercase words and single marks. With `splitCase`, a capital starts a word.
Words tokens(std::string_view text, bool splitCase) {
  Words words;
  bool inWord = false;
  for (const unsigned char letter : text) {
    const bool isWord = std::isalnum(letter) != 0 || (letter == '_' && !splitCase);
    if (std::isspace(letter) != 0 || letter == '"' || letter == '`') {
      inWord = false;
      continue;
    }
    if (!isWord || !inWord || (splitCase && std::isupper(letter) != 0)) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(letter));
    inWord = isWord;
  }
  return words;
}

bool hasAny(const Words& words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find_first_of(words, wanted) != words.end();
}

bool hasPhrase(const Words& words, std::initializer_list<std::string_view> phrase) {
  return !std::ranges::search(words, phrase).empty();
}

}  // namespace

SqlRows readSql(std::string_view sql) {
  const Words words = tokens(sql, false);
  if (words.empty() || (words[0] != "select" && words[0] != "with" && words[0] != "table"))
    return {words.empty() || words[0] == "?" ? SqlRows::Kind::Parameter : SqlRows::Kind::Few};
  for (size_t index = words.size() - 1; index > 0; --index) {
    const std::string& word = words[index - 1];
    if (word != "limit" && word != "top" && !(index > 1 && words[index - 2] == "fetch")) continue;
    if (std::isdigit(static_cast<unsigned char>(words[index][0])) == 0) return {SqlRows::Kind::Parameter};
    const bool hasOffset = index + 2 < words.size() && words[index + 1] == ",";
    return {SqlRows::Kind::Fixed, std::strtod(words[index + (hasOffset ? 2 : 0)].c_str(), nullptr)};
  }
  const auto from = std::ranges::find(words, "from");
  const bool aggregates = hasAny(Words(words.begin(), from), {"count", "sum", "max", "min", "avg", "exists"}) &&
                          !hasAny(words, {"group", "over"});
  // Rows picked by a list of their own keys are as many as a parameter says.
  for (auto word = from; words.end() - word > 2; ++word) {
    const bool takesList = word[1] == "in" || (word[1] == "=" && word[2] == "any");
    if (takesList && namesKey(*word) && !hasAny(Words(word, words.end()), {"select"}))
      return {SqlRows::Kind::Parameter};
  }
  if (words.end() - from > 1 && from[1] == "unnest") return {SqlRows::Kind::Parameter};
  const bool byKey = hasPhrase(words, {"where", "id", "="}) && !hasAny(words, {"any", "join"});
  return {from == words.end() || aggregates || byKey ? SqlRows::Kind::Few : SqlRows::Kind::Unlimited};
}

bool looksLikeSql(std::string_view text) {
  const Words words = tokens(text, false);
  return words.size() > 1 && hasAny({words[0]}, {"select", "with", "pragma", "show", "insert", "update", "delete"});
}

bool namesManyResults(std::string_view method) {
  const Words words = tokens(method, true);
  if (hasAny(words, {"one", "first", "unique", "count", "page", "paginate", "paginated", "settled"})) return false;
  return hasAny(words, {"all", "many", "multiple", "rows", "docs"});
}

bool namesCatalogue(std::string_view name) {
  Words words = tokens(name, true);
  while (words.size() > 1 &&
         hasAny({words.back()}, {"list", "names", "ids", "_", "map", "model", "repository", "store"}))
    words.pop_back();
  if (words.empty()) return false;
  constexpr std::string_view kCatalogues =
      " adapters columns configs countries currencies drivers environments integrations languages libraries locales "
      "methods migrations permissions plugins presets providers roles schemas scopes settings tables templates themes "
      "translations types zones ";
  const std::string& word = words.back();
  const std::string plural = word.ends_with('s')   ? word
                             : word.ends_with('y') ? word.substr(0, word.size() - 1) + "ies"
                                                   : word + 's';
  return kCatalogues.find(' ' + plural + ' ') != std::string_view::npos;
}

bool namesOwner(std::string_view text) {
  const Words words = tokens(text, true);
  for (size_t index = 1; index < words.size(); ++index) {
    if (words[index] != "id") continue;
    const std::string& owner = words[index > 1 && words[index - 1] == "_" ? index - 2 : index - 1];
    const bool isTenant =
        hasAny({owner}, {"account", "app", "company", "library", "org", "organisation", "organization", "project",
                         "shop", "site", "store", "team", "tenant", "workspace"});
    if (!isTenant && owner.size() > 1) return true;
  }
  return false;
}

bool namesKey(std::string_view column) {
  return column == "id" || column == "_id" || column == "key" || column == "_key" || column == "uuid";
}

bool namesWrite(std::string_view method) {
  const Words words = tokens(method, true);
  return hasAny(words, {"save", "insert", "create", "update", "upsert", "put", "remove", "delete"});
}

bool namesLimit(std::string_view property) {
  const Words words = tokens(property, true);
  return hasAny(words,
                {"limit", "take", "first", "top", "max", "page", "pagination", "cursor", "bookmark", "size", "count"});
}

}  // namespace stallcheck::analysis
