#include "analysis/query_text.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <initializer_list>
#include <vector>
#include "analysis/table_definitions.h"
#include "habits/habits.h"

namespace stallcheck::analysis {
namespace {

using Words = std::vector<std::string>;

constexpr int kMaxQueryParts = 128;

// Lowercase words and single marks.
Words tokens(std::string_view text) {
  Words words;
  bool inWord = false;
  for (const unsigned char letter : text) {
    const bool isWord = std::isalnum(letter) != 0 || letter == '_';
    if (std::isspace(letter) != 0 || letter == '"' || letter == '`') {
      inWord = false;
      continue;
    }
    if (!isWord || !inWord) words.emplace_back();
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

std::string textWithGaps(const link::Values& values, NodeId node, int& parts) {
  node = values.resolve(node);
  if (std::optional<std::string> text = values.text(node)) return std::move(*text);
  if (const NodeId text = values.property(node, "text"); text != kNone) node = values.resolve(text);
  if (values.program.is(node, Kind::String)) return std::string(values.program.textOf(node));
  if (values.program.is(node, Kind::Call) &&
      values.program.is(link::CallSite(values.program, node).argument(0), Kind::Template))
    node = link::CallSite(values.program, node).argument(0);
  const bool joins = values.program.is(node, Kind::Template) ||
                     (values.program.is(node, Kind::Binary) && values.program[node].op == Op::Add);
  if (!joins || ++parts > kMaxQueryParts) return " ? ";
  std::string text;
  for (const NodeId part : values.program.children(node)) text += textWithGaps(values, part, parts);
  return text;
}

// Comparisons of a column with a parameter. One with a literal, such as a status, picks no small group.
int countFilters(const Words& words, Words::const_iterator word) {
  int filters = 0;
  for (; words.end() - word > 2; ++word) {
    const bool compares =
        (word[1] == "=" || word[1] == "in") && *word != "!" && *word != "<" && *word != ">" && *word != "not";
    const std::string& value = word[2] == "(" && words.end() - word > 3 ? word[3] : word[2];
    if (compares && hasAny({value}, {"?", "$", ":", "@", "{", "any"})) ++filters;
  }
  return filters;
}

}  // namespace

SqlRows readSql(std::string_view sql) {
  const Words words = tokens(sql);
  if (words.empty() || (words[0] != "select" && words[0] != "with" && words[0] != "table"))
    return {words.empty() || words[0] == "?" ? SqlRows::Kind::Parameter : SqlRows::Kind::Few};
  for (size_t index = words.size() - 1; index > 0; --index) {
    const std::string& word = words[index - 1];
    if (word != "limit" && word != "top" && !(index > 1 && words[index - 2] == "fetch")) continue;
    if (std::isdigit(static_cast<unsigned char>(words[index][0])) == 0) return {SqlRows::Kind::Parameter};
    const bool hasOffset = index + 2 < words.size() && words[index + 1] == ",";
    return {SqlRows::Kind::Fixed, std::strtod(words[index + (hasOffset ? 2 : 0)].c_str(), nullptr)};
  }
  // A part that is put in after a whole clause may be the limit.
  const bool endsInGap = words.size() > 2 && words.back() == "?" &&
                         !hasAny({words[words.size() - 2]},
                                 {"=", "<", ">", ",", "and", "or", "where", "like", "ilike", "in", "from", "by"});
  if (endsInGap) return {SqlRows::Kind::Parameter};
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

int countSqlFilters(std::string_view sql) {
  const Words words = tokens(sql);
  const auto where = std::ranges::find(words, "where");
  // Conditions that are put together elsewhere count as one.
  const bool isBuilt = where != words.end() && (hasPhrase(words, {"where", "?"}) || hasPhrase(words, {"and", "?"}));
  const bool merges = hasPhrase(words, {"group", "by"}) || hasPhrase(words, {"select", "distinct"});
  return std::max(countFilters(words, where), isBuilt ? 1 : 0) + (merges ? 1 : 0);
}

std::set<std::string> columnsCompared(std::string_view sql) {
  const Words words = tokens(sql);
  std::set<std::string> columns;
  if (hasAny(words, {"or", "join", "union"}) || std::ranges::count(words, "select") > 1) return columns;
  for (auto word = std::ranges::find(words, "where"); words.end() - word > 2; ++word) {
    if (word[1] == "=" && hasAny({word[2]}, {"?", "$", ":", "@"})) columns.insert(columnKey(*word));
  }
  return columns;
}

bool isAggregateSql(std::string_view column) {
  const Words words = tokens(column);
  return words.size() > 1 && words[1] == "(" && hasAny({words[0]}, {"count", "sum", "max", "min", "avg"}) &&
         !hasAny(words, {"over"});
}

bool looksLikeSql(std::string_view text) {
  const Words words = tokens(text);
  return words.size() > 1 && hasAny({words[0]}, {"select", "with", "pragma", "show", "insert", "update", "delete"});
}

bool hasWord(std::string_view name, std::string_view list) { return habits::list(list).containsWordOf(name); }

bool namesManyResults(std::string_view method) {
  const bool isPlural = method.ends_with('s') && !method.ends_with("ss") && !method.ends_with("us");
  return !hasWord(method, "query.one") &&
         (hasWord(method, "query.many") || (isPlural && hasWord(method, "query.plural-verbs")));
}

bool namesKey(std::string_view column) {
  return habits::list("query.key").contains(column.substr(column.rfind('.') + 1));
}

int countFilters(std::string_view condition) {
  const Words words = tokens(condition);
  return countFilters(words, words.begin());
}

std::string tableAfter(std::string_view sql, std::string_view keyword) {
  const Words words = tokens(sql);
  for (auto word = words.begin(); words.end() - word > 1; ++word) {
    // `extract(day from created)` and `from (select …)` name no table.
    if (*word != keyword || word[1] == "(" ||
        (words.end() - word > 2 && word[2] == ")" && word - words.begin() > 1 && word[-2] == "("))
      continue;
    const std::string& name = words.end() - word > 3 && word[2] == "." ? word[3] : word[1];
    return name == "?" ? "" : name;
  }
  return "";
}

std::string textWithGaps(const link::Values& values, NodeId node) {
  int parts = 0;
  return textWithGaps(values, node, parts);
}

}  // namespace stallcheck::analysis
