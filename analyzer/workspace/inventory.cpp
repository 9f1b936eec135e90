#include "workspace/inventory.h"

#include <algorithm>

#include "cxx_driver/driver.h"
#include "source/files.h"

namespace stallcheck::workspace {
namespace {

bool isSource(std::string_view name) { return source::hasScriptExtension(name) || isCxx(name); }

bool isNodeScript(const std::filesystem::path& path) {
  if (path.has_extension()) return false;
  const std::string bytes = source::readFile(path).bytes;
  return bytes.starts_with("#!") && bytes.find("node") < bytes.find('\n');
}

}  // namespace

bool isCxx(std::string_view name) { return cxx_driver::isSource(name) || cxx_driver::isHeader(name); }

Inventory::Inventory(const Scope& scope, const config::Config& config)
    : scope_(scope),
      search_{
          .root = scope.root(), .isSource = isSource, .isManifest = modules::isManifest, .excludes = config.excludes} {
  layout_->root = scope.root();
  add(search_);
  if (config.forceExclude) return;
  for (const std::string& folder : scope.folders()) addNamedFolder(folder);
  for (const std::string& name : scope.files()) addNamedFile(name);
}

void Inventory::add(const source::Search& search) {
  source::Search::Result found = search.run();
  for (std::string& name : found.files) files_.insert(std::move(name));
  components_.insert(found.components.begin(), found.components.end());
  layout_->manifests.insert(found.manifests.begin(), found.manifests.end());
  layout_->links.insert(found.links.begin(), found.links.end());
  unversioned_.insert(found.unversioned.begin(), found.unversioned.end());
  problems_.insert(problems_.end(), found.problems.begin(), found.problems.end());
}

// Naming a folder that the search passed over, such as dist/, asks for it.
void Inventory::addNamedFolder(const std::string& folder) {
  const auto first = files_.lower_bound(folder + '/');
  if (folder.empty() || (first != files_.end() && source::isWithin(*first, folder))) return;
  source::Search search = search_;
  search.folder = folder;
  search.obeysGit = false;
  std::erase_if(search.excludes, [&](const source::Glob& glob) { return glob.matches(folder); });
  add(search);
  addManifestsAbove(folder);
}

void Inventory::addNamedFile(const std::string& name) {
  if (isSource(name) || isNodeScript(scope_.root() / name)) {
    if (files_.insert(name).second) addManifestsAbove(name);
    named_.insert(name);
  } else {
    problems_.push_back({name, 1, "not analysed: its name is not that of a JavaScript, TypeScript, C or C++ file"});
  }
}

// For what lies in a folder that the search did not enter.
void Inventory::addManifestsAbove(std::string_view name) {
  for (std::string_view folder = folderOf(name); !folder.empty(); folder = folderOf(folder)) {
    std::error_code ignored;
    for (const auto& child : std::filesystem::directory_iterator(scope_.root() / folder, ignored)) {
      const std::string manifest = std::string(folder) + '/' + child.path().filename().string();
      if (modules::isManifest(manifest) && layout_->manifests.insert(manifest).second) unversioned_.insert(manifest);
    }
  }
}

Tree Inventory::withOverlays(const Overlays& overlays) const {
  Tree tree{
      .layout = layout_, .files = files_, .named = named_, .namedFolders = scope_.folders(), .overlays = overlays};
  for (const auto& [name, text] : overlays) {
    std::error_code ignored;
    if (admits(name) && !std::filesystem::exists(scope_.root() / name, ignored)) tree.files.insert(name);
  }
  for (const bool cxx : {false, true}) {
    const auto isOfLanguage = [&](const std::string& name) { return isCxx(name) == cxx; };
    const auto isAskedFor = [&](const std::string& name) { return isOfLanguage(name) && scope_.contains(name); };
    const bool leftOut = scope_.languages() == (cxx ? Languages::Scripts : Languages::Cxx);
    if (leftOut || std::ranges::none_of(tree.files, isAskedFor)) std::erase_if(tree.files, isOfLanguage);
  }
  return tree;
}

}  // namespace stallcheck::workspace
