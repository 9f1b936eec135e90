#include "js/tokens.h"

#include <algorithm>
#include <cctype>

namespace stallcheck::js {
namespace {

bool isWordByte(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  return std::isalnum(value) != 0 || byte == '_' || byte == '$' || value >= 0x80;
}

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : text_(text), at_(text.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

  std::vector<Token> run() && {
    std::vector<Token> tokens;
    while (skipSpace()) {
      const size_t begin = at_;
      Token token = next();
      if (token.text == "`") {
        skipTemplate();
        previous_ = token = {Token::Kind::Template, text_.substr(begin, at_ - begin)};
      }
      tokens.push_back(token);
    }
    return tokens;
  }

 private:
  bool skipSpace() {
    while (at_ < text_.size() && static_cast<unsigned char>(text_[at_]) <= ' ') ++at_;
    return at_ < text_.size();
  }

  Token next() {
    const std::string_view rest = text_.substr(at_);
    Token token{Token::Kind::Punctuation, rest.substr(0, 1)};
    if (rest.starts_with("//")) {
      token = {Token::Kind::Comment, rest.substr(0, rest.find_first_of("\r\n"))};
    } else if (rest.starts_with("/*")) {
      token = {Token::Kind::Comment, rest.substr(0, std::min(rest.find("*/", 2), rest.size()) + 2)};
    } else if (rest[0] == '"' || rest[0] == '\'' || (rest[0] == '/' && regexMayStart(rest))) {
      token = {Token::Kind::Literal, rest.substr(0, quotedLength(rest))};
    } else if (isWordByte(rest[0])) {
      token = {Token::Kind::Word, {rest.begin(), std::ranges::find_if_not(rest, isWordByte)}};
    }
    at_ += token.text.size();
    if (token.kind != Token::Kind::Comment) previous_ = token;
    return token;
  }

  // `</` and `} />` belong to JSX.
  [[nodiscard]] bool regexMayStart(std::string_view rest) const {
    if (previous_.kind == Token::Kind::Word) return previous_.text == "return" || previous_.text == "case";
    if (previous_.kind != Token::Kind::Punctuation) return false;
    return previous_.text.find_first_of(")]<") == std::string_view::npos &&
           (previous_.text != "}" || !rest.starts_with("/>"));
  }

  static size_t quotedLength(std::string_view rest) {
    bool inClass = false;
    size_t length = 1;
    for (; length < rest.size() && rest[length] != '\n' && rest[length] != '\r'; ++length) {
      if (rest[length] == rest[0] && !inClass) return length + 1;
      if (rest[0] == '/' && (rest[length] == '[' || rest[length] == ']')) inClass = rest[length] == '[';
      if (rest[length] == '\\') length += rest.substr(length).starts_with("\\\r\n") ? 2 : 1;
    }
    return length;
  }

  void skipTemplate() {
    std::vector<char> open{'`'};
    while (!open.empty() && skipSpace()) {
      if (open.back() != '`') {
        const std::string_view token = next().text;
        if (token == "`" || token == "{") open.push_back(token[0]);
        if (token == "}") open.pop_back();
        continue;
      }
      const std::string_view rest = text_.substr(at_);
      if (rest[0] == '`') open.pop_back();
      if (rest.starts_with("${")) open.push_back('{');
      at_ = std::min(text_.size(), at_ + (rest[0] == '\\' || rest.starts_with("${") ? 2 : 1));
    }
  }

  std::string_view text_;
  size_t at_;
  Token previous_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) { return Tokenizer(text).run(); }

}  // namespace stallcheck::js
