#include "regex/parser.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "regex/class_parser.h"
#include "regex/reader.h"
#include "regex/tree_builder.h"

namespace stallcheck::regex {
namespace {

constexpr std::size_t kLongestPattern = 100'000;

struct Counts {
  std::uint32_t min;
  std::uint32_t max;
};

class Parser {
 public:
  Parser(Reader& reader, Pattern& pattern) : reader_(reader), pattern_(pattern), tree_(pattern) {}

  void parse() {
    countGroups();
    captures_.resize(pattern_.groupCount + 1);
    pattern_.root = choice();
    if (!reader_.atEnd()) reader_.fail("`)` closes no group", reader_.position());
    for (const auto& [node, name] : references_) resolve(pattern_.nodes[node], name);
  }

 private:
  struct NamedGroup {
    std::uint32_t number;
    std::size_t position;
  };
  // A choice that is being read: where it began, and where its current branch did.
  struct OpenChoice {
    std::size_t start;
    std::size_t branchStart;
  };

  // Whether \2 and \k are references depends on groups that may come later.
  void countGroups() {
    int classDepth = 0;
    while (!reader_.atEnd()) {
      const char32_t c = reader_.take();
      if (c == '\\') reader_.take();
      if (c == '[' && (classDepth == 0 || reader_.syntax.setNotation)) ++classDepth;
      if (c == ']' && classDepth > 0) --classDepth;
      if (c != '(' || classDepth > 0) continue;
      const bool named = (reader_.startsWith("?<") && !reader_.nextIsOneOf("=!", 2)) || reader_.startsWith("?P<");
      if (named) reader_.syntax.namedGroups = true;
      if (named || reader_.peek() != '?') ++pattern_.groupCount;
    }
    reader_.rewind(0);
  }

  void resolve(Node& reference, const Text& name) {
    if (name.empty()) {
      if (reference.index <= groupsSeen_) reference.children = {captures_[reference.index]};
    } else if (const auto groups = names_.find(name); groups != names_.end()) {
      for (const NamedGroup group : groups->second) reference.children.push_back(captures_[group.number]);
    }
    if (reference.children.empty()) throw InvalidPattern("the reference names no group", reference.span);
  }

  NodeId choice() {
    reader_.descend();
    const std::size_t start = reader_.position();
    openChoices_.push_back({start, start});
    std::vector<NodeId> branches{sequence()};
    while (reader_.eat('|')) {
      openChoices_.back().branchStart = reader_.position();
      branches.push_back(sequence());
    }
    openChoices_.pop_back();
    reader_.ascend();
    return tree_.list(Kind::Choice, std::move(branches), reader_.spanFrom(start));
  }

  NodeId sequence() {
    const std::size_t start = reader_.position();
    std::vector<NodeId> terms;
    for (skipComments(); !reader_.atEnd() && reader_.peek() != '|' && reader_.peek() != ')'; skipComments()) {
      terms.push_back(term());
    }
    return tree_.list(Kind::Sequence, std::move(terms), reader_.spanFrom(start));
  }

  void skipComments() {
    while (reader_.syntax.cxx) {
      const bool spacing = reader_.modifiers.freeSpacing;
      const bool isGroup = reader_.eat("(?#");
      if (isGroup || (spacing && reader_.eat('#'))) {
        while (!reader_.atEnd() && !reader_.eat(isGroup ? ')' : '\n')) reader_.take();
      } else if (spacing && whiteSpace().contains(reader_.peek())) {
        reader_.take();
      } else {
        return;
      }
    }
  }

  NodeId term() {
    const std::size_t start = reader_.position();
    if (const auto node = assertion()) return *node;
    const std::uint32_t firstGroup = groupsSeen_ + 1;
    const bool repeatable = !reader_.startsWith("(?<=") && !reader_.startsWith("(?<!") &&
                            !(reader_.syntax.unicode && (reader_.startsWith("(?=") || reader_.startsWith("(?!")));
    NodeId node = atom();
    // std::regex lets repeats pile up, as in `a**`.
    for (int piled = 0; repeatable && piled < (reader_.syntax.cxx ? 3 : 1); ++piled) {
      skipComments();
      const auto counts = quantifier();
      if (!counts) break;
      const bool lazy = reader_.eat('?');
      const bool possessive = !lazy && reader_.syntax.cxx && reader_.eat('+');
      const Span span = reader_.spanFrom(start);
      node = tree_.add({.kind = Kind::Repeat,
                        .lazy = lazy,
                        .min = counts->min,
                        .max = counts->max,
                        .firstGroup = firstGroup,
                        .endGroup = groupsSeen_ + 1,
                        .span = span,
                        .children = {node}});
      if (possessive) node = tree_.add({.kind = Kind::Atomic, .span = span, .children = {node}});
    }
    return node;
  }

