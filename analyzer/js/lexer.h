// Runs a grammar's generated lexers over text in memory.
#pragma once

#include <optional>
#include <string_view>

#include "ir/module.h"
#include "js/grammar.h"

namespace stallcheck::js {

// Reads one character as the grammars need it, and returns its length.
uint32_t decodeCharacter(const uint8_t* bytes, uint32_t length, int32_t* character);

class Lexer : private TSLexer {
 public:
  struct Lookahead {
    ir::Span span;
    TSSymbol symbol = 0;
    bool isKeyword = false;
  };

  Lexer(const Grammar& grammar, std::string_view text);

  // The token from `offset` on. What it is depends on which ones the state can take.
  std::optional<Lookahead> tokenAt(uint32_t offset, TSStateId state);
  [[nodiscard]] size_t bytesRead() const { return bytesRead_; }

 private:
  static constexpr uint32_t kUnmarked = UINT32_MAX;

  static void step(TSLexer* base, bool skips);
  static void leap(TSLexer* base, bool skips);
  void moveTo(uint32_t offset);
  void start(uint32_t offset);
  ir::Span finish();
  std::optional<Lookahead> externalToken(uint32_t offset, TSStateId state);
  void findKeyword(Lookahead& word, TSStateId state);

  const Grammar& grammar_;
  std::string_view text_;
  uint32_t started_ = 0;
  uint32_t offset_ = 0;  // of `lookahead`
  uint32_t next_ = 0;
  ir::Span token_;
  size_t bytesRead_ = 0;
};

}  // namespace stallcheck::js
