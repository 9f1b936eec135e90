// The last resort for types that no grammar reads, as much of Flow: find them by their tokens, and blank them.
#include <algorithm>
#include <utility>

#include "js/repairs.h"
#include "js/token_editor.h"

namespace stallcheck::js {
namespace {

constexpr size_t kNowhere = TokenEditor::kNowhere;
// Groups count as one step. The limit keeps a failed search from making the whole pass quadratic.
constexpr size_t kMostSteps = 1000;

class TypeEraser {
 public:
  TypeEraser(std::string_view text, const std::vector<ir::Span>* errors) : tokens_(text), errors_(errors) {}

  std::string run() && {
    for (size_t at = 0; at < tokens_.size();) at = visit(at);
    return std::move(tokens_.edited());
  }

 private:
  struct Level {
    size_t opener = kNowhere;
    bool isClassBody = false;
    bool expectsClassBody = false;
    size_t pendingColons = 0;  // of `?` and `case`
  };

  size_t visit(size_t at) {
    Level& level = levels_.back();
    const bool isKeyword = tokens_[at - 1] != "." && tokens_[at + 1] != ":";
    if (tokens_.isAny(at, {"(", "[", "{"})) {
      levels_.push_back(
          {.opener = at, .isClassBody = tokens_[at] == "{" && std::exchange(level.expectsClassBody, false)});
    } else if (tokens_.isAny(at, {")", "]", "}"}) && levels_.size() > 1) {
      lastOpener_ = level.opener;
      levels_.pop_back();
    } else if (tokens_.spells(at, "??") || tokens_.spells(at, "?.")) {
      return at + 2;
    } else if ((tokens_[at] == "?" && !tokens_.isAny(at + 1, {":", ",", ")", "(", "<"})) ||
               (tokens_[at] == "case" && isKeyword) ||
               (tokens_[at] == "?" && tokens_.isAny(at + 1, {"(", "<"}) && tokens_.end(at - 1) != tokens_.begin(at))) {
      ++level.pendingColons;
    } else if (tokens_[at] == ":") {
      return colon(at);
    } else if (tokens_[at] == "<") {
      return typeArguments(at);
    } else if (tokens_[at] == "class" && isKeyword) {
      level.expectsClassBody = true;
    } else if (level.isClassBody && tokens_.isAny(at, {"+", "-"}) && tokens_.isAny(at - 1, {"{", "}", ";", "static"})) {
      erase(at, at + 1);
    } else if (!level.isClassBody && startsDeclaration(at)) {
      return declaration(at);
    }
    return at + 1;
  }

  size_t colon(size_t at) {
    Level& level = levels_.back();
    if (level.pendingColons > 0) {
      --level.pendingColons;
      return at + 1;
    }
    const bool isResult = tokens_[at - 1] == ")";
    const size_t binding = tokens_.isAny(at - 1, {"}", "]"}) ? lastOpener_ : at - 1;
    const bool annotates = isResult || level.isClassBody || tokens_[level.opener] == "(" ||
                           tokens_.isAny(binding - 1, {"const", "let", "var"});
    // After an arrow function's parameters, `=>` starts its body.
    const bool isNamed =
        tokens_.isWord(lastOpener_ - 1) && !tokens_.isAny(lastOpener_ - 1, {"async", "return", "default"});
    const size_t after = annotates ? afterType(at + 1, !isResult || isNamed) : kNowhere;
    if (after == kNowhere) return at + 1;
    // The grammar wants a body on `export default function (): T;`.
    if (isResult && tokens_[lastOpener_ - 1] == "function" && tokens_[after] == ";") {
      tokens_.fill(at, after);
      std::ranges::copy(std::string_view("{}"), &tokens_.edited()[tokens_.begin(at)]);
      return after;
    }
    return erase(tokens_.isAny(at - 1, {"?", "!"}) ? at - 1 : at, after);
  }

  size_t typeArguments(size_t at) {
    const size_t after = tokens_.afterGroup(at);
    const bool followsName = tokens_.isWord(at - 1) && tokens_.end(at - 1) == tokens_.begin(at);
    const bool inClassHead = levels_.back().expectsClassBody;
    return followsName && after != kNowhere && (inClassHead || tokens_[after] == "(") ? erase(at, after) : at + 1;
  }

