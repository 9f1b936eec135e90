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

void Lexer::step(TSLexer* base, bool skips) {
  Lexer& lexer = *static_cast<Lexer*>(base);
  uint32_t next = lexer.next_;
  if (skips) {
    // A lexer that skips one blank skips the whole indentation.
    if (lexer.lookahead == ' ' || lexer.lookahead == '\t') {
      while (next < lexer.text_.size() && lexer.text_[next] == lexer.lookahead) ++next;
    }
    lexer.token_.begin = next;
  }
  lexer.moveTo(next);
}

// Words and comments are most of a file, and leave the main lexer in one state from their start to their end.
void Lexer::leap(TSLexer* base, bool skips) {
  Lexer& lexer = *static_cast<Lexer*>(base);
  if (skips) return step(base, skips);
  const auto isLetter = [](int32_t character) { return (character | 0x20) >= 'a' && (character | 0x20) <= 'z'; };
  const auto endsWord = [&](char byte) { return !isLetter(byte) && byte != '_'; };
  // 0xE2 may begin a line or paragraph separator.
  const auto endsLine = [](char byte) { return byte == '\n' || byte == '\r' || byte == '\xE2'; };
  const std::string_view rest = lexer.text_.substr(lexer.next_);
  const uint32_t begin = lexer.token_.begin;
  size_t length = 0;
  if (lexer.offset_ == begin && isLetter(lexer.lookahead)) {
    // The JavaScript grammar has one token for `static get` and a line break.
    if (!lexer.text_.substr(begin).starts_with("static")) length = std::ranges::find_if(rest, endsWord) - rest.begin();
  } else if (lexer.offset_ == begin + 1 && begin > lexer.started_ && lexer.text_[begin] == '/') {
    // After a skipped blank, these can begin nothing but a comment.
    if (lexer.lookahead == '*') length = std::min(rest.find("*/"), rest.size());
    if (lexer.lookahead == '/') length = std::ranges::find_if(rest, endsLine) - rest.begin();
  }
  lexer.moveTo(lexer.next_ + static_cast<uint32_t>(length));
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
  advance = leap;
  const bool isFound = grammar_.language().lex_fn(this, grammar_.lexMode(state).lex_state);
  advance = step;
  Lookahead token{finish(), result_symbol};
  if (!isFound) return std::nullopt;
  if (token.symbol == grammar_.language().keyword_capture_token) findKeyword(token, state);
  return token;
}

}  // namespace stallcheck::js
