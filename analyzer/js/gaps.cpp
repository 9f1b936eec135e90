// Repairs for valid syntax that the pinned grammars do not know.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "js/parser.h"
#include "js/repairs.h"
#include "js/token_editor.h"

namespace stallcheck::js {
namespace {

// sql<Row[]>`…` and `f<T>?.()`
void typeArguments(TokenEditor& tokens, size_t at) {
  const size_t after = tokens.afterGroup(at);
  if ((tokens.is(after, Token::Kind::Template) || tokens.spells(after, "?.(")) &&
      (tokens.isWord(at - 1) || tokens[at - 1] == ")") && tokens.end(at - 1) == tokens.begin(at)) {
    tokens.fill(at, after);
  }
}

// A tag takes escapes that stand for nothing, as in String.raw`C:\users`, and the grammar's template type takes none.
// The lowering reads them from the file's own text.
void templateEscapes(TokenEditor& tokens, size_t at) {
  const std::string_view text = tokens[at];
  for (size_t slash = text.find('\\'); slash < text.size() - 1; slash = text.find('\\', slash + 2)) {
    const bool isVisible = text[slash + 1] > ' ' && text[slash + 1] <= '~';
    tokens.edited().replace(tokens.begin(at) + slash, isVisible ? 2 : 1, isVisible ? "__" : "_");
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
  const bool isQueried = tokens[at - 1] == "typeof" && tokens[at + 1] == "(" && tokens[at + 3] == ")";
  if (isQueried || (isQualifier && !tokens.isAny(at + 5, {"then", "catch", "finally"}))) tokens.fill(at, at + 4, '_');
}

// `import defer * as m`, `import source m`, `import.defer()` and `import.source()`
void importPhase(TokenEditor& tokens, size_t at) {
  if (tokens[at + 1] == "." && tokens.isAny(at + 2, {"defer", "source"})) tokens.fill(at + 1, at + 3);
  const bool bindsName = tokens.isWord(at + 2) && tokens[at + 3] == "from";
  if (tokens.isAny(at + 1, {"defer", "source"}) && (bindsName || tokens[at + 2] == "*")) tokens.fill(at + 1, at + 2);
}

// `export import a = require("m")` has the shape of `export const`.
void exportedRequire(TokenEditor& tokens, size_t at) {
  const size_t name = tokens[at + 2] == "=" ? at + 1 : at + 2;
  if (tokens[name + 1] != "=" || tokens[name + 2] != "require") return;
  tokens.fill(at, name);
  tokens.edited().replace(tokens.begin(at), tokens[at].size(), "const ");
}

// `for (using x of y)`, `for (await using x = y; ; )` and `using x: T = y` have the shape of `const`.
void usingDeclaration(TokenEditor& tokens, size_t at) {
  const size_t first = tokens[at - 1] == "await" ? at - 1 : at;
  const bool isInHead = tokens[first - 1] == "(" && tokens.isAny(first - 2, {"for", "await"});
  const bool isTyped = tokens[at + 2] == ":" && !tokens.startsLine(at + 1);
  if ((!isInHead && !isTyped) || !tokens.isWord(at + 1) || !tokens.isAny(at + 2, {"of", "=", ":"})) return;
  tokens.fill(first, at + 1);
  tokens.edited().replace(tokens.begin(at), tokens[at].size(), "const");
}

// The grammars know few orders of a member's modifiers. Those that are dropped here change nothing that runs.
void memberModifier(TokenEditor& tokens, size_t at) {
  const std::string_view word = tokens[at];
  const bool namesMember =
      (tokens.isWord(at + 1) || tokens.isAny(at + 1, {"#", "[", "*"}) || tokens.is(at + 1, Token::Kind::Literal)) &&
      !tokens.startsLine(at + 1);
  if (!namesMember) return;
  const size_t bracket = tokens[at + 1] == "readonly" ? at + 2 : at + 1;
  const bool isIndexSignature = tokens[bracket] == "[" && tokens.isWord(bracket + 1) && tokens[bracket + 2] == ":";
  const bool followsModifier = tokens.isAny(at - 1, {"static", "override", "abstract", "declare"});
  if ((word == "accessor" && followsModifier) || (word == "static" && isIndexSignature) ||
      (word == "async" && (tokens[at - 1] == "abstract" || (tokens[at - 2] == "abstract" && followsModifier))) ||
      (word == "override" &&
       (tokens[at - 1] == "abstract" || tokens.isAny(at + 1, {"abstract", "static", "accessor"}))) ||
      (word == "declare" && followsModifier)) {
    tokens.fill(at, at + 1);
  }
}

// The grammars take only a name, a member or one call in `@(…)`. Anything else becomes a name that no model has.
void decoratorExpression(TokenEditor& tokens, size_t at, const std::vector<ir::Span>& errors) {
  const size_t after = tokens.afterGroup(at + 1);
  if (tokens[at + 1] != "(" || after == TokenEditor::kNowhere) return;
  // In JSX it is text.
  const auto error = std::ranges::lower_bound(errors, tokens.begin(at), {}, &ir::Span::end);
  if (error != errors.end() && error->begin <= tokens.end(after - 1) && tokens[at + 2] != "{")
    tokens.fill(at + 1, after, '_');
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
  if (tokens.isAny(at, {"using", "abstract", "accessor"}) && tokens.isAny(at + 1, {"(", "<", "in", "instanceof"}))
    return true;
  return tokens.isAny(at,
                      {"unique", "abstract", "accessor", "keyof", "infer", "asserts", "using", "satisfies", "as"}) &&
         tokens.isAny(at + 1, {".", ":", "?", "=", ",", ";", ")", "]", "}", "+", "/", ">", "!"});
}

void closeGap(TokenEditor& tokens, size_t at) {
  const std::string_view text = tokens[at];
  if (tokens.edited()[tokens.begin(at)] != text[0]) return;  // an earlier repair has taken it out
  if (text == "<") {
    typeArguments(tokens, at);
    genericSignature(tokens, at);
  }
  if (tokens.is(at, Token::Kind::Template)) templateEscapes(tokens, at);
  // `a?.5:1` is a condition.
  if (tokens.spells(at, "?.") && tokens.isWord(at + 2) && tokens[at + 2][0] >= '0' && tokens[at + 2][0] <= '9')
    tokens.fill(at + 1, at + 2);
  if (!tokens.isWord(at) || tokens[at - 1] == ".") return;
  if (text == "import") {
    importType(tokens, at);
    importPhase(tokens, at);
  }
  if (text == "using") usingDeclaration(tokens, at);
  if (tokens.isAny(at, {"accessor", "static", "async", "override", "declare"})) memberModifier(tokens, at);
  if (text == "in" || text == "out") variance(tokens, at);
  if (text == "with" || text == "assert") importAttributes(tokens, at);
  if (text == "type" && tokens[at - 1] == "export" && tokens[at + 1] == "*") tokens.fill(at, at + 1);
  if (text == "abstract" && tokens[at - 1] == "default" && tokens[at + 1] == "class") tokens.fill(at, at + 1);
  if (text == "import" && tokens[at - 1] == "export") exportedRequire(tokens, at);
  if (text == "global" && tokens[at + 1] == "{" && tokens.isAny(at - 1, {"{", "}", ";"})) tokens.fill(at, at + 1);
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

std::optional<std::string> joinBrokenKeywords(std::string_view text) {
  constexpr std::string_view kBreaks[] = {"await\n", "await\r", "await //", "let\n", "let\r", "let //"};
  const auto isInText = [&](std::string_view part) {
    return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
  };
  if (text.empty() || std::ranges::none_of(kBreaks, isInText)) return std::nullopt;
  TokenEditor tokens(text);
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens.isAny(at, {"await", "let"}) && tokens[at - 1] != ".")
      std::fill(&tokens.edited()[tokens.end(at)], &tokens.edited()[tokens.begin(at + 1)], ' ');
  }
  return std::move(tokens.edited());
}

std::optional<std::string> blankTypesOfTags(std::string_view text, const Tree& tree) {
  std::set<size_t> compared;  // where a template follows `>`
  for (const Node& node : tree.nodes) {
    if (!node.is(Syntax::Template)) continue;
    const std::string_view before = text.substr(0, node.span.begin);
    if (before.ends_with('>') && !before.ends_with("=>")) compared.insert(before.size());
  }
  if (compared.empty()) return std::nullopt;
  TokenEditor tokens(text);
  for (size_t at = 0; at < tokens.size(); ++at) {
    const size_t end = tokens.begin(tokens.afterGroup(at));
    if (tokens[at] != "<" || !compared.contains(end)) continue;
    const std::string call = fmt::format("f{}()", text.substr(tokens.begin(at), end - tokens.begin(at)));
    if (parseIfValid(Dialect::TypeScript, call)) typeArguments(tokens, at);
    at = tokens.afterGroup(at);
  }
  return std::move(tokens.edited());
}

std::string closeGrammarGaps(std::string_view text, Dialect dialect, const std::vector<ir::Span>& errors) {
  TokenEditor tokens(text);
  for (size_t at = 0; at < tokens.size(); ++at) {
    closeGap(tokens, at);
    if (tokens[at] == "@") decoratorExpression(tokens, at, errors);
  }
  if (dialect != Dialect::TypeScript) ampersands(tokens.edited(), errors);
  return std::move(tokens.edited());
}

}  // namespace stallcheck::js
