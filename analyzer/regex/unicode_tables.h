// Defined in a file that tables/write_unicode_tables.cpp writes during the build.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "regex/char_set.h"

namespace stallcheck::regex {

struct PropertyRow {
  std::string_view name;  // "Alpha", or with one of the prefixes "gc=", "sc=", "scx=" and "strings="
  std::uint32_t firstRange;
  std::uint32_t rangeCount;
};

// Characters that differ only in case form a ring of rows.
struct CaseRow {
  char32_t character;
  std::uint32_t nextRow;
};

struct UnicodeTables {
  std::span<const Range> ranges;
  std::span<const PropertyRow> properties;  // sorted by name
  std::span<const CaseRow> legacyCases;     // sorted by character
  std::span<const CaseRow> unicodeCases;
};

extern const UnicodeTables kUnicodeTables;

}  // namespace stallcheck::regex