  std::optional<NodeId> assertion() {
    const std::size_t start = reader_.position();
    const bool multiline = reader_.modifiers.multiline;
    Node node{.negated = reader_.startsWith("\\B"), .folding = reader_.folding()};
    if (reader_.eat('^')) {
      node.kind = multiline ? Kind::LineStart : Kind::TextStart;
    } else if (reader_.eat('$')) {
      node.kind = multiline ? Kind::LineEnd : Kind::TextEnd;
    } else if (reader_.eat("\\b") || reader_.eat("\\B")) {
      node.kind = Kind::WordBoundary;
    } else if (reader_.syntax.cxx && reader_.eat("\\A")) {
      node.kind = Kind::TextStart;
    } else if (reader_.syntax.cxx && (reader_.eat("\\z") || reader_.eat("\\Z"))) {
      node.kind = Kind::TextEnd;
    } else {
      return std::nullopt;
    }
    node.span = reader_.spanFrom(start);
    return tree_.add(std::move(node));
  }

  std::optional<Counts> quantifier() {
    if (reader_.eat('*')) return Counts{0, kUnbounded};
    if (reader_.eat('+')) return Counts{1, kUnbounded};
    if (reader_.eat('?')) return Counts{0, 1};
    const std::size_t start = reader_.position();
    if (const auto min = reader_.eat('{') ? reader_.decimal() : std::nullopt) {
      const std::uint32_t max = reader_.eat(',') ? reader_.decimal().value_or(kUnbounded) : *min;
      if (reader_.eat('}')) {
        if (*min > max) reader_.fail("the counts are out of order", start);
        return Counts{*min, max};
      }
    }
    reader_.rewind(start);
    return std::nullopt;
  }

  NodeId atom() {
    const std::size_t start = reader_.position();
    if (quantifier()) reader_.fail("there is nothing to repeat", start);
    const char32_t c = reader_.take();
    if (c == '(') return group(start);
    if (c == '\\') return escape(start);
    if (c == '[') {
      CharacterClass value = parseClass(reader_);
      return tree_.characterClass(std::move(value), reader_.folding(), reader_.spanFrom(start));
    }
    const Span span = reader_.spanFrom(start);
    if (c == '.') return tree_.set(reader_.modifiers.dotAll ? anyCharacter() : lineBreaks().complement(), span);
    if (reader_.syntax.unicode && (c == '{' || c == '}' || c == ']')) {
      reader_.fail("this bracket must be escaped with flag u or v", start);
    }
    return tree_.character(c, reader_.folding(), span);
  }

  NodeId escape(std::size_t start) {
    if (const auto node = reference(start)) return *node;
    if (auto value = parseClassEscape(reader_)) {
      return tree_.characterClass(std::move(*value), reader_.folding(), reader_.spanFrom(start));
    }
    if (reader_.syntax.cxx && reader_.eat('Q')) {
      std::vector<NodeId> letters;
      while (!reader_.atEnd() && !reader_.eat("\\E")) {
        const char32_t c = reader_.take();
        letters.push_back(tree_.character(c, reader_.folding(), reader_.spanFrom(start)));
      }
      return tree_.list(Kind::Sequence, std::move(letters), reader_.spanFrom(start));
    }
    const char32_t c = reader_.characterEscape(false);
    return tree_.character(c, reader_.folding(), reader_.spanFrom(start));
  }

  std::optional<NodeId> reference(std::size_t start) {
    Text name;
    std::uint32_t number = 0;
    if ((reader_.syntax.unicode || reader_.syntax.namedGroups) && reader_.eat("k<")) {
      name = reader_.groupName();
    } else {
      if (reader_.peek() != '0') number = reader_.decimal().value_or(0);
      if (number == 0 || (number > pattern_.groupCount && !reader_.syntax.unicode)) {
        reader_.rewind(start + 1);
        return std::nullopt;
      }
    }
    const NodeId node = tree_.add(
        {.kind = Kind::Reference, .folding = reader_.folding(), .index = number, .span = reader_.spanFrom(start)});
    references_.emplace_back(node, std::move(name));
    return node;
  }

