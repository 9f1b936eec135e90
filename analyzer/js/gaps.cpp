// Repairs for valid syntax that the pinned grammars do not know.
#include <algorithm>
#include <utility>

#include "js/repairs.h"
#include "js/token_editor.h"

namespace stallcheck::js {
namespace {

// sql<Row[]>`…`
void taggedTemplate(TokenEditor& tokens, size_t at) {
  const size_t after = tokens.afterGroup(at);
  if (tokens.is(after, Token::Kind::Template) && (tokens.isWord(at - 1) || tokens[at - 1] == ")") &&
      tokens.end(at - 1) == tokens.begin(at)) {
    tokens.fill(at, after);
  }
}

// `<T>(x: T): R` on a line of its own in an interface without semicolons.
void genericSignature(TokenEditor& tokens, size_t at) {
  const bool followsMember =
      tokens.isAny(at - 1, {")", "]", "}"}) || (tokens[at - 1] == ">" && !tokens.spells(at - 2, "=>")) ||
      (tokens.isWord(at - 1) && !tokens.isAny(at - 1, {"return", "extends", "function", "async"}));
  if (followsMember && tokens.startsLine(at) && tokens[tokens.afterGroup(at)] == "(")
    tokens.edited()[tokens.begin(at) - 1] = ';';
}

// `import("m").Type<T>` becomes one name and its member. The lowering knows it by the file's own text.
void importType(TokenEditor& tokens, size_t at) {
  const bool isQualifier = tokens[at + 1] == "(" && tokens[at + 3] == ")" && tokens[at + 4] == ".";
  if (isQualifier && !tokens.isAny(at + 5, {"then", "catch", "finally"})) tokens.fill(at, at + 4, '_');
}

// `<in out T>`
void variance(TokenEditor& tokens, size_t at) {
  const size_t name = tokens[at + 1] == "out" ? at + 2 : at + 1;
  if (tokens.isAny(at - 1, {"<", ",", "const"}) && tokens.isWord(name) &&
      tokens.isAny(name + 1, {",", ">", "=", "extends"})) {
    tokens.fill(at, name);
  }
}

// `export * from "m" with { type: "json" }`, and the older `assert`.
void importAttributes(TokenEditor& tokens, size_t at) {
  const size_t after = tokens.afterGroup(at + 1);
  if (tokens.isAny(at - 2, {"from", "import"}) && tokens[at + 1] == "{" && after != TokenEditor::kNowhere)
    tokens.fill(at, after);
}

// The grammars take these words for keywords wherever one could stand, as in `i < unique.length`.
bool isMistakenName(const TokenEditor& tokens, size_t at) {
  return tokens.isAny(at,
                      {"unique", "abstract", "accessor", "keyof", "infer", "asserts", "using", "satisfies", "as"}) &&
         tokens.isAny(at + 1, {".", ":", "?", "=", ",", ";", ")", "]", "}", "+", "/", ">", "!"});
}

void closeGap(TokenEditor& tokens, size_t at) {
  const std::string_view text = tokens[at];
  if (text == "<") {
    taggedTemplate(tokens, at);
    genericSignature(tokens, at);
  }
  if (!tokens.isWord(at) || tokens[at - 1] == ".") return;
  if (text == "import") importType(tokens, at);
  if (text == "in" || text == "out") variance(tokens, at);
  if (text == "with" || text == "assert") importAttributes(tokens, at);
  if (text == "type" && tokens[at - 1] == "export" && tokens[at + 1] == "*") tokens.fill(at, at + 1);
  if (text == "accessor" && tokens.isAny(at - 1, {"static", "override"}) && tokens.isWord(at + 1))
    tokens.fill(at, at + 1);
  if (text == "defer" && tokens[at - 1] == "import" && tokens[at + 1] == "*") tokens.fill(at, at + 1);
  if (isMistakenName(tokens, at)) tokens.fill(at, at + 1, '_');
}

// In JSX, `&` is only accepted as the start of an entity. Anywhere else `|` has the same shape.
void ampersands(std::string& text, const std::vector<ir::Span>& errors) {
  size_t done = 0;
  for (const ir::Span error : errors) {
    if (error.end < done) continue;
    const size_t end = std::min(text.find('\n', error.end), text.size());
    for (size_t at = std::max(text.rfind('\n', error.begin) + 1, done); at < end; ++at) {
      if (text[at] != '&') continue;
      // `&&` is an operator unless it is where the parser stopped.
      const bool doubled = text[at + 1] == '&' || (at > 0 && text[at - 1] == '&');
      if (!doubled || (at >= error.begin && at <= error.begin + 1)) text[at] = '|';
    }
    done = end + 1;
  }
}

}  // namespace

std::optional<std::string> joinBrokenAwaits(std::string_view text) {
  if (text.find("await\n") == std::string_view::npos && text.find("await\r") == std::string_view::npos)
    return std::nullopt;
  TokenEditor tokens(text);
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at] == "await" && tokens[at - 1] != ".")
      std::fill(&tokens.edited()[tokens.end(at)], &tokens.edited()[tokens.begin(at + 1)], ' ');
  }
  return std::move(tokens.edited());
}

std::string closeGrammarGaps(std::string_view text, Dialect dialect, const std::vector<ir::Span>& errors) {
  TokenEditor tokens(text);
  for (size_t at = 0; at < tokens.size(); ++at) closeGap(tokens, at);
  if (dialect != Dialect::TypeScript) ampersands(tokens.edited(), errors);
  return std::move(tokens.edited());
}

}  // namespace stallcheck::js
