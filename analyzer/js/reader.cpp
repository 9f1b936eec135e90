#include "js/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <tuple>
#include <utility>

#include "js/repairs.h"
#include "js/tokens.h"
#include "source/text.h"

namespace stallcheck::js {
namespace {

Reading refusal(std::string message) {
  return {{.nodes = {{.type = Syntax::Program}}}, ir::Problem{0, std::move(message)}};
}

// Source code may hold a control character or two in a string. One byte in ten of compressed data is one.
bool looksBinary(std::string_view text) {
  const std::string_view start = text.substr(0, 4096);
  const auto isControl = [](unsigned char byte) {
    return byte < '\t' || (byte > '\r' && byte < ' ' && byte != '\x1B');
  };
  return static_cast<size_t>(std::ranges::count_if(start, isControl)) > 8 + start.size() / 32;
}

struct Attempt {
  Dialect dialect;
  std::string text;
  std::optional<Tree> tree;

  [[nodiscard]] uint32_t cost() const { return tree ? tree->errorCost : UINT32_MAX; }
};

// Keeps the better of `best` and a parse of `text`.
void consider(Attempt& best, Dialect dialect, std::string text) {
  if (best.cost() == 0 || (dialect == best.dialect && text == best.text)) return;
  std::optional<Tree> tree = parse(dialect, text);
  Attempt next{dialect, std::move(text), std::move(tree)};
  if (next.cost() < best.cost()) best = std::move(next);
}

void considerGaps(Attempt& best) {
  if (best.cost() == 0) return;
  consider(best, best.dialect,
           closeGrammarGaps(best.text, best.dialect, best.tree ? best.tree->errors : std::vector<ir::Span>{}));
}

// Types are worth keeping, so they are only given up when that leaves no error at all.
void considerErasure(Attempt& best) {
  if (best.cost() == 0 || !best.tree) return;
  Attempt erased = best;
  consider(erased, best.dialect, eraseTypes(best.text, &best.tree->errors));
  if (erased.cost() < best.cost()) consider(erased, best.dialect, eraseTypes(erased.text, &erased.tree->errors));
  if (erased.cost() == 0) best = std::move(erased);
}

// The TSX grammar reads what is left of Flow without its annotations.
void considerFlow(Attempt& best) {
  if (best.cost() == 0) return;
  const std::string original = best.text;
  consider(best, Dialect::Tsx, original);
  considerGaps(best);
  if (best.cost() == 0) return;
  if (std::string erased = eraseTypes(best.text, nullptr); erased != original)
    consider(best, Dialect::Tsx, std::move(erased));
}

// Without this, everything after a half-typed function would be inside it, and would seem never to run.
std::optional<Tree> parseClosed(Dialect dialect, std::string_view text, const std::vector<Insertion>& insertions) {
  std::string closed;
  std::vector<uint32_t> added;  // offsets in `closed`
  for (const Insertion& insertion : insertions) {
    const size_t copied = closed.size() - added.size();
    closed.append(text.substr(copied, insertion.offset - copied));
    for (const char byte : insertion.text) {
      added.push_back(static_cast<uint32_t>(closed.size()));
      closed += byte;
    }
  }
  closed.append(text.substr(closed.size() - added.size()));
  std::optional<Tree> tree = parse(dialect, closed);
  if (!tree) return tree;
  const auto restore = [&](ir::Span& span) {
    for (uint32_t* offset : {&span.begin, &span.end}) {
      *offset -= static_cast<uint32_t>(std::ranges::lower_bound(added, *offset) - added.begin());
    }
  };
  for (Node& node : tree->nodes) restore(node.span);
  std::ranges::for_each(tree->comments, restore);
  std::ranges::for_each(tree->errors, restore);
  return tree;
}

// Whether a line after the first starts with a word, as only a statement of the top level does in indented code.
bool holdsOuterStatement(std::string_view text) {
  return std::ranges::adjacent_find(text, [](char before, unsigned char byte) {
           return (before == '\n' || before == '\r') && std::isalpha(byte) != 0;
         }) != text.end();
}

// A comment that never ends, and from the first quote of a line that leaves one open. Code there is read as text.
std::vector<ir::Span> unclosedTexts(std::string_view text) {
  std::vector<ir::Span> spans;
  uint32_t firstQuote = 0;
  size_t lineEnd = 0;
  for (const auto& [kind, token] : tokenize(text)) {
    const auto begin = static_cast<uint32_t>(token.data() - text.data());
    const auto end = static_cast<uint32_t>(begin + token.size());
    if (token.starts_with("/*") && !token.substr(2).ends_with("*/")) spans.push_back({begin, end});
    if (kind != Token::Kind::Literal) continue;
    if (begin >= lineEnd) std::tie(firstQuote, lineEnd) = std::pair(begin, text.find_first_of("\r\n", begin));
    if (token.size() == 1 || token.back() != token.front()) spans.push_back({firstQuote, end});
  }
  return spans;
}

// What the parser skipped or took for something else on its way past the errors, beyond a stray token or two.
std::optional<ir::Span> misread(const Tree& tree, std::string_view text) {
  std::optional<ir::Span> all;
  const auto textOf = [&](ir::Span span) { return text.substr(span.begin, span.end - span.begin); };
  const auto add = [&](ir::Span span) {
    all = all ? ir::Span{std::min(all->begin, span.begin), std::max(all->end, span.end)} : span;
  };
  for (const ir::Span error : tree.errors) {
    if (textOf(error).find_first_of("({\r\n") != std::string_view::npos) add(error);
  }
  for (const ir::Span open : unclosedTexts(text)) {
    if (textOf(open).find('(') != std::string_view::npos) add(open);
  }
  auto error = tree.errors.begin();
  for (const Node& statement : tree.nodes[0]) {
    while (error != tree.errors.end() && error->end < statement.span.begin) ++error;
    const bool isBroken = error != tree.errors.end() && error->begin <= statement.span.end;
    if (isBroken && holdsOuterStatement(textOf(statement.span))) add(statement.span);
  }
  return all;
}

std::string describeSyntaxError(const Tree& tree, std::string_view text) {
  const std::optional<ir::Span> lost = misread(tree, text);
  if (!lost) return "syntax error; the rest of the file was analysed";
  const source::Text lines{std::string(text)};
  const uint32_t first = lines.lineOf(lost->begin);
  const uint32_t last = lines.lineOf(lost->end - 1);
  return fmt::format("syntax error; {} may not have been analysed",
                     first == last ? fmt::format("line {}", first) : fmt::format("lines {} to {}", first, last));
}

// Recovery is slow, and most gaps can be closed without knowing where the errors are.
std::optional<Tree> readValid(Dialect dialect, std::string_view text) {
  std::optional<Tree> tree = parseIfValid(dialect, text);
  if (!tree) return parseIfValid(dialect, closeGrammarGaps(text, dialect, {}));
  const std::optional<std::string> edited =
      dialect == Dialect::JavaScript ? std::nullopt : blankTypesOfTags(text, *tree);
  std::optional<Tree> tagged = edited ? parseIfValid(dialect, *edited) : std::nullopt;
  return tagged ? std::move(tagged) : std::move(tree);
}

Reading mend(Attempt best, std::string_view text) {
  const Dialect dialect = best.dialect;
  std::string bothSides = best.text;
  std::optional<uint32_t> firstFault = blankConflicts(bothSides, true);
  if (firstFault) {
    std::string firstSide = std::exchange(best.text, std::move(bothSides));
    best.tree = parse(dialect, best.text);
    blankConflicts(firstSide, false);
    consider(best, dialect, std::move(firstSide));
  }
  considerGaps(best);
  if (dialect == Dialect::JavaScript) {
    considerFlow(best);
  } else {
    considerErasure(best);
  }

  const auto noteFault = [&](uint32_t offset) { firstFault = std::min(firstFault.value_or(offset), offset); };
  if (const std::vector<Insertion> endings = best.cost() == 0 ? std::vector<Insertion>{} : missingEndings(best.text);
      !endings.empty()) {
    if (std::optional<Tree> closed = parseClosed(best.dialect, best.text, endings)) {
      best.tree = std::move(closed);
      noteFault(endings[0].offset);
    }
  }
  if (!best.tree) return refusal("too many syntax errors; the file was not analysed");
  if (best.cost() != 0) noteFault(best.tree->errors.empty() ? 0 : best.tree->errors[0].begin);
  if (!firstFault) return {std::move(*best.tree), std::nullopt};
  ir::Problem problem{*firstFault, describeSyntaxError(*best.tree, text)};
  return {std::move(*best.tree), std::move(problem)};
}

}  // namespace

Reading read(Dialect dialect, std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return refusal("UTF-16 text; save it as UTF-8 to have it analysed");
  if (looksBinary(text)) return refusal("binary data, not source code; the file was not analysed");
  const std::optional<std::string> joined = dialect == Dialect::JavaScript ? joinBrokenKeywords(text) : std::nullopt;
  const std::string_view parsed = joined ? *joined : text;
  std::optional<Tree> tree = readValid(dialect, parsed);
  if (!tree) tree = parse(dialect, parsed);
  if (tree && tree->errorCost == 0) return {std::move(*tree), std::nullopt};
  return mend({dialect, std::string(parsed), std::move(tree)}, text);
}

}  // namespace stallcheck::js
