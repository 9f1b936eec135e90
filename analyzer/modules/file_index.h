#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace stallcheck::modules {

// The program's script files by absolute path, so that trying every extension is one look-up and no system call.
class FileIndex {
 public:
  FileIndex(std::string_view root, std::span<const std::string> paths);
  FileIndex(const FileIndex&) = delete;
  FileIndex& operator=(const FileIndex&) = delete;
  ~FileIndex() = default;

  [[nodiscard]] std::string_view path(uint32_t file) const { return paths_[file]; }
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  [[nodiscard]] bool isTypeScript(uint32_t file) const;

  // The file that `path` means, with or without its extension, or ir::kNone.
  [[nodiscard]] uint32_t find(std::string_view path, bool preferTypeScript) const;

 private:
  using ByExtension = std::array<uint32_t, 8>;

  std::vector<std::string> paths_;
  std::unordered_map<std::string_view, ByExtension> stems_;
};

}  // namespace stallcheck::modules
