#include "js/grammar.h"

#include <algorithm>

namespace stallcheck::js {

const Grammar& Grammar::of(Dialect dialect) {
  const auto loaded = []<Dialect kDialect>() -> const Grammar& {
    static const Grammar kGrammar(*languageOf(kDialect));
    return kGrammar;
  };
  if (dialect == Dialect::JavaScript) return loaded.operator()<Dialect::JavaScript>();
  return dialect == Dialect::Tsx ? loaded.operator()<Dialect::Tsx>() : loaded.operator()<Dialect::TypeScript>();
}

Grammar::Grammar(const TSLanguage& language) : language_(language) {
  unpackTable();
  translateSlots();
  for (uint32_t state = 0; state < language.state_count; ++state)
    lexModes_.push_back(ts_language_lex_mode_for_state(&language, static_cast<TSStateId>(state)));
  for (uint32_t symbol = 0; symbol < language.symbol_count + language.alias_count; ++symbol) {
    const TSSymbolMetadata& symbolIs = language.symbol_metadata[symbol];
    const char* name = language.symbol_names[symbol];
    meanings_.push_back(!symbolIs.visible ? Meaning{} : symbolIs.named ? meaningOfNode(name) : meaningOfToken(name));
  }
}

bool Grammar::isReserved(TSStateId state, TSSymbol keyword) const {
  return ts_language_is_reserved_word(&language_, state, keyword);
}

// Most states are shipped as lists, which every step would have to search.
void Grammar::unpackTable() {
  const size_t width = language_.symbol_count;
  const size_t largeStates = language_.large_state_count;
  table_.resize(language_.state_count * width);
  std::copy_n(language_.parse_table, largeStates * width, table_.begin());
  for (size_t state = largeStates; state < language_.state_count; ++state) {
    // The count of groups; then for each, an entry, a count, and the symbols that have that entry.
    const uint16_t* data = &language_.small_parse_table[language_.small_parse_table_map[state - largeStates]];
    for (uint16_t groups = *data++; groups > 0; --groups) {
      const uint16_t entry = *data++;
      for (uint16_t symbols = *data++; symbols > 0; --symbols) table_[state * width + *data++] = entry;
    }
  }
}

void Grammar::translateSlots() {
  std::vector<Field> fields{Field::None};
  for (uint32_t field = 1; field <= language_.field_count; ++field)
    fields.push_back(fieldNamed(language_.field_names[field]));
  const size_t width = language_.max_alias_sequence_length;
  slots_.resize(language_.production_id_count * width);
  for (size_t slot = 0; slot < slots_.size(); ++slot) slots_[slot].alias = language_.alias_sequences[slot];
  for (size_t production = 0; production < language_.production_id_count; ++production) {
    const TSMapSlice slice = language_.field_map_slices[production];
    for (const TSFieldMapEntry& entry : std::span(language_.field_map_entries + slice.index, slice.length)) {
      if (!entry.inherited) slots_[production * width + entry.child_index].field = fields[entry.field_id];
    }
  }
}

}  // namespace stallcheck::js
