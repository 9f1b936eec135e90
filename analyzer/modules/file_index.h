#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "modules/paths.h"

namespace stallcheck::modules {

// Which of `a.js` and `a.ts` an import means when both exist: the one in the importer's language.
enum class Prefer : uint8_t { JavaScript, TypeScript };

// The program's files by absolute path, so that trying every extension is one look-up and no system call.
class FileIndex {
 public:
  FileIndex(std::string_view root, std::span<const std::string> names, const std::map<std::string, std::string>& links);

  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  [[nodiscard]] Prefer languageOf(uint32_t file) const;

  // The file that `path` means, with or without its extension, or ir::kNone.
  [[nodiscard]] uint32_t find(std::string_view path, Prefer prefer) const;
  // The same, or else the index of the folder `path`.
  [[nodiscard]] uint32_t findOrIndex(std::string_view path, Prefer prefer) const;
  // `path` with the project's symbolic links followed.
  [[nodiscard]] std::string real(std::string_view path) const;

 private:
  using ByExtension = std::array<uint32_t, 9>;

  void add(std::string_view path, uint32_t file);
  [[nodiscard]] uint32_t findReal(std::string_view path, Prefer prefer) const;

  std::vector<std::string> paths_;
  ByPath<ByExtension> stems_;
  ByPath<std::string> links_;
};

}  // namespace stallcheck::modules
