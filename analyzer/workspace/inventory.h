// Which files a run reads: all under the root that are in PATH's languages.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "config/config.h"
#include "modules/layout.h"
#include "source/search.h"
#include "source/text.h"
#include "workspace/scope.h"

namespace stallcheck::workspace {

using Overlays = std::map<std::string, std::shared_ptr<const source::Text>>;

// One state of the project: today's, or that of a commit.
struct Tree {
  std::shared_ptr<const modules::Layout> layout;
  Names files;
  Names named;  // those of `files` that are read even when minified
  Names namedFolders;
  Overlays overlays;         // these stand in for what is on disk
  bool isCommitted = false;  // the overlays are a commit's files, and no editor's
};

bool isCxx(std::string_view name);

class Inventory {
 public:
  // Searches the disk.
  Inventory(const Scope& scope, const config::Config& config);

  [[nodiscard]] Tree withOverlays(const Overlays& overlays) const;
  // Whether the search would list a file of this name, which need not exist.
  [[nodiscard]] bool admits(std::string_view name) const { return search_.admits(name); }
  [[nodiscard]] bool entersFolderOf(std::string_view name) const { return search_.entersFolderOf(name); }
  // The other repositories inside the root, and the manifests and links that git ignores. No commit holds these.
  [[nodiscard]] const Names& unversioned() const { return unversioned_; }
  [[nodiscard]] size_t componentFiles() const { return components_.size(); }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

 private:
  void add(const source::Search& search);
  void addNamedFolder(const std::string& folder);
  void addNamedFile(const std::string& name);
  void addManifestsAbove(std::string_view name);

  const Scope& scope_;
  source::Search search_;
  Names files_;
  Names named_;
  Names unversioned_;
  Names components_;
  std::shared_ptr<modules::Layout> layout_ = std::make_shared<modules::Layout>();
  std::vector<Problem> problems_;
};

}  // namespace stallcheck::workspace
