#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "finding/finding.h"
#include "modules/json.h"
#include "modules/layout.h"
#include "modules/paths.h"

namespace stallcheck::modules {

// Reads each configuration file at most once. Paths are absolute, as in paths.h.
class Manifests {
 public:
  // Above the root, it lists only those of the package that holds the root. `layout` must outlive it.
  explicit Manifests(const Layout& layout);

  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] const std::set<std::string>& listed() const { return listed_; }

  // Null when there is no such file. One that cannot be read is empty, and has a fault.
  const Json* load(const std::string& path);
  // The same for a file of `folder` that is listed, which costs no system call when it is not.
  const Json* loadListed(std::string_view folder, std::string_view name);
  std::optional<std::string> read(const std::string& path);

  void addFault(const std::string& path, uint32_t line, std::string message);
  // A fault is a problem only in a file that some script relies on. Fixtures and templates are often broken.
  void relyOn(const std::string& path) { reliedOn_.insert(path); }
  [[nodiscard]] std::vector<Problem> problems() const;

 private:
  Json parse(const std::string& path, const std::string& text);

  const Layout& layout_;
  std::string root_;
  std::set<std::string> listed_;
  ByPath<std::optional<Json>> loaded_;
  std::map<std::string, Problem> faults_;
  std::set<std::string> reliedOn_;
};

}  // namespace stallcheck::modules
