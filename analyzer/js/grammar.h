// One tree-sitter grammar: its tables, and its symbols and fields translated once.
#pragma once

#include <src/language.h>

#include <span>
#include <vector>

#include "js/languages.h"
#include "js/vocabulary.h"

namespace stallcheck::js {

class Grammar {
 public:
  // What a production says about one of its children.
  struct Slot {
    TSSymbol alias = 0;
    Field field = Field::None;
  };

  static const Grammar& of(Dialect dialect);

  [[nodiscard]] const TSLanguage& language() const { return language_; }
  [[nodiscard]] TSLexerMode lexMode(TSStateId state) const { return lexModes_[state]; }
  [[nodiscard]] bool isReserved(TSStateId state, TSSymbol keyword) const;
  // More than one is a conflict, which later tokens decide.
  [[nodiscard]] std::span<const TSParseAction> actions(TSStateId state, TSSymbol token) const {
    const TSParseActionEntry* entry = language_.parse_actions + cell(state, token);
    return {&entry[1].action, entry->entry.count};
  }
  [[nodiscard]] TSStateId stateAfter(TSStateId state, TSSymbol rule) const { return cell(state, rule); }

  [[nodiscard]] Meaning meaning(TSSymbol symbol) const {
    if (symbol < meanings_.size()) return meanings_[symbol];
    return symbol == ts_builtin_sym_error ? Meaning{Meaning::Action::Keep, Syntax::Error} : Meaning{};
  }
  // One for each child that is no extra. Null when the production names none of them.
  [[nodiscard]] const Slot* slots(uint16_t production) const {
    return production == 0 ? nullptr : &slots_[size_t{production} * language_.max_alias_sequence_length];
  }

 private:
  explicit Grammar(const TSLanguage& language);
  void unpackTable();
  void translateSlots();
  [[nodiscard]] uint16_t cell(TSStateId state, TSSymbol symbol) const {
    return table_[size_t{state} * language_.symbol_count + symbol];
  }

  const TSLanguage& language_;
  std::vector<uint16_t> table_;        // by state, then by symbol
  std::vector<TSLexerMode> lexModes_;  // by state
  std::vector<Meaning> meanings_;      // by symbol
  std::vector<Slot> slots_;            // by production, then by child
};

}  // namespace stallcheck::js
