// Repairs for a file in the middle of an edit or a merge.
#include <algorithm>
#include <array>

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
class BracketMatcher {
 public:
  explicit BracketMatcher(std::string_view text) : text_(text) {}

  std::vector<Insertion> run() && {
    for (const Token& token : tokenize(text_)) {
      if (token.kind != Token::Kind::Comment) visit(token);
    }
    while (!open_.empty()) abandon();
    // Some valid code is not indented, so only as many guesses are kept as the count of brackets calls for. Such code
    // mostly wraps a whole file, and is met first.
    std::vector<Insertion> kept;
    for (auto guess = guesses_.rbegin(); guess != guesses_.rend(); ++guess) {
      if (unclosed_.at(kClosers.find(guess->closer))-- > 0) kept.push_back(*guess);
    }
    std::ranges::reverse(kept);
    return kept;
  }

 private:
  struct Bracket {
    size_t kind;
    size_t indent;
  };

  void visit(const Token& token) {
    const auto begin = static_cast<uint32_t>(token.text.data() - text_.data());
    const bool isPunctuation = token.kind == Token::Kind::Punctuation;
    const size_t opens = isPunctuation ? kOpeners.find(token.text[0]) : std::string_view::npos;
    const size_t closes = isPunctuation ? kClosers.find(token.text[0]) : std::string_view::npos;
    const std::string_view gap = text_.substr(previousEnd_, begin - previousEnd_);
    if (const size_t lineBreak = gap.find_last_of("\r\n"); lineBreak != std::string_view::npos) {
      indent_ = gap.size() - lineBreak - 1;
      const bool startsStatement =
          token.text == "@" || (token.kind == Token::Kind::Word && token.text != "case" && token.text != "default");
      while (startsStatement && !open_.empty() && open_.back().indent >= indent_) abandon();
      while (closes != std::string_view::npos && !open_.empty() && open_.back().indent > indent_) abandon();
    }
    if (opens != std::string_view::npos) {
      open_.push_back({opens, indent_});
      ++unclosed_.at(opens);
    }
    if (closes != std::string_view::npos) close(closes);
    previousEnd_ = begin + static_cast<uint32_t>(token.text.size());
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

  void abandon() {
    guesses_.push_back({previousEnd_, kClosers[open_.back().kind]});
    open_.pop_back();
  }

  std::string_view text_;
  std::vector<Bracket> open_;
  std::vector<Insertion> guesses_;
  std::array<int64_t, kOpeners.size()> unclosed_{};
  uint32_t previousEnd_ = 0;
  size_t indent_ = 0;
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

std::vector<Insertion> missingClosers(std::string_view text) { return BracketMatcher(text).run(); }

}  // namespace stallcheck::js
