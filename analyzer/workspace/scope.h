// The root of a run, and the part of it that PATH names.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "workspace/options.h"

namespace stallcheck::workspace {

using Names = std::set<std::string, std::less<>>;

class Scope {
 public:
  // Throws UserError for a PATH that does not exist or lies outside the root.
  explicit Scope(const Options& options);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] Languages languages() const { return languages_; }
  [[nodiscard]] const Names& files() const { return files_; }
  [[nodiscard]] const Names& folders() const { return folders_; }

  [[nodiscard]] std::optional<std::string> nameOf(const std::filesystem::path& path) const;
  [[nodiscard]] bool isEverything() const { return folders_.contains(""); }
  [[nodiscard]] bool contains(std::string_view name) const;
  // Whether some PATH lies in that folder.
  [[nodiscard]] bool reachesInto(std::string_view folder) const;

 private:
  Languages languages_;
  std::filesystem::path root_;
  Names files_;
  Names folders_;
};

// The root that a stallcheck.toml, a git repository or a package.json at or above `folder` marks.
std::optional<std::filesystem::path> markedRoot(const std::filesystem::path& folder);

// "" for a name at the root.
std::string_view folderOf(std::string_view name);

}  // namespace stallcheck::workspace
