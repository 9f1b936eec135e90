// The project's own packages, and what a package manager would put in node_modules for each.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "modules/manifests.h"
#include "modules/patterns.h"
#include "modules/specifiers.h"
#include "support/shared_memo.h"

namespace stallcheck::modules {

struct Package {
  std::string folder;
  const Json& manifest;  // package.json, or deno.json
  std::string name;
  ByPath<std::string_view> declared;                             // every kind of dependency, with its range
  std::shared_ptr<const std::vector<std::string>> dependencies;  // as ir::Unit has them
};

// What a package's name stands for. With neither field set, it is the library of that name.
struct Installed {
  std::optional<std::string> folder;
  const Package* package = nullptr;  // in that folder, if there is one
  std::string library;               // the real name behind an alias
};

// Only the constructor reads manifests. Several threads may ask at once.
class Packages {
 public:
  explicit Packages(Manifests& manifests);

  // Of package.json files only. Null when there is none.
  [[nodiscard]] const Package* at(std::string_view folder) const;
  [[nodiscard]] const Package* nearest(std::string_view folder) const;

  // For an import in a file of `folder`.
  [[nodiscard]] Installed find(std::string_view name, std::string_view folder) const;
  // The member of a workspace around `folder` that a registry's package would be, or null.
  [[nodiscard]] const Package* member(std::string_view name, std::string_view range, std::string_view folder) const;

 private:
  struct Workspace {
    std::vector<Pattern> members;
    std::vector<Pattern> excluded;
  };

  void addPackage(std::string_view folder, const Json& manifest, bool isNode);
  void addMembers(std::string_view folder, const std::vector<std::string>& globs);
  [[nodiscard]] Installed declaredAs(const Package& owner, std::string_view name, std::string_view range) const;
  [[nodiscard]] Installed undeclared(std::string_view name, std::string_view folder) const;
  [[nodiscard]] std::optional<Installed> onDisk(std::string_view name, std::string_view folder) const;
  [[nodiscard]] Installed inFolder(std::string folder) const;
  [[nodiscard]] const Package* closest(std::string_view name, std::string_view folder) const;
  [[nodiscard]] bool isInWorkspace(std::string_view folder) const;

  std::string root_;
  std::deque<Package> packages_;
  ByPath<const Package*> byFolder_;
  ByPath<std::vector<const Package*>> byName_;  // sorted by folder
  ByPath<Workspace> workspaces_;
  // By the range that declares it, since each file of a package asks again.
  SharedMemo<const std::string_view*, Installed> declarations_;
  mutable std::mutex probing_;
  mutable ByPath<std::optional<std::string>> probed_;  // entries of node_modules, with their real paths
};

}  // namespace stallcheck::modules