  [[nodiscard]] bool startsDeclaration(size_t at) const {
    const size_t keyword = tokens_[at] == "export" ? at + 1 : at;
    if (!tokens_.isAny(keyword, {"type", "interface", "opaque", "declare"}) || !tokens_.isWord(keyword + 1))
      return false;
    if (!tokens_.startsLine(at) || tokens_.startsLine(keyword + 1) ||
        tokens_.isAny(keyword + 1, {"in", "instanceof", "as"}))
      return false;
    return tokens_[keyword] != "type" || tokens_.isAny(keyword + 2, {"=", "<"});
  }

  size_t declaration(size_t at) {
    size_t next = at + 1;
    for (size_t steps = 0; next < tokens_.size() && !tokens_.isAny(next, {";", "}"}); ++steps) {
      const bool continues =
          tokens_.isAny(next - 1, {"=", "|", "&", ",", ":", "?", "extends"}) || tokens_.spells(next - 2, "=>");
      if (tokens_.startsLine(next) && (tokens_.isWord(next) || tokens_[next] == "@") && tokens_[next] != "extends" &&
          !continues)
        break;
      next = tokens_.isAny(next, {"(", "[", "{", "<"}) ? tokens_.afterGroup(next) : next + 1;
      if (next == kNowhere || steps == kMostSteps) return at + 1;
    }
    return erase(at, next);
  }

  [[nodiscard]] size_t afterType(size_t at, bool takesArrow) const {
    size_t conditions = 0;
    for (size_t steps = 0; steps < kMostSteps; ++steps) {
      if (tokens_.isAny(at,
                        {"|", "&", "?", "-", "typeof", "keyof", "readonly", "new", "infer", "asserts", "interface"})) {
        ++at;
        continue;
      }
      if (tokens_[at] == "<") at = tokens_.afterGroup(at);
      const bool hasParameters =
          tokens_[at] == "(" && (tokens_.isAny(at + 1, {")", "."}) || tokens_.isAny(at + 2, {":", ",", "?"}));
      at = afterOperand(at);
      if (tokens_.spells(at, "=>") && (takesArrow || hasParameters)) {
        at += 2;
      } else if (tokens_.isAny(at, {"|", "&", "is", "extends"}) || (conditions > 0 && tokens_.isAny(at, {"?", ":"}))) {
        conditions += tokens_[at] == "extends" ? 2 : tokens_.isAny(at, {"?", ":"}) ? -1 : 0;
        ++at;
      } else {
        return tokens_.spells(at, "%checks") ? at + 2 : at;
      }
    }
    return kNowhere;
  }

  [[nodiscard]] size_t afterOperand(size_t at) const {
    if (tokens_.isAny(at, {"(", "[", "{"})) {
      at = tokens_.afterGroup(at);
    } else if (at >= tokens_.size() || (tokens_.is(at, Token::Kind::Punctuation) && tokens_[at] != "*")) {
      return kNowhere;
    } else {
      at = tokens_[at] == "import" ? tokens_.afterGroup(at + 1) : at + 1;
    }
    while ((tokens_[at] == "." && tokens_.isWord(at + 1)) ||
           (tokens_.isAny(at, {"<", "["}) && !tokens_.startsLine(at))) {
      at = tokens_[at] == "." ? at + 2 : tokens_.afterGroup(at);
    }
    return at;
  }

  size_t erase(size_t first, size_t after) {
    if (errors_ == nullptr || touchesError(first, after)) tokens_.fill(first, after);
    return after;
  }

  // Tokens and errors both come in order of their start.
  bool touchesError(size_t first, size_t after) {
    while (nextError_ < errors_->size() && (*errors_)[nextError_].end < tokens_.begin(first)) ++nextError_;
    return nextError_ < errors_->size() && (*errors_)[nextError_].begin <= tokens_.begin(after);
  }

  TokenEditor tokens_;
  const std::vector<ir::Span>* errors_;
  size_t nextError_ = 0;
  std::vector<Level> levels_{Level{}};
  size_t lastOpener_ = kNowhere;  // of the group that was closed last
};

}  // namespace

std::string eraseTypes(std::string_view text, const std::vector<ir::Span>* errors) {
  return TypeEraser(text, errors).run();
}

}  // namespace stallcheck::js
