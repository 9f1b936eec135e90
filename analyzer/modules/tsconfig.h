#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "modules/mappings.h"
#include "modules/packages.h"

namespace stallcheck::modules {

// A tsconfig.json or jsconfig.json, with what it inherits. Its paths are absolute.
struct TsConfig {
  std::string folder;
  std::vector<std::string> parts;  // its own path, and those of the files that it extends
  std::vector<std::string> references;

  std::optional<std::string> baseUrl;
  std::vector<Mapping> paths;
  std::vector<std::string> rootDirs;
  std::vector<std::string> customConditions;
  // What `module` makes of an import statement and of `import()`. Nothing when that is left to the file's format.
  std::optional<ImportKind> emitted;
  bool compilesImportCalls = false;  // in a file whose statements become `require()`

  std::vector<std::string> outputFolders;
  std::vector<std::string> sourceFolders;  // what the output may mirror, the likeliest first

  std::vector<Pattern> included;
  std::vector<Pattern> excluded;
  std::vector<std::string> files;  // sorted

  [[nodiscard]] bool includes(std::string_view path) const;
};

class TsConfigs {
 public:
  // Loads every listed configuration, and those that they refer to.
  TsConfigs(Manifests& manifests, const Packages& packages);

  [[nodiscard]] const std::map<std::string, TsConfig>& all() const { return configs_; }

  // The one that compiles the file at `path`. When none says that it does, those that may do so through an import.
  [[nodiscard]] std::vector<const TsConfig*> governing(std::string_view path) const;

 private:
  struct Candidates {
    std::vector<const TsConfig*> configs;  // in the order in which they may claim a file
    std::vector<const TsConfig*> fallbacks;
  };

  void addReferenced(const TsConfig& config, std::vector<const TsConfig*>& found) const;

  std::map<std::string, TsConfig> configs_;
  ByPath<Candidates> byFolder_;
};

}  // namespace stallcheck::modules
