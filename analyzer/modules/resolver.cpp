#include "modules/resolver.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "modules/aliases.h"
#include "modules/outputs.h"
#include "source/search.h"

namespace stallcheck::modules {
namespace {

using ir::kNone;

constexpr auto kOtherFormats = std::to_array<std::string_view>({".json", ".node", ".wasm", ".css"});

bool isOtherFormat(std::string_view path) {
  return std::ranges::any_of(kOtherFormats, [&](std::string_view ending) { return path.ends_with(ending); });
}

// `./a.js?v=2` is `./a.js`. A bundler's `?raw` or `?worker` does not load the file as a module.
std::string_view withoutQuery(std::string_view specifier) {
  const size_t query = specifier.find('?');
  return specifier.find('=', query) == std::string_view::npos ? specifier : specifier.substr(0, query);
}

// The value of `export const NAME = true` or `false`.
std::optional<bool> exportedFlag(const ir::Module& module, std::string_view name) {
  const std::vector<ir::Node>& nodes = module.nodes;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].kind != ir::Kind::Assign || nodes[node + 1].kind != ir::Kind::Variable) continue;
    const ir::Variable& variable = module.variables[nodes[node + 1].value];
    const ir::Node& value = nodes[nodes[node + 1].after];
    if (variable.function == 0 && variable.name != kNone && module.text(variable.name) == name &&
        value.kind == ir::Kind::Boolean)
      return value.value != 0;
  }
  return std::nullopt;
}

// What the files of one folder share.
struct Folder {
  std::string_view path;
  const Package* package = nullptr;
  std::vector<const std::vector<Mapping>*> aliases;
  bool isDeno = false;
};

struct Importer {
  const Folder* folder = nullptr;
  std::vector<const TsConfig*> configs;
  Prefer language = Prefer::JavaScript;
  ImportKind usual = ImportKind::Import;
  ImportKind ofStatement = ImportKind::Import;
  ImportKind ofCall = ImportKind::Import;  // `import()`

  [[nodiscard]] ImportKind kindOf(uint16_t flags) const {
    return (flags & ir::kRequire) != 0 ? ImportKind::Require : (flags & ir::kDynamic) != 0 ? ofCall : ofStatement;
  }
};

// JavaScript runs as it is written, while TypeScript's imports may be compiled to `require()`.
void decideKinds(Importer& importer, std::string_view path) {
  const Package* package = importer.folder->package;
  const bool inModulePackage =
      importer.folder->isDeno || (package != nullptr && package->manifest["type"].text == "module");
  const bool saysCommonJs = path.ends_with(".cjs") || path.ends_with(".cts");
  const bool saysModule = path.ends_with(".mjs") || path.ends_with(".mts") || path.ends_with(".astro");
  importer.usual = saysModule || (inModulePackage && !saysCommonJs) ? ImportKind::Import : ImportKind::Require;
  if (importer.language == Prefer::JavaScript) return;
  const std::optional<ImportKind> emitted = importer.configs.empty() ? std::nullopt : importer.configs[0]->emitted;
  if (emitted && !saysCommonJs && !saysModule) importer.usual = *emitted;
  importer.ofStatement = importer.usual;
  if (emitted && importer.configs[0]->compilesImportCalls) importer.ofCall = importer.usual;
}

}  // namespace

struct Resolver::Project {
  Project(Layout given, std::span<const std::string> names)
      : layout(std::move(given)), files(root, names, layout.links) {
    importers.reserve(names.size());
    std::set<const TsConfig*> used;
    for (const std::string& path : files.paths()) {
      Importer& importer = importers.emplace_back(Importer{.folder = &folderAt(parentOf(path))});
      importer.language = files.languageOf(static_cast<uint32_t>(importers.size() - 1));
      if (!source::hasScriptExtension(path) && lastPartOf(path).find('.') != std::string_view::npos) continue;
      importer.configs = configs.governing(path);
      used.insert(importer.configs.begin(), importer.configs.end());
      decideKinds(importer, path);
    }
    for (const TsConfig* config : used) {
      for (const std::string& part : config->parts) manifests.relyOn(part);
    }
    for (const std::string& path : manifests.listed()) {
      // The paths of one folder lie together.
      const auto first = std::ranges::lower_bound(files.paths(), std::string(parentOf(path)) + '/');
      const bool holdsFiles = first != files.paths().end() && isWithin(*first, parentOf(path));
      if (holdsFiles && !configs.all().contains(path)) manifests.relyOn(path);
    }
    problems = manifests.problems();
  }

