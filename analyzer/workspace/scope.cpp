#include "workspace/scope.h"

#include <fmt/core.h>

#include <algorithm>

#include "config/config.h"
#include "source/files.h"
#include "source/git.h"
#include "support/error.h"

namespace stallcheck::workspace {
namespace {

namespace fs = std::filesystem;

fs::path resolve(const fs::path& path, bool mayBeAbsent) {
  std::error_code error;
  fs::path resolved = mayBeAbsent ? fs::weakly_canonical(fs::current_path() / path, error) : fs::canonical(path, error);
  if (error) throw UserError(fmt::format("cannot read `{}`: {}", path.string(), source::describe(error)));
  return resolved;
}

bool isFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::optional<std::string> nameBelow(const fs::path& folder, const fs::path& path) {
  const fs::path relative = path.lexically_relative(folder);
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  std::string name = relative.generic_string();
  if (name.ends_with('/')) name.pop_back();
  return name == "." ? "" : name;
}

fs::path findRoot(const std::vector<fs::path>& paths) {
  fs::path common = paths[0];
  while (!isFolder(common) && common.has_relative_path()) common = common.parent_path();
  const fs::path first = common;
  for (const fs::path& path : paths) {
    while (!nameBelow(common, path)) common = common.parent_path();
  }
  if (auto root = markedRoot(common)) return *root;
  if (common != first && !common.has_relative_path()) {
    throw UserError("the paths share no project; check them one by one, or pass --root");
  }
  return common;
}

}  // namespace

std::optional<fs::path> markedRoot(const fs::path& folder) {
  if (auto root = source::nearestWith(folder, std::string(config::kFileName))) return root;
  if (auto root = source::gitTopLevel(folder)) return root;
  return source::nearestWith(folder, "package.json");
}

Scope::Scope(const Options& options) : languages_(options.languages) {
  std::vector<fs::path> given = options.paths;
  if (given.empty()) given.push_back(options.root.empty() ? "." : options.root);
  std::vector<fs::path> resolved;
  resolved.reserve(given.size());
  for (const fs::path& path : given) resolved.push_back(resolve(path, options.pathsMayBeUnsaved));

  root_ = options.root.empty() ? findRoot(resolved) : resolve(options.root, false);
  if (!isFolder(root_)) throw UserError(fmt::format("the root `{}` is not a folder", options.root.string()));
  for (const fs::path& path : given) {
    const std::optional<std::string> name = nameOf(path);
    if (!name) throw UserError(fmt::format("`{}` is outside the root, {}", path.string(), root_.string()));
    (isFolder(path) ? folders_ : files_).insert(*name);
  }
}

std::optional<std::string> Scope::nameOf(const fs::path& path) const {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const std::optional<std::string> name = nameBelow(root_, fs::weakly_canonical(absolute, error));
  // A link that leads out of the root goes by its own name.
  return name ? name : nameBelow(root_, absolute.lexically_normal());
}

bool Scope::contains(std::string_view name) const {
  if (isEverything() || files_.contains(name)) return true;
  while (!name.empty() && !folders_.contains(name)) name = folderOf(name);
  return !name.empty();
}

bool Scope::reachesInto(std::string_view folder) const {
  const auto isInside = [&](const std::string& name) { return source::isWithin(name, folder); };
  return std::ranges::any_of(files_, isInside) || std::ranges::any_of(folders_, isInside);
}

std::string_view folderOf(std::string_view name) {
  const size_t slash = name.rfind('/');
  return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

}  // namespace stallcheck::workspace
