#include "js/token_editor.h"

namespace stallcheck::js {

TokenEditor::TokenEditor(std::string_view text) : text_(text), edited_(text), tokens_(tokenize(text)) {
  std::erase_if(tokens_, [](const Token& token) { return token.kind == Token::Kind::Comment; });
  groupEnds_.resize(size(), kNowhere);
  std::vector<size_t> open;
  for (size_t at = 0; at < size(); ++at) {
    if (!is(at, Token::Kind::Punctuation)) continue;
    const char symbol = tokens_[at].text[0];
    const size_t closes = std::string_view(")]}>").find(symbol);
    // A `<` that is still open here was a comparison.
    while ((symbol == ';' || closes < 3) && !open.empty() && (*this)[open.back()] == "<") open.pop_back();
    if (isAny(at, {"(", "[", "{", "<"})) {
      open.push_back(at);
    } else if (closes != std::string_view::npos && !open.empty() && !spells(at - 1, "=>") &&
               tokens_[open.back()].text[0] == std::string_view("([{<")[closes]) {
      groupEnds_[open.back()] = at + 1;
      open.pop_back();
    }
  }
}

bool TokenEditor::startsLine(size_t at) const {
  return at == 0 || at >= size() ||
         text_.substr(end(at - 1), begin(at) - end(at - 1)).find('\n') != std::string_view::npos;
}

size_t TokenEditor::afterGroup(size_t at) const { return at < size() ? groupEnds_[at] : kNowhere; }

}  // namespace stallcheck::js