  const Folder& folderAt(std::string_view path) {
    const auto [entry, isNew] = folders.try_emplace(path);
    if (isNew) entry->second = {path, packages.nearest(path), aliases.tablesFor(path), aliases.isDeno(path)};
    return entry->second;
  }

  Layout layout;
  Manifests manifests{layout};
  const std::string& root = manifests.root();
  FileIndex files;
  Packages packages{manifests};
  TsConfigs configs{manifests, packages};
  Outputs outputs{files, packages, configs};
  Aliases aliases{manifests, packages, files};
  std::unordered_map<std::string_view, Folder> folders;
  std::vector<Importer> importers;  // by file
  std::vector<Problem> problems;
  // A workspace's package is imported from thousands of files, and its source takes many tries to find.
  using Way = std::tuple<const Package*, std::string, const TsConfig*, Prefer, ImportKind, bool>;
  SharedMemo<Way, uint32_t> inPackages;
  std::shared_ptr<const std::vector<std::string>> noDependencies = std::make_shared<const std::vector<std::string>>();
};

// The search for one import.
class Resolver::Search {
 public:
  Search(const Project& project, const Importer& importer, ImportKind kind)
      : project_(project),
        files_(project.files),
        importer_(importer),
        folder_(*importer.folder),
        prefer_(importer.language),
        conditions_{.kind = kind, .isDeno = folder_.isDeno} {
    if (!importer.configs.empty()) conditions_.custom = importer.configs[0]->customConditions;
  }

  [[nodiscard]] Resolution run(std::string_view specifier) const {
    if (isRelative(specifier)) return {relative(withoutQuery(specifier))};
    if (specifier.empty() || specifier.find(ir::kAliasMark) != std::string_view::npos) return {};
    for (const std::vector<Mapping>* table : folder_.aliases) {
      for (const std::string& target : targetsFor(*table, specifier)) {
        if (!target.starts_with('/')) return fromRegistry(target).value_or(Resolution{.library = target});
        if (const uint32_t file = atPath(join("", target)); file != kNone) return {file};
      }
    }
    if (isBuiltIn(specifier)) return {};
    if (std::optional<Resolution> found = fromRegistry(specifier)) return std::move(*found);
    for (const TsConfig* config : importer_.configs) {
      if (const uint32_t file = throughConfig(*config, specifier); file != kNone) return {file};
    }
    if (specifier.starts_with('/')) return {absolute(specifier)};
    return specifier.starts_with('#') ? throughImports(specifier) : inPackage(specifier);
  }

 private:
  [[nodiscard]] uint32_t relative(std::string_view specifier) const {
    const std::string path = join(folder_.path, specifier);
    const std::string_view last = lastPartOf(specifier);
    const bool isFolder = last.empty() || last == "." || last == "..";
    uint32_t file = isFolder ? inFolder(path) : fileOrFolder(path);
    for (const TsConfig* config : importer_.configs) {
      if (file == kNone) file = inRootDirs(config->rootDirs, path);
    }
    if (file == kNone) file = sourceOf(path);
    return file == kNone ? files_.find(path + ".d.ts", Prefer::TypeScript) : file;
  }

  // The folders of `rootDirs` are merged into one by the build.
  [[nodiscard]] uint32_t inRootDirs(const std::vector<std::string>& folders, std::string_view path) const {
    const std::string* own = nullptr;
    for (const std::string& folder : folders) {
      if (isWithin(parentOf(path), folder) && (own == nullptr || folder.size() > own->size())) own = &folder;
    }
    for (const std::string& folder : own == nullptr ? std::span<const std::string>() : folders) {
      if (const uint32_t file = fileOrFolder(join(folder, below(path, *own))); file != kNone) return file;
    }
    return kNone;
  }

  // For Meteor and Vite, `/` is the application's folder.
  [[nodiscard]] uint32_t absolute(std::string_view specifier) const {
    const uint32_t file = fileOrFolder(join("", specifier));
    if (file != kNone) return file;
    return fileOrFolder(
        join(folder_.package == nullptr ? project_.root : folder_.package->folder, specifier.substr(1)));
  }

