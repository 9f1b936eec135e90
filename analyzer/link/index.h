#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace stallcheck::link {

template <typename T>
void sortUnique(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Values grouped by a dense key, built once. Each group keeps the order of its pairs.
template <typename Value>
class Index {
 public:
  using Pairs = std::vector<std::pair<uint32_t, Value>>;

  Index() = default;
  Index(size_t keys, const Pairs& pairs) : Index(keys, std::span(&pairs, 1)) {}
  // The pairs of several lists, one list after another.
  Index(size_t keys, std::span<const Pairs> lists) : starts_(keys + 2) {
    for (const Pairs& pairs : lists) {
      for (const auto& [key, value] : pairs) ++starts_[key + 2];
    }
    for (size_t key = 2; key < starts_.size(); ++key) starts_[key] += starts_[key - 1];
    values_.resize(starts_.back());
    for (const Pairs& pairs : lists) {
      for (const auto& [key, value] : pairs) values_[starts_[key + 1]++] = value;
    }
  }

  std::span<const Value> operator[](uint32_t key) const {
    if (size_t{key} + 2 >= starts_.size()) return {};
    return std::span(values_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Value> values_;
};

}  // namespace stallcheck::link
