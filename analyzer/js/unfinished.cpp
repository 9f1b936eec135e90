// Repairs for a file in the middle of an edit or a merge.
#include <algorithm>
#include <array>
#include <utility>

#include "js/repairs.h"
#include "js/tokens.h"

namespace stallcheck::js {
namespace {

constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

bool isMarker(std::string_view line, char symbol) {
  constexpr size_t kLength = 7;
  return std::min(line.find_first_not_of(symbol), line.size()) == kLength &&
         (line.size() == kLength || line[kLength] == ' ' || line[kLength] == '\r');
}

// Takes a bracket to be unclosed when a statement starts no further right than the line that opened it.
class Finisher {
 public:
  explicit Finisher(std::string_view text) : text_(text) {}

  std::vector<Insertion> run() && {
    for (const Token& token : tokenize(text_)) {
      if (token.kind != Token::Kind::Comment) visit(token);
    }
    while (!open_.empty()) abandon();
    // Some valid code is not indented, so only as many guesses are kept as the count of brackets calls for. Such code
    // mostly wraps a whole file, and is met first.
    std::vector<Insertion> kept;
    std::ranges::reverse(guesses_);
    for (const Guess& guess : guesses_) {
      if (guess.kind == kNoBracket || unclosed_.at(guess.kind)-- > 0) kept.push_back(guess.insertion);
    }
    std::ranges::reverse(kept);
    return kept;
  }

 private:
  static constexpr size_t kNoBracket = std::string_view::npos;
  struct Bracket {
    size_t kind;
    size_t indent;
    bool mayNeedBody;  // as after `if` or a function's name
  };
  struct Guess {
    size_t kind;
    Insertion insertion;
  };

  void visit(const Token& token) {
    const auto begin = static_cast<uint32_t>(token.text.data() - text_.data());
    const size_t opens = kOpeners.find(token.text[0]);
    const size_t closes = kClosers.find(token.text[0]);
    const std::string_view gap = text_.substr(previousEnd_, begin - previousEnd_);
    if (const size_t lineBreak = gap.find_last_of("\r\n"); lineBreak != std::string_view::npos) {
      startLine(token, gap.size() - lineBreak - 1);
    }
    if (opens != kNoBracket) {
      const bool amongStatements = open_.empty() || kOpeners[open_.back().kind] == '{';
      open_.push_back({opens, indent_, token.text == "(" && onlyWords_ && amongStatements});
      ++unclosed_.at(opens);
    }
    if (closes != kNoBracket) close(closes);
    if ((closes != kNoBracket || token.text == ";") && (dangling_ == "." || dangling_ == "=")) insert(kNoBracket, "_");
    previousEnd_ = begin + static_cast<uint32_t>(token.text.size());
    remember(token, gap.empty() && previous_.kind == Token::Kind::Word);
  }

  void startLine(const Token& first, size_t indent) {
    indent_ = indent;
    onlyWords_ = true;
    const bool isWord = first.kind == Token::Kind::Word;
    const bool startsStatement = first.text == "@" || (isWord && first.text != "case" && first.text != "default");
    while (startsStatement && !open_.empty() && open_.back().indent >= indent) abandon();
    while (kClosers.find(first.text[0]) != kNoBracket && !open_.empty() && open_.back().indent > indent) abandon();
  }

  void remember(const Token& token, bool touchesWord) {
    const std::string_view text = token.text;
    const bool isOpenString = (text[0] == '"' || text[0] == '\'') && (text.size() == 1 || text.back() != text[0]);
    // An apostrophe inside a word is JSX text.
    if (isOpenString && !touchesWord) insert(kNoBracket, std::string(text.substr(0, 1)));
    const bool followsDigits = touchesWord && previous_.text[0] >= '0' && previous_.text[0] <= '9';
    const bool isAccess = text == "." && previous_.text != "." && !followsDigits;
    const bool isOperator = token.kind == Token::Kind::Punctuation && text.find_first_of("=:?&|*/%<!") == 0;
    dangling_ = isAccess || isOperator || (text == ">" && previous_.text == "=") ? text : "";
    onlyWords_ = onlyWords_ && token.kind == Token::Kind::Word;
    previous_ = token;
  }

  void close(size_t kind) {
    constexpr size_t kFurthest = 8;
    --unclosed_.at(kind);
    for (size_t skipped = 0; skipped < std::min(open_.size(), kFurthest); ++skipped) {
      if (open_[open_.size() - 1 - skipped].kind != kind) continue;
      for (; skipped > 0; --skipped) abandon();
      // After a condition of several lines, the body is indented from the first of them.
      indent_ = std::min(indent_, open_.back().indent);
      open_.pop_back();
      return;
    }
  }

  // Without an operand or a body, the parser would rather skip the bracket and take the next statement for them.
  void abandon() {
    std::string text(std::exchange(dangling_, "").empty() ? "" : "_");
    text += kClosers[open_.back().kind];
    if (open_.back().mayNeedBody) text += "\n{}";
    insert(open_.back().kind, std::move(text));
    open_.pop_back();
  }

  void insert(size_t kind, std::string text) { guesses_.push_back({kind, {previousEnd_, std::move(text)}}); }

  std::string_view text_;
  std::vector<Bracket> open_;
  std::vector<Guess> guesses_;
  std::array<int64_t, kOpeners.size()> unclosed_{};
  Token previous_;
  uint32_t previousEnd_ = 0;
  std::string_view dangling_;  // the previous token, when it is an operator that needs an operand
  size_t indent_ = 0;
  bool onlyWords_ = true;  // since the start of the line
};

}  // namespace

std::optional<uint32_t> blankConflicts(std::string& text, bool keepBothSides) {
  enum class Part : uint8_t { Outside, Ours, Base, Theirs };
  Part part = Part::Outside;
  std::optional<uint32_t> first;
  for (size_t begin = 0; begin < text.size();) {
    const size_t end = std::min(text.find('\n', begin), text.size());
    std::string_view line = std::string_view(text).substr(begin, end - begin);
    if (begin == 0 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    const Part before = part;
    if (isMarker(line, '<')) part = Part::Ours;
    if (isMarker(line, '|') && part == Part::Ours) part = Part::Base;
    if (isMarker(line, '=') && part != Part::Outside) part = Part::Theirs;
    if (isMarker(line, '>')) part = Part::Outside;
    if (part != before || part == Part::Base || (part == Part::Theirs && !keepBothSides)) {
      if (!first) first = static_cast<uint32_t>(begin);
      std::fill_n(text.data() + begin, end - begin, ' ');
    }
    begin = end + 1;
  }
  return first;
}

std::vector<Insertion> missingEndings(std::string_view text) { return Finisher(text).run(); }

}  // namespace stallcheck::js