  [[nodiscard]] uint32_t throughConfig(const TsConfig& config, std::string_view specifier) const {
    const std::vector<std::string> targets = targetsFor(config.paths, specifier);
    for (const std::string& target : targets) {
      if (const uint32_t file = atPath(join("", target)); file != kNone) return file;
    }
    if (!targets.empty() || !config.baseUrl) return kNone;
    // Node runs JavaScript as it is, and so finds the dependency.
    const bool isLibrary = prefer_ == Prefer::JavaScript && folder_.package != nullptr &&
                           folder_.package->declared.contains(packageNameOf(specifier));
    return isLibrary ? kNone : fileOrFolder(join(*config.baseUrl, specifier));
  }

  [[nodiscard]] Resolution throughImports(std::string_view specifier) const {
    if (folder_.package == nullptr) return {};
    const PackageTargets targets = targetsFor(folder_.package->manifest["imports"], specifier, conditions_);
    if (targets.chosen.empty() || isRelative(targets.chosen[0])) return {firstOf(*folder_.package, targets)};
    const std::string& other = targets.chosen[0];
    Resolution found = isBuiltIn(other) ? Resolution{} : inPackage(other);
    if (found.file == kNone && found.library.empty()) found.library = other;
    return found;
  }

  // Deno's `npm:`, `jsr:` and URLs.
  [[nodiscard]] std::optional<Resolution> fromRegistry(std::string_view specifier) const {
    const std::optional<RegistrySpecifier> wanted = registrySpecifierOf(specifier);
    if (!wanted) return std::nullopt;
    if (const Package* member = project_.packages.member(wanted->name, wanted->range, folder_.path))
      return Resolution{inPackage(*member, "." + wanted->subpath)};
    return Resolution{.library = libraryNamed(wanted->name) + wanted->subpath};
  }

  static std::string libraryNamed(const std::string& name) {
    const auto renamed = frameworks().modelNames.find(name);
    return renamed == frameworks().modelNames.end() ? name : renamed->second;
  }

  [[nodiscard]] Resolution inPackage(std::string_view specifier) const {
    const std::string_view name = packageNameOf(specifier);
    const std::string rest(specifier.substr(name.size()));
    const Installed installed = project_.packages.find(name, folder_.path);
    if (!installed.folder)
      return {.library = libraryNamed(installed.library.empty() ? std::string(name) : installed.library) + rest};
    const Package* package =
        installed.package ? installed.package : project_.packages.at(files_.real(*installed.folder));
    if (package != nullptr) return {inPackage(*package, "." + rest)};
    return {rest.empty() ? inFolder(*installed.folder) : atPath(join(*installed.folder, "." + rest))};
  }

  [[nodiscard]] uint32_t inPackage(const Package& package, const std::string& subpath) const {
    const TsConfig* config = importer_.configs.empty() ? nullptr : importer_.configs[0];
    const Project::Way way{&package, subpath, config, prefer_, conditions_.kind, conditions_.isDeno};
    return project_.inPackages.get(way, [&] { return searchPackage(package, subpath); });
  }

  [[nodiscard]] uint32_t searchPackage(const Package& package, const std::string& subpath) const {
    uint32_t file = kNone;
    if (const Json& exports = package.manifest["exports"]) {
      const PackageTargets targets = targetsFor(exports, subpath, conditions_);
      if (targets.chosen.empty() ? targets.others.empty() && targets.sources.empty() : isOtherFormat(targets.chosen[0]))
        return kNone;
      file = firstOf(package, targets);
    } else {
      file = subpath == "." ? inFolder(package.folder) : atPath(join(package.folder, subpath));
    }
    // A bundle may have any name, but its source is mostly named after the subpath.
    return file != kNone ? file : files_.findOrIndex(join(package.folder + "/src", subpath), prefer_);
  }

  // What the runtime loads, or else the nearest thing to its source.
  [[nodiscard]] uint32_t firstOf(const Package& package, const PackageTargets& targets) const {
    if (!targets.chosen.empty() && isOtherFormat(targets.chosen[0])) return kNone;
    uint32_t file =
        targets.chosen.empty() ? kNone : files_.findOrIndex(join(package.folder, targets.chosen[0]), prefer_);
    for (const std::vector<std::string>* list : {&targets.sources, &targets.chosen, &targets.others}) {
      for (const std::string& target : *list) {
        if (file == kNone) file = files_.findOrIndex(join(package.folder, target), prefer_);
        if (file == kNone) file = sourceOf(join(package.folder, target));
      }
    }
    return file;
  }