  NodeId group(std::size_t start) {
    const Modifiers outer = reader_.modifiers;
    Node node = groupOpening(start);
    if (node.kind == Kind::Sequence) {
      readModifiers(start);
      if (reader_.syntax.cxx && reader_.eat(')')) return tree_.add({.span = reader_.spanFrom(start)});
      if (!reader_.eat(':')) reader_.fail("invalid group", start);
    }
    node.children = {choice()};
    if (!reader_.eat(')')) reader_.fail("`(` is never closed", start);
    reader_.modifiers = outer;
    if (node.kind == Kind::Sequence) return node.children[0];
    node.span = reader_.spanFrom(start);
    const NodeId id = tree_.add(std::move(node));
    if (pattern_[id].kind == Kind::Capture) captures_[pattern_[id].index] = id;
    return id;
  }

  // Gives a Sequence for a group that only brackets, whose modifiers are still to be read.
  Node groupOpening(std::size_t start) {
    if (!reader_.eat('?')) return capture();
    if (reader_.nextIsOneOf("=!")) return {.kind = Kind::Lookahead, .negated = reader_.take() == '!'};
    if (reader_.eat('<') || (reader_.syntax.cxx && reader_.eat("P<"))) {
      if (reader_.nextIsOneOf("=!")) return {.kind = Kind::Lookbehind, .negated = reader_.take() == '!'};
      declareName(reader_.groupName(), start);
      return capture();
    }
    if (reader_.syntax.cxx && reader_.eat('>')) return {.kind = Kind::Atomic};
    if (reader_.syntax.cxx && reader_.nextIsOneOf("(|&'RP+0123456789")) {
      throw PatternTooComplex("recursive, conditional and branch-reset groups are not analysed");
    }
    return {};
  }

  Node capture() {
    pattern_.groupCount = std::max(pattern_.groupCount, ++groupsSeen_);
    captures_.resize(pattern_.groupCount + 1);
    return {.kind = Kind::Capture, .index = groupsSeen_};
  }

  // Two groups may share a name only when they stand in different branches of one choice.
  void declareName(Text name, std::size_t start) {
    std::vector<NamedGroup>& groups = names_[std::move(name)];
    const auto separates = [&](OpenChoice open) {
      return open.start <= groups.back().position && groups.back().position < open.branchStart;
    };
    if (!groups.empty() && !reader_.syntax.cxx && std::ranges::none_of(openChoices_, separates)) {
      reader_.fail("another group has this name", start);
    }
    constexpr std::size_t kMostNamesakes = 100;
    if (groups.size() == kMostNamesakes) throw PatternTooComplex("too many groups share one name");
    groups.push_back({groupsSeen_ + 1, start});
  }

  void readModifiers(std::size_t start) {
    Text seen;
    bool enable = true;
    while (reader_.nextIsOneOf(reader_.syntax.cxx ? "imsx-" : "ims-")) {
      const char32_t c = reader_.take();
      if (seen.find(c) != Text::npos) reader_.fail("a modifier is given twice", start);
      seen += c;
      if (c == '-') enable = false;
      if (c == 'i') reader_.modifiers.ignoreCase = enable;
      if (c == 'm') reader_.modifiers.multiline = enable;
      if (c == 's') reader_.modifiers.dotAll = enable;
      if (c == 'x') reader_.modifiers.freeSpacing = enable;
    }
    if (seen == U"-") reader_.fail("invalid group", start);
  }

  Reader& reader_;
  Pattern& pattern_;
  TreeBuilder tree_;
  std::uint32_t groupsSeen_ = 0;
  std::vector<NodeId> captures_;  // by group number
  std::map<Text, std::vector<NamedGroup>> names_;
  std::vector<OpenChoice> openChoices_;
  std::vector<std::pair<NodeId, Text>> references_;
};

}  // namespace

Pattern parse(std::string_view source, std::string_view flags, Dialect dialect) {
  if (source.size() > kLongestPattern) {
    throw PatternTooComplex("it is longer than " + std::to_string(kLongestPattern) + " bytes");
  }
  const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
  const auto known = static_cast<std::size_t>(std::ranges::count_if(std::string_view("dgimsuvy"), has));
  if (known != flags.size() || (has('u') && has('v'))) throw InvalidPattern("invalid flags", {});

  Pattern pattern{.unicode = has('u') || has('v'), .sticky = has('y'), .global = has('g')};
  pattern.nodes.reserve(source.size() + 1);
  Reader reader(source, {.unicode = pattern.unicode, .setNotation = has('v'), .cxx = dialect == Dialect::Cxx},
                {.ignoreCase = has('i'), .multiline = has('m'), .dotAll = has('s')});
  Parser(reader, pattern).parse();
  return pattern;
}

}  // namespace stallcheck::regex
