#include "js/lexer.h"

#include <src/unicode.h>

#include <algorithm>

namespace stallcheck::js {

// The grammars reject NUL and bytes that are not UTF-8 even in strings, and end a line only at LF.
uint32_t decodeCharacter(const uint8_t* bytes, uint32_t length, int32_t* character) {
  constexpr int32_t kReplacementCharacter = 0xFFFD;
  *character = 0;
  if (length == 0) return 0;
  const uint32_t size = ts_decode_utf8(bytes, length, character);
  if (*character == '\r' && (length == 1 || bytes[1] != '\n')) *character = '\n';
  if (*character > 0) return size;
  *character = kReplacementCharacter;
  return 1;
}

Lexer::Lexer(const Grammar& grammar, std::string_view text) : TSLexer{}, grammar_(grammar), text_(text) {
  advance = step;
  mark_end = [](TSLexer* base) { static_cast<Lexer*>(base)->token_.end = static_cast<Lexer*>(base)->offset_; };
  eof = [](const TSLexer* base) { return base->lookahead == 0; };
  is_at_included_range_start = [](const TSLexer* base) { return static_cast<const Lexer*>(base)->offset_ == 0; };
}

inline void Lexer::moveTo(uint32_t offset) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text_.data()) + offset;
  offset_ = offset;
  if (offset < text_.size() && bytes[0] > '\r' && bytes[0] < 0x80) {
    lookahead = bytes[0];
    next_ = offset + 1;
  } else {
    next_ = offset + decodeCharacter(bytes, static_cast<uint32_t>(text_.size() - offset), &lookahead);
  }
}

// Comments are a third of many a file. After a skipped blank, `/*` and `//` can begin nothing else.
uint32_t Lexer::endOfCommentText(uint32_t next) const {
  if (text_[token_.begin] != '/' || (lookahead != '*' && lookahead != '/')) return next;
  const std::string_view rest = text_.substr(next);
  // 0xE2 may begin a line or paragraph separator.
  const auto endsLine = [](char byte) { return byte == '\n' || byte == '\r' || byte == '\xE2'; };
  const size_t length = lookahead == '*' ? rest.find("*/") : std::ranges::find_if(rest, endsLine) - rest.begin();
  return next + static_cast<uint32_t>(std::min(length, rest.size()));
}

void Lexer::step(TSLexer* base, bool skips) {
  Lexer& lexer = *static_cast<Lexer*>(base);
  uint32_t next = lexer.next_;
  if (skips) {
    // A lexer that skips one blank skips the whole indentation.
    if (lexer.lookahead == ' ' || lexer.lookahead == '\t') {
      while (next < lexer.text_.size() && lexer.text_[next] == lexer.lookahead) ++next;
    }
    lexer.token_.begin = next;
  } else if (lexer.offset_ == lexer.token_.begin + 1 && lexer.token_.begin > lexer.started_) {
    next = lexer.endOfCommentText(next);
  }
  lexer.moveTo(next);
}

inline void Lexer::start(uint32_t offset) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (offset == 0 && text_.starts_with(kByteOrderMark)) offset = kByteOrderMark.size();
  started_ = offset;
  token_ = {offset, kUnmarked};
  moveTo(offset);
}

ir::Span Lexer::finish() {
  bytesRead_ += offset_ - started_;
  const uint32_t end = token_.end == kUnmarked ? offset_ : token_.end;
  return {std::min(token_.begin, end), end};
}

// The scanners of these grammars keep no state.
inline std::optional<Lexer::Lookahead> Lexer::externalToken(uint32_t offset, TSStateId state) {
  const TSLanguage& language = grammar_.language();
  const size_t row = size_t{grammar_.lexMode(state).external_lex_state} * language.external_token_count;
  if (row == 0) return std::nullopt;
  start(offset);
  const bool isFound = language.external_scanner.scan(nullptr, this, language.external_scanner.states + row);
  const ir::Span span = finish();
  if (!isFound) return std::nullopt;
  return Lookahead{span, language.external_scanner.symbol_map[result_symbol]};
}

void Lexer::findKeyword(Lookahead& word, TSStateId state) {
  start(word.span.begin);
  word.isKeyword = grammar_.language().keyword_lex_fn(this, 0) && token_.end == word.span.end &&
                   (!grammar_.actions(state, result_symbol).empty() || grammar_.isReserved(state, result_symbol));
  if (word.isKeyword) word.symbol = result_symbol;
}

std::optional<Lexer::Lookahead> Lexer::tokenAt(uint32_t offset, TSStateId state) {
  if (const std::optional<Lookahead> external = externalToken(offset, state)) return external;
  start(offset);
  const bool isFound = grammar_.language().lex_fn(this, grammar_.lexMode(state).lex_state);
  Lookahead token{finish(), result_symbol};
  if (!isFound) return std::nullopt;
  if (token.symbol == grammar_.language().keyword_capture_token) findKeyword(token, state);
  return token;
}

}  // namespace stallcheck::js
