#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace stallcheck::modules {

// What resolution knows of a project besides its scripts. Names start at the root and use `/`.
struct Layout {
  std::filesystem::path root;
  std::set<std::string> manifests;
  std::map<std::string, std::string> links;  // each symbolic link, with its target as written
  // For another state of the project than the disk's: a file's text, or nothing to take it from the disk.
  std::function<std::optional<std::string>(const std::string& name)> textOf;
};

// Whether a file steers the analysis by its name alone, as package.json, tsconfig.json and a Prisma schema do.
bool isManifest(std::string_view name);

}  // namespace stallcheck::modules
