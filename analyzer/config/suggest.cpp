#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "config/config.h"

namespace stallcheck::config {
namespace {

size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string describeUnknown(std::string_view what, std::string_view name, std::span<const std::string> known) {
  constexpr size_t kMostSlips = 2;
  const auto distance = [&](const std::string& candidate) { return editDistance(name, candidate); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= kMostSlips) {
    return fmt::format("unknown {} `{}`; did you mean `{}`?", what, name, *nearest);
  }
  return fmt::format("unknown {} `{}`; expected one of: {}", what, name, fmt::join(known, ", "));
}

}  // namespace stallcheck::config
