// Finds a project's source files. Names start at the root and use `/`.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "finding/finding.h"
#include "source/glob.h"

namespace stallcheck::source {

bool hasScriptExtension(std::string_view name);

// Whether most of the text is long lines of code. A long string or an inline source map is not that.
bool isMinified(std::string_view text);

struct Search {
  std::filesystem::path root;
  std::function<bool(std::string_view name)> isSource;
  std::function<bool(std::string_view name)> isManifest;  // listed even when it is ignored or excluded
  std::vector<Glob> excludes;
  std::string folder;  // where to start
  bool obeysGit = true;

  struct Result {
    std::vector<std::string> files;       // in no order
    std::vector<std::string> components;  // of Vue and Svelte, whose scripts are not read
    std::vector<std::string> manifests;
    std::vector<std::pair<std::string, std::string>> links;  // each with its target
    std::vector<std::string> unversioned;  // the ignored among those two, and the folders of other repositories
    std::vector<Problem> problems;
  };

  // Symbolic links are not followed, and another work tree of the same repository is not entered.
  [[nodiscard]] Result run() const;

  // Whether run() would list a file of this name, if it existed and git did not ignore it.
  [[nodiscard]] bool admits(std::string_view name) const;
  [[nodiscard]] bool entersFolderOf(std::string_view name) const;
};

}  // namespace stallcheck::source