  [[nodiscard]] uint32_t atPath(const std::string& path) const {
    const uint32_t file = fileOrFolder(path);
    return file == kNone ? sourceOf(path) : file;
  }

  [[nodiscard]] uint32_t sourceOf(std::string_view path) const {
    return isOtherFormat(path) ? kNone : project_.outputs.sourceOf(files_.real(path), prefer_);
  }

  [[nodiscard]] uint32_t fileOrFolder(const std::string& path) const {
    const uint32_t file = files_.find(path, prefer_);
    if (file == kNone) return inFolder(path);
    if (prefer_ == Prefer::TypeScript || files_.languageOf(file) == Prefer::JavaScript) return file;
    // Node knows no TypeScript, so for `./a` it takes a/index.js over a.ts.
    const uint32_t index = inFolder(path);
    return index != kNone && files_.languageOf(index) == Prefer::JavaScript ? index : file;
  }

  // A folder's `main`, or its index.
  [[nodiscard]] uint32_t inFolder(const std::string& path) const {
    const Package* package = project_.packages.at(files_.real(path));
    if (package == nullptr) return files_.find(path + "/index", prefer_);
    const Json& manifest = package->manifest;
    uint32_t file = firstOf(*package, {.chosen = manifest["main"].texts(), .sources = manifest["source"].texts()});
    if (file == kNone) file = files_.find(path + "/index", prefer_);
    for (const char* field : {"module", "types"}) {
      if (file == kNone) file = firstOf(*package, {.others = manifest[field].texts()});
    }
    return file;
  }

  const Project& project_;
  const FileIndex& files_;
  const Importer& importer_;
  const Folder& folder_;
  Prefer prefer_;
  Conditions conditions_;
};

Resolver::Resolver(const Layout& layout, std::span<const std::string> sortedPaths)
    : project_(std::make_unique<Project>(layout, sortedPaths)) {}

Resolver::~Resolver() = default;

Resolution Resolver::resolve(uint32_t from, std::string_view specifier, uint16_t flags) const {
  const Importer& importer = project_->importers[from];
  Resolution found = Search(*project_, importer, importer.kindOf(flags)).run(specifier);
  if (found.library == specifier) found.library.clear();
  return found;
}

uint32_t Resolver::resolve(uint32_t from, std::string_view specifier) const {
  const Importer& importer = project_->importers[from];
  return Search(*project_, importer, importer.usual).run(specifier).file;
}

bool Resolver::isUsual(uint32_t from, uint16_t flags) const {
  return project_->importers[from].kindOf(flags) == project_->importers[from].usual;
}

void Resolver::describe(uint32_t file, ir::Unit& unit) const {
  const Package* package = project_->importers[file].folder->package;
  unit.dependencies = package == nullptr ? project_->noDependencies : package->dependencies;
  if (const Site* site = project_->aliases.siteOf(project_->importers[file].folder->path)) {
    const Framework& framework = *site->framework;
    const bool isBuilt = exportedFlag(*unit.module, framework.rendering->exported).value_or(!site->isOnDemand);
    std::vector<std::string> names = *unit.dependencies;
    const std::string mark = framework.name + (isBuilt ? ":prerendered" : ":on-demand");
    names.insert(std::ranges::lower_bound(names, mark), mark);
    unit.dependencies = std::make_shared<const std::vector<std::string>>(std::move(names));
  }
  const bool isInRoot = package != nullptr && isWithin(package->folder, project_->root);
  unit.packageFolder = isInRoot ? below(package->folder, project_->root) : "";
}

std::vector<AutoImported> Resolver::autoImported() const {
  const std::vector<std::string>& paths = project_->files.paths();
  std::vector<AutoImported> all;
  for (const auto& [importers, imported] : project_->aliases.autoImports()) {
    AutoImported& sets = all.emplace_back();
    for (uint32_t file = 0; file < paths.size(); ++file) {
      if (std::ranges::any_of(importers, [&](const Pattern& each) { return each.matchesOrHolds(paths[file]); }))
        sets.importers.push_back(file);
      if (std::ranges::any_of(imported, [&](const Pattern& each) { return each.matches(paths[file]); }))
        sets.files.push_back(file);
    }
  }
  return all;
}

const std::vector<Problem>& Resolver::problems() const { return project_->problems; }

}  // namespace stallcheck::modules
