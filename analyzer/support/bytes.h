// Plain values and arrays as they lie in memory, for the cache. Both classes have the same members, so that one
// function template can list a record's fields for both directions.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck {

class ByteWriter {
 public:
  explicit ByteWriter(std::string& bytes) : bytes_(bytes) {}

  template <class T>
  void value(const T& item) {
    append(&item, sizeof item);
  }
  template <class List>
  void array(const List& items) {
    value(static_cast<uint32_t>(items.size()));
    append(items.data(), items.size() * sizeof(typename List::value_type));
  }
  template <class T, class Fields>
  void records(const std::vector<T>& items, Fields fields) {
    value(static_cast<uint32_t>(items.size()));
    for (const T& item : items) fields(item);
  }

 private:
  void append(const void* data, size_t size) { bytes_.append(static_cast<const char*>(data), size); }

  std::string& bytes_;
};

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void value(T& item) {
    take(&item, sizeof item);
  }
  template <class List>
  void array(List& items) {
    constexpr size_t kItemBytes = sizeof(typename List::value_type);
    items.resize(count(kItemBytes));
    take(items.data(), items.size() * kItemBytes);
  }
  template <class T, class Fields>
  void records(std::vector<T>& items, Fields fields) {
    items.resize(count(sizeof(uint32_t)));
    for (T& item : items) fields(item);
  }
  [[nodiscard]] bool usedExactly() const { return !overran_ && rest_.empty(); }

 private:
  // Checked against what is left, so that a damaged count allocates nothing.
  size_t count(size_t leastItemBytes) {
    uint32_t items = 0;
    value(items);
    overran_ = overran_ || items > rest_.size() / leastItemBytes;
    return overran_ ? 0 : items;
  }
  void take(void* data, size_t size) {
    overran_ = overran_ || size > rest_.size();
    if (overran_ || size == 0) return;
    std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  bool overran_ = false;
};

}  // namespace stallcheck
