#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "modules/file_index.h"
#include "modules/packages.h"
#include "modules/tsconfig.h"

namespace stallcheck::modules {

// Leads from a build's output, which is usually absent or ignored by git, back to its source.
class Outputs {
 public:
  // The references must outlive it.
  Outputs(const FileIndex& files, const Packages& packages, const TsConfigs& configs);

  // ir::kNone when `path` is no output, or its source is not among the files.
  [[nodiscard]] uint32_t sourceOf(std::string_view path, Prefer prefer) const;

 private:
  [[nodiscard]] uint32_t byConvention(std::string_view path, Prefer prefer) const;
  [[nodiscard]] uint32_t inSources(std::span<const std::string> folders, std::string_view name, Prefer prefer) const;

  const FileIndex& files_;
  const Packages& packages_;
  ByPath<std::vector<std::string>> sourcesByOutput_;
};

}  // namespace stallcheck::modules
