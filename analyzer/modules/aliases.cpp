#include "modules/aliases.h"

#include <algorithm>

#include "modules/config_script.h"
#include "source/text.h"

namespace stallcheck::modules {
namespace {

// The paths of aliases.toml with each `{setting}` filled in, less those whose setting is not given.
std::vector<std::string> expanded(const std::vector<std::string>& paths, const Json& config) {
  std::vector<std::string> results;
  for (const std::string& path : paths) {
    const size_t end = path.find('}');
    if (!path.starts_with('{')) {
      results.push_back(path);
    } else if (const Json& value = config.at(std::string_view(path).substr(1, end - 1)); !value.text.empty()) {
      results.push_back(value.text + path.substr(end + 1));
    }
  }
  return results;
}

std::vector<std::string> located(std::string_view folder, std::vector<std::string> paths) {
  for (std::string& path : paths) path = join(folder, path);
  return paths;
}

}  // namespace

Aliases::Aliases(Manifests& manifests, const Packages& packages, const FileIndex& files) {
  // By folder, so that an application comes before its layers. The value is the path of the configuration, if any.
  std::map<std::pair<std::string, const Framework*>, std::string> applications;
  for (const std::string& path : manifests.listed()) {
    const std::string_view name = lastPartOf(path);
    if (name.starts_with("deno.json") || name == "import_map.json") addDeno(manifests, path);
    const Package* package = name == "package.json" ? packages.at(parentOf(path)) : nullptr;
    for (const Framework& framework : package == nullptr ? std::span<const Framework>() : frameworks().all) {
      if (std::ranges::any_of(framework.dependencies, [&](auto& each) { return package->declared.contains(each); }))
        applications[{package->folder, &framework}] = framework.config == name ? path : "";
    }
  }
  for (const std::string& path : files.paths()) {
    const std::string_view name = lastPartOf(path);
    if (name == "package.js") addMeteorPackage(manifests, packages, path);
    for (const Framework& framework : frameworks().all) {
      if (name.substr(0, name.rfind('.')) == framework.config)
        applications[{std::string(parentOf(path)), &framework}] = path;
    }
  }
  for (const auto& [application, path] : applications) {
    const auto& [folder, framework] = application;
    if (path.empty() || path.ends_with(".json")) {
      addFramework(*framework, folder, path.empty() ? Json{} : *manifests.load(path));
    } else {
      addFramework(*framework, folder, ConfigScript(path, manifests.read(path).value_or("")).exported());
    }
  }
}

void Aliases::addDeno(Manifests& manifests, const std::string& path) {
  const std::string_view folder = parentOf(path);
  const Json* config = manifests.load(path);
  if (config == nullptr) return;
  denoFolders_.emplace_back(folder);
  const std::string& named = (*config)["importMap"].text;
  const std::string mapPath = named.empty() ? path : join(folder, named);
  const Json* map = manifests.load(mapPath);
  if (map == nullptr) return;
  if (mapPath != path) manifests.relyOn(mapPath);
  const std::string_view base = parentOf(mapPath);
  for (const Json& scope : (*map)["scopes"].children) addImportMap(join(base, scope.key), base, scope);
  addImportMap(folder, base, (*map)["imports"]);
}

void Aliases::addImportMap(std::string_view scope, std::string_view base, const Json& imports) {
  std::vector<Mapping>& table = tables_[std::string(scope)];
  for (const Json& entry : imports.children) {
    if (entry.text.empty()) continue;
    const bool isPath = isRelative(entry.text) || entry.text.starts_with('/');
    const std::string target = isPath ? join(base, entry.text) : std::string(source::trimmed(entry.text, "/"));
    if (entry.key.ends_with('/')) {
      table.push_back({entry.key + "*", {target + "/*"}});
      continue;
    }
    table.push_back({entry.key, {target}});
    // In deno.json, a package's entry also stands for its subpaths.
    if (target.starts_with("npm:") || target.starts_with("jsr:")) table.push_back({entry.key + "/*", {target + "/*"}});
  }
}

void Aliases::addMeteorPackage(Manifests& manifests, const Packages& packages, const std::string& path) {
  const std::string text = manifests.read(path).value_or("");
  if (text.find("Package.describe") == std::string::npos) return;
  const ConfigScript script(path, text);
  const std::string_view folder = parentOf(path);
  std::string name(lastPartOf(folder));
  for (const Json& call : script.callsOf("describe")) {
    if (!call.children.empty() && call.children[0]["name"]) name = call.children[0]["name"].text;
  }
  const Package* application = packages.nearest(parentOf(folder));
  std::vector<Mapping>& table = tables_[application == nullptr ? manifests.root() : application->folder];
  table.push_back({"meteor/" + name + "/*", {join(folder, "*")}});
  for (const Json& call : script.callsOf("mainModule")) {
    const std::vector<std::string> where =
        call.children.size() > 1 ? call.children[1].texts() : std::vector<std::string>();
    if (!call.children.empty() && (where.empty() || std::ranges::count(where, "server") > 0))
      table.push_back({"meteor/" + name, {join(folder, call.children[0].text)}});
  }
}

void Aliases::addFramework(const Framework& framework, const std::string& folder, const Json& config) {
  for (const std::string& setting : framework.aliasSettings) {
    for (const Json& alias : config.at(setting).children) addPrefix(folder, alias.key, located(folder, alias.texts()));
  }
  for (const Mapping& alias : framework.aliases)
    addPrefix(folder, alias.key, located(folder, expanded(alias.targets, config)));
  if (const std::optional<Rendering>& rendering = framework.rendering)
    sites_[folder] = {&framework, config.at(rendering->setting).text == rendering->onDemand};
  if (framework.autoImported.empty()) return;
  AutoImports& added = autoImports_.emplace_back();
  for (const std::string& glob : expanded(framework.autoImporters, config)) added.importers.emplace_back(folder, glob);
  for (const std::string& glob : expanded(framework.autoImported, config)) added.imported.emplace_back(folder, glob);
}

// An alias as bundlers read it: `key` stands for a file or a folder, and `key/rest` for what is in that folder.
void Aliases::addPrefix(const std::string& scope, std::string key, std::vector<std::string> targets) {
  std::vector<Mapping>& table = tables_[scope];
  if (!key.ends_with('*') && !key.ends_with('/')) table.push_back({key, targets});
  const auto widen = [](std::string& text) { text += text.ends_with('*') ? "" : text.ends_with('/') ? "*" : "/*"; };
  widen(key);
  std::ranges::for_each(targets, widen);
  table.push_back({std::move(key), std::move(targets)});
}

std::vector<const std::vector<Mapping>*> Aliases::tablesFor(std::string_view folder) const {
  std::vector<const std::vector<Mapping>*> tables;
  for (; !tables_.empty(); folder = parentOf(folder)) {
    if (const auto found = tables_.find(folder); found != tables_.end()) tables.push_back(&found->second);
    if (folder.empty()) break;
  }
  return tables;
}

const Site* Aliases::siteOf(std::string_view folder) const {
  for (; !sites_.empty(); folder = parentOf(folder)) {
    if (const auto found = sites_.find(folder); found != sites_.end()) return &found->second;
    if (folder.empty()) break;
  }
  return nullptr;
}

bool Aliases::isDeno(std::string_view folder) const {
  return std::ranges::any_of(denoFolders_, [&](const std::string& deno) { return isWithin(folder, deno); });
}

}  // namespace stallcheck::modules
