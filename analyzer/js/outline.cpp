#include "js/outline.h"

#include <algorithm>
#include <array>

#include "habits/habits.h"
#include "ir/builder.h"
#include "ir/imports.h"
#include "source/text.h"

namespace stallcheck::js {
namespace {

using namespace std::string_view_literals;

// It does not know strings, patterns or JSX from code, so it takes a comment for one only where it is sure.
class Outliner {
 public:
  explicit Outliner(std::string_view text) : text_(source::withoutByteOrderMark(text)) {}

  ir::Module run() && {
    static const habits::Words& kGlobals = habits::list("server-globals");
    skipBlanks();
    const std::string_view directive = text_.substr(at_);
    out_.module().flags = ir::kOutline;
    if (directive.starts_with("\"use client\"") || directive.starts_with("'use client'"))
      out_.module().flags |= ir::kBrowser;
    while (at_ < text_.size()) {
      if (!isLetter(text_[at_])) {
        text_[at_] == '\n' || text_[at_] == '\r' ? skipBlanks() : void(++at_);
        continue;
      }
      const std::string_view word = takeWord();
      if (word == "import"sv || word == "export"sv || word == "exports"sv || word == "require"sv || word == "from"sv) {
        followKeyword(word);
      } else if (word == "use"sv && text_.substr(at_).starts_with(" server")) {
        functionFlags_ = ir::kServerAction;
      } else if (kGlobals.contains(word)) {
        out_.append(body_, out_.add(ir::Kind::Global, {}, out_.intern(word)));
      }
    }
    const uint32_t function = out_.addFunction(ir::kNone, functionFlags_);
    const ir::Builder::Ref root = out_.add(ir::Kind::Function, {}, function, {body_});
    return std::move(out_).finish(root);
  }

 private:
  static bool isLetter(unsigned char byte) {
    static constexpr auto kLetters = [] {
      std::array<bool, 256> letters{};
      for (const char letter : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"))
        letters[letter] = true;
      return letters;
    }();
    return kLetters[byte];
  }

  [[nodiscard]] char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  std::string_view takeWord() {
    const size_t begin = at_;
    at_ =
        std::find_if_not(text_.begin() + begin, text_.end(), [](char byte) { return isLetter(byte); }) - text_.begin();
    return text_.substr(begin, at_ - begin);
  }

  // And comments.
  void skipBlanks() {
    while (true) {
      while (next() == ' ' || next() == '\n' || next() == '\t' || next() == '\r') ++at_;
      if (next() != '/') return;
      const std::string_view rest = text_.substr(at_);
      size_t length = std::string_view::npos;
      if (rest.starts_with("//"))
        length = std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }) - rest.begin();
      if (rest.starts_with("/*") && mayCloseComment_) {
        length = rest.find("*/", 2);
        mayCloseComment_ = length != std::string_view::npos;
        if (mayCloseComment_) length += 2;
      }
      if (length == std::string_view::npos) return;
      at_ += length;
    }
  }

  void followKeyword(std::string_view keyword) {
    skipBlanks();
    if (keyword == "import" || keyword == "export") {
      const std::string_view rest = text_.substr(at_);
      isTypeOnly_ = rest.starts_with("type ") || rest.starts_with("type{");
    }
    if (keyword.starts_with("export")) return takeExports();
    const bool isCall = next() == '(';
    if (isCall ? keyword == "from" : keyword == "require") return;
    if (isCall) {
      ++at_;
      skipBlanks();
    }
    const char quote = next();
    if (quote != '"' && quote != '\'' && quote != '`') return;
    const size_t end = text_.find_first_of("\"'`\r\n", at_ + 1);
    if (end == std::string_view::npos || text_[end] != quote) return;
    const ir::Builder::Ref import = out_.add(ir::Kind::Import, {}, out_.intern(text_.substr(at_ + 1, end - at_ - 1)));
    if (isCall) out_[import].flags = keyword == "require" ? ir::kRequire : uint16_t{ir::kDynamic};
    if (!isCall && isTypeOnly_) out_[import].flags = ir::kTypeOnly;
    out_.append(body_, import);
    at_ = end + 1;
  }

  // Any word of the declaration's head may be a name that a framework looks for.
  void takeExports() {
    while (true) {
      const size_t begin = at_;
      const std::string_view word = takeWord();
      if (word == "from" || word == "import" || word == "export") {
        at_ = begin;
        return;
      }
      if (word.empty()) {
        if (std::string_view("{},.:*").find(next()) == std::string_view::npos) return;
        ++at_;
      } else {
        const ir::Builder::Ref exports = out_.add(ir::Kind::Exports, {});
        const ir::Builder::Ref name = out_.add(ir::Kind::Member, {}, out_.intern(word), {exports});
        out_.append(body_, out_.add(ir::Kind::Assign, {}, ir::kNone, {name, out_.add(ir::Kind::Null, {})}));
      }
      if (word == "default" || word == "interface" || word == "class" || word == "enum") {
        skipBlanks();
        if (next() != ',' && next() != '}' && !text_.substr(at_).starts_with("as ")) return;
      }
      skipBlanks();
    }
  }

  std::string_view text_;
  size_t at_ = 0;
  bool isTypeOnly_ = false;  // the statement that a `from` ends
  bool mayCloseComment_ = true;
  uint32_t functionFlags_ = 0;
  ir::Builder out_;
  ir::Builder::Ref body_ = out_.add(ir::Kind::Block, {});
};

}  // namespace

ir::Module outline(std::string_view text) { return Outliner(text).run(); }

}  // namespace stallcheck::js
