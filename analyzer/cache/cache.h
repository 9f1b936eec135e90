// Keeps results between runs, by the hash of all that they depend on. Nothing here throws or fails: a cache that is
// damaged, foreign or read-only gives misses.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace stallcheck::cache {

struct Key {
  uint64_t high = 0;
  uint64_t low = 0;
  auto operator<=>(const Key&) const = default;
};

// Begin with a word for the kind of entry, and pass no absolute path. Entries are already kept apart by the build.
Key keyOf(std::initializer_list<std::string_view> parts);

// 32 hexadecimal digits.
std::string toHex(Key key);

// The folder of this project in the user's cache, or an empty path when the user has none.
std::filesystem::path defaultFolder(const std::filesystem::path& root);
// The folder that we own inside a directory which the user chose.
std::filesystem::path folderInside(const std::filesystem::path& directory);

class Cache {
 public:
  static constexpr uint64_t kSpareBytes = uint64_t{64} << 20U;

  // With an empty `folder` nothing is kept. Entries that a run did not use may fill `spareBytes` before they go.
  explicit Cache(std::filesystem::path folder = {}, uint64_t spareBytes = kSpareBytes);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  [[nodiscard]] bool enabled() const;

  // Both may be called from several threads. Of two values for a key, the later is kept.
  std::optional<std::string> load(Key key);
  void store(Key key, std::string_view value);

  // Hands what was stored to later runs. No other call may run beside it.
  void flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stallcheck::cache
