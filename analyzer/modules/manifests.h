#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "modules/json.h"
#include "modules/resolver.h"

namespace stallcheck::modules {

// One entry of `exports`, `imports` or `paths`. The key may hold one `*`, and the targets are tried in order.
struct Mapping {
  std::string key;
  std::vector<std::string> targets;
};

// The targets of the entry that fits `specifier` best, with `*` filled in.
std::vector<std::string> targetsFor(const std::vector<Mapping>& mappings, std::string_view specifier);

struct Package {
  std::string folder;
  std::string name;
  std::vector<std::string> mains;
  std::optional<std::vector<Mapping>> exports;
  std::vector<Mapping> imports;
  std::shared_ptr<const std::vector<std::string>> dependencies;  // sorted
};

// The options of a tsconfig.json or jsconfig.json, with those that it inherits. Folders are absolute, or start with
// `${configDir}`, which stands for the folder of the last configuration to inherit them.
struct CompilerOptions {
  std::string folder;
  std::optional<std::string> baseUrl;
  std::optional<std::string> rootDir;
  std::optional<std::string> outDir;
  std::optional<std::vector<Mapping>> paths;
  std::string pathsFolder;  // of the file that wrote `paths`

  [[nodiscard]] std::string locate(std::string_view base, std::string_view path) const;
};

// Reads each configuration file at most once. Paths are absolute, as in paths.h.
class Manifests {
 public:
  explicit Manifests(std::string root) : root_(std::move(root)) {}

  // Null when there is no such file.
  const Package* packageIn(std::string_view folder);
  const CompilerOptions* optionsAt(const std::string& path);

  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

 private:
  bool load(const std::string& path, Json& json);
  void report(const std::string& path, uint32_t line, std::string message);
  const CompilerOptions* inherited(std::string_view folder, std::string_view specifier);

  std::string root_;
  std::unordered_map<std::string, std::optional<Package>> packages_;
  std::unordered_map<std::string, std::optional<CompilerOptions>> options_;
  std::vector<std::string> reading_;  // the chain of `extends` being followed
  std::vector<Problem> problems_;
};

}  // namespace stallcheck::modules
