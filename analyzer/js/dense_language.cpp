#include "js/dense_language.h"

#include <src/language.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace stallcheck::js {

DenseLanguage::DenseLanguage(const TSLanguage& packed)
    : language_(std::make_unique<TSLanguage>()), table_(size_t{packed.state_count} * packed.symbol_count) {
  // A grammar of the older ABI has a shorter struct.
  const bool isCurrent = packed.abi_version >= LANGUAGE_VERSION_WITH_RESERVED_WORDS;
  std::memcpy(language_.get(), &packed, isCurrent ? sizeof(TSLanguage) : offsetof(TSLanguage, name));
  std::copy_n(packed.parse_table, size_t{packed.large_state_count} * packed.symbol_count, table_.begin());
  for (size_t state = packed.large_state_count; state < packed.state_count; ++state) {
    // The count of groups; then for each, an entry, a count, and the symbols that have that entry.
    const uint16_t* data = &packed.small_parse_table[packed.small_parse_table_map[state - packed.large_state_count]];
    for (uint16_t groups = *data++; groups > 0; --groups) {
      const uint16_t entry = *data++;
      for (uint16_t symbols = *data++; symbols > 0; --symbols) table_[state * packed.symbol_count + *data++] = entry;
    }
  }
  language_->parse_table = table_.data();
  language_->large_state_count = packed.state_count;
}

DenseLanguage::~DenseLanguage() = default;

}  // namespace stallcheck::js
