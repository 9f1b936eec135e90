// Packages that import nothing of each other are separate programs, and are analysed apart. So are their tests,
// which therefore change nothing in the rest.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "ir/unit.h"

namespace stallcheck {

struct Part {
  std::vector<uint32_t> files;  // indices among all units, rising
  std::vector<ir::Unit> units;
  // By unit: what each constant specifier names, as an index into `units`, or kNone.
  std::vector<std::unordered_map<std::string_view, uint32_t>> imports;
  size_t nodes = 0;

  // The index into `units` of a file, or kNone.
  [[nodiscard]] uint32_t indexOf(uint32_t file) const;
};

// At least one part, the largest first.
std::vector<Part> splitIntoParts(std::span<const ir::Unit> units, const ir::ImportResolver& resolve, unsigned jobs);

}  // namespace stallcheck
