// A pack is one file of cache entries: their values end to end, a Slot for each, their count and a mark. It is written
// under a draft's name, renamed when whole and never changed again, so runs in parallel need no lock.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cache/cache.h"
#include "source/files.h"

namespace stallcheck::cache {

struct Slot {
  Key key;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t checksum = 0;  // of the key and the value
};

class Pack {
 public:
  // Both give null on failure.
  static std::shared_ptr<Pack> open(const std::filesystem::path& path);
  static std::shared_ptr<Pack> draft(const std::filesystem::path& path);

  Pack(std::filesystem::path path, source::Descriptor file) : path_(std::move(path)), file_(std::move(file)) {}

  [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
  [[nodiscard]] uint64_t bytes() const { return bytes_; }

  // Thread-safe, even beside append(). Empty when the value is damaged.
  [[nodiscard]] std::optional<std::string> read(const Slot& slot) const;

  // For a draft.
  std::optional<Slot> append(Key key, std::string_view value);
  bool publish(const std::filesystem::path& path);

  // Runs that have the pack open can still read it.
  void remove() const;

 private:
  bool readAt(void* data, uint64_t size, uint64_t offset) const;
  bool writeAtEnd(const void* data, uint64_t size);

  std::filesystem::path path_;
  source::Descriptor file_;
  std::vector<Slot> slots_;
  uint64_t bytes_ = 0;
};

}  // namespace stallcheck::cache
