#include "modules/packages.h"

#include <algorithm>

namespace stallcheck::modules {
namespace {

namespace fs = std::filesystem;

bool take(std::string_view& text, std::string_view prefix) {
  const bool isThere = text.starts_with(prefix);
  if (isThere) text.remove_prefix(prefix.size());
  return isThere;
}

// The folders that a manifest lists as its workspace.
std::vector<std::string> membersOf(std::string_view file, const Json& manifest) {
  if (file == "rush.json") {
    std::vector<std::string> folders;
    for (const Json& project : manifest["projects"].children) folders.push_back(project["projectFolder"].text);
    return folders;
  }
  if (file == "lerna.json" && !manifest["packages"]) return {"packages/*"};
  const Json& list = manifest[file == "package.json"     ? "workspaces"
                              : file.starts_with("deno") ? "workspace"
                                                         : "packages"];
  return (list["packages"] ? list["packages"] : list["members"] ? list["members"] : list).texts();
}

std::vector<std::string> dependenciesOf(const Json& manifest) {
  std::vector<std::string> names;
  for (const char* kind : {"dependencies", "devDependencies"}) {
    for (const Json& entry : manifest[kind].children) {
      names.push_back(entry.key);
      if (std::optional<RegistrySpecifier> real = registrySpecifierOf(entry.text)) names.push_back(real->name);
    }
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

size_t commonLength(std::string_view left, std::string_view right) {
  return static_cast<size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
}

Installed installed(const Package* package) {
  return package == nullptr ? Installed{} : Installed{.folder = package->folder, .package = package};
}

}  // namespace

Packages::Packages(Manifests& manifests) : root_(manifests.root()) {
  for (const std::string& path : manifests.listed()) {
    const std::string_view file = lastPartOf(path);
    if (file.starts_with("tsconfig") || file == "jsconfig.json" || file == "import_map.json") continue;
    const Json* manifest = manifests.load(path);
    if (manifest == nullptr) continue;
    if (file == "package.json" || (*manifest)["exports"]) addPackage(parentOf(path), *manifest, file == "package.json");
    addMembers(parentOf(path), membersOf(file, *manifest));
  }
}

void Packages::addPackage(std::string_view folder, const Json& manifest, bool isNode) {
  Package& package = packages_.emplace_back(Package{
      .folder = std::string(folder),
      .manifest = manifest,
      .name = manifest["name"].text,
      .dependencies = std::make_shared<const std::vector<std::string>>(dependenciesOf(manifest)),
  });
  // A peer's range is only a demand, so it counts last.
  for (const char* kind : {"optionalDependencies", "dependencies", "devDependencies", "peerDependencies"}) {
    for (const Json& entry : manifest[kind].children) package.declared.try_emplace(entry.key, entry.text);
  }
  if (isNode) byFolder_[package.folder] = &package;
  if (!package.name.empty()) byName_[package.name].push_back(&package);
}

void Packages::addMembers(std::string_view folder, const std::vector<std::string>& globs) {
  for (std::string_view glob : globs) {
    Workspace& workspace = workspaces_[std::string(folder)];
    (take(glob, "!") ? workspace.excluded : workspace.members).emplace_back(folder, glob);
  }
}

const Package* Packages::at(std::string_view folder) const {
  const auto found = byFolder_.find(folder);
  return found == byFolder_.end() ? nullptr : found->second;
}

const Package* Packages::nearest(std::string_view folder) const {
  for (;; folder = parentOf(folder)) {
    if (const Package* package = at(folder); package != nullptr || folder.empty()) return package;
  }
}

Installed Packages::find(std::string_view name, std::string_view folder) const {
  const Package* own = nearest(folder);
  if (own != nullptr && own->name == name && own->manifest["exports"]) return installed(own);
  for (const Package* owner = own; owner != nullptr;
       owner = owner->folder.empty() ? nullptr : nearest(parentOf(owner->folder))) {
    if (const auto found = owner->declared.find(name); found != owner->declared.end())
      return declarations_.get(&found->second, [&] { return declaredAs(*owner, name, found->second); });
  }
  return undeclared(name, folder);
}

Installed Packages::declaredAs(const Package& owner, std::string_view name, std::string_view range) const {
  if (const std::optional<RegistrySpecifier> real = registrySpecifierOf(range)) return {.library = real->name};
  const bool isMember = take(range, "workspace:");
  if (take(range, "file:") || take(range, "link:") || take(range, "portal:") || isRelative(range)) {
    const bool isArchive = range.ends_with(".tgz") || range.ends_with(".tar.gz") || range.ends_with(".tar");
    return isArchive ? Installed{} : inFolder(join(owner.folder, range));
  }
  if (isMember) {
    const RegistrySpecifier alias = splitVersioned(range);
    if (!alias.range.empty()) name = alias.name;
    const Package* package = member(name, "*", owner.folder);
    return installed(package != nullptr ? package : closest(name, owner.folder));
  }
  if (!byName_.contains(name)) return {};
  if (const Package* package = member(name, range, owner.folder)) return installed(package);
  // Another package of that name is an example, a mock or a copy, unless `npm link` or the like has put it in place.
  if (std::optional<Installed> found = onDisk(name, owner.folder)) return std::move(*found);
  const Package* namesake = closest(name, owner.folder);
  return installed(range == "*" && namesake != &owner && !isInWorkspace(owner.folder) ? namesake : nullptr);
}

Installed Packages::undeclared(std::string_view name, std::string_view folder) const {
  if (const Package* package = member(name, "*", folder)) return installed(package);
  if (std::optional<Installed> found = onDisk(name, folder)) return std::move(*found);
  // With no list of members, some tool of the project's own must tie its packages together.
  const Package* namesake = isInWorkspace(folder) ? nullptr : closest(name, folder);
  return installed(namesake != nullptr && !namesake->declared.contains(name) ? namesake : nullptr);
}

const Package* Packages::member(std::string_view name, std::string_view range, std::string_view folder) const {
  const auto named = byName_.find(name);
  for (; named != byName_.end(); folder = parentOf(folder)) {
    if (const auto workspace = workspaces_.find(folder); workspace != workspaces_.end()) {
      for (const Package* package : named->second) {
        const auto matches = [&](const Pattern& pattern) { return pattern.matches(package->folder); };
        const bool isListed = package->folder == folder || (std::ranges::any_of(workspace->second.members, matches) &&
                                                            std::ranges::none_of(workspace->second.excluded, matches));
        if (isListed && mayAccept(range, package->manifest["version"].text)) return package;
      }
    }
    if (folder.empty()) break;
  }
  return nullptr;
}

bool Packages::isInWorkspace(std::string_view folder) const {
  return std::ranges::any_of(workspaces_, [&](const auto& workspace) { return isWithin(folder, workspace.first); });
}

const Package* Packages::closest(std::string_view name, std::string_view folder) const {
  const auto found = byName_.find(name);
  if (found == byName_.end()) return nullptr;
  return *std::ranges::max_element(found->second, {},
                                   [&](const Package* package) { return commonLength(package->folder, folder); });
}

Installed Packages::inFolder(std::string folder) const {
  const Package* package = at(folder);
  return {.folder = std::move(folder), .package = package};
}

// What node_modules holds under that name: a link back into the project, or a library.
std::optional<Installed> Packages::onDisk(std::string_view name, std::string_view folder) const {
  const std::lock_guard lock(probing_);
  const auto probe = [&](const std::string& path) -> const std::optional<std::string>& {
    const auto [entry, isNew] = probed_.try_emplace(path);
    if (std::error_code error; isNew && fs::exists(path, error)) entry->second = fs::canonical(path, error).string();
    return entry->second;
  };
  for (; isWithin(folder, root_); folder = parentOf(folder)) {
    const bool hasModules = (folder == root_ || at(folder) != nullptr) && probe(join(folder, "node_modules"));
    if (const auto real = hasModules ? probe(join(join(folder, "node_modules"), name)) : std::nullopt) {
      const bool isOurs = isWithin(*real, root_) && real->find("/node_modules/", root_.size()) == std::string::npos;
      return isOurs ? inFolder(*real) : Installed{};
    }
    if (folder.empty()) break;
  }
  return std::nullopt;
}

}  // namespace stallcheck::modules
