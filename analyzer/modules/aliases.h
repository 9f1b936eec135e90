#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "modules/file_index.h"
#include "modules/frameworks.h"
#include "modules/packages.h"

namespace stallcheck::modules {

// Files that use the exports of others without an import.
struct AutoImports {
  std::vector<Pattern> importers;  // of folders
  std::vector<Pattern> imported;
};

// An application whose pages may be rendered by the build.
struct Site {
  const Framework* framework = nullptr;
  bool isOnDemand = false;  // unless a page says otherwise
};

// The names that Deno's import maps, Meteor's packages and the frameworks of aliases.toml give to files.
class Aliases {
 public:
  Aliases(Manifests& manifests, const Packages& packages, const FileIndex& files);

  // The tables that hold for the files of `folder`, the innermost first.
  [[nodiscard]] std::vector<const std::vector<Mapping>*> tablesFor(std::string_view folder) const;
  [[nodiscard]] bool isDeno(std::string_view folder) const;
  // The innermost around `folder`, or null.
  [[nodiscard]] const Site* siteOf(std::string_view folder) const;
  // Outer folders first.
  [[nodiscard]] const std::vector<AutoImports>& autoImports() const { return autoImports_; }

 private:
  void addDeno(Manifests& manifests, const std::string& path);
  void addImportMap(std::string_view scope, std::string_view base, const Json& imports);
  void addMeteorPackage(Manifests& manifests, const Packages& packages, const std::string& path);
  void addFramework(const Framework& framework, const std::string& folder, const Json& config);
  void addPrefix(const std::string& scope, std::string key, std::vector<std::string> targets);

  ByPath<std::vector<Mapping>> tables_;  // by the folder that they cover
  ByPath<Site> sites_;
  std::vector<std::string> denoFolders_;
  std::vector<AutoImports> autoImports_;
};

}  // namespace stallcheck::modules
