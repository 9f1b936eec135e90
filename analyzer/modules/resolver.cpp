#include "modules/resolver.h"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <utility>

#include "modules/file_index.h"
#include "modules/manifests.h"
#include "modules/paths.h"

namespace stallcheck::modules {
namespace {

using ir::kNone;

// The names that work without `node:`. They win over `baseUrl` and over a package of the same name.
constexpr std::string_view kBuiltIns =
    " assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel"
    " dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path"
    " path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream"
    " stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url"
    " util util/types v8 vm wasi worker_threads zlib ";

constexpr auto kOutputFolders = std::to_array<std::string_view>({"dist", "build", "lib", "out", "esm", "cjs"});

bool isBuiltIn(std::string_view specifier) {
  return specifier.starts_with("node:") ||
         kBuiltIns.find(std::string(" ").append(specifier).append(" ")) != std::string_view::npos;
}

// `@scope/name` or `name`.
std::string_view packageNameOf(std::string_view specifier) {
  return specifier.substr(0, specifier.find('/', specifier.starts_with('@') ? specifier.find('/') + 1 : 0));
}

size_t commonLength(std::string_view left, std::string_view right) {
  return static_cast<size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
}

}  // namespace

class Resolver::Search {
 public:
  Search(std::string root, std::span<const std::string> paths)
      : root_(std::move(root)), files_(root_, paths), manifests_(root_), folderOfFile_(paths.size()) {}

  uint32_t resolve(uint32_t from, std::string_view specifier) {
    if (folderOfFile_[from] == nullptr) folderOfFile_[from] = &folderAt(parentOf(files_.path(from)));
    Folder& folder = *folderOfFile_[from];
    preferTypeScript_ = files_.isTypeScript(from);
    const auto [answer, isNew] = folder.answers.at(preferTypeScript_ ? 1 : 0).try_emplace(std::string(specifier));
    if (isNew) answer->second = search(folder, specifier);
    return answer->second;
  }

  void describe(ir::Unit& unit) {
    const Package* package = folderAt(parentOf(join(root_, unit.path))).package;
    unit.dependencies = package == nullptr ? noDependencies_ : package->dependencies;
    const bool isBelowRoot = package != nullptr && package->folder != root_ && isWithin(package->folder, root_);
    unit.packageFolder = isBelowRoot ? package->folder.substr(root_.size() + 1) : "";
  }

  [[nodiscard]] const std::vector<Problem>& problems() const { return manifests_.problems(); }

 private:
  struct Folder {
    std::string_view path;
    Folder* parent = nullptr;
    const Package* package = nullptr;                                  // the nearest
    std::optional<const CompilerOptions*> options;                     // the nearest, once looked for
    std::array<std::unordered_map<std::string, uint32_t>, 2> answers;  // for JavaScript and for TypeScript files
  };

  // Above the root, only the package that holds the root is searched.
  Folder& folderAt(std::string_view path) {
    const auto [entry, isNew] = folders_.try_emplace(std::string(path));
    Folder& folder = entry->second;
    if (!isNew) return folder;
    folder.path = entry->first;
    folder.package = manifests_.packageIn(path);
    if (!path.empty() && (folder.package == nullptr || !isWithin(root_, path)))
      folder.parent = &folderAt(parentOf(path));
    if (folder.package == nullptr && folder.parent != nullptr) folder.package = folder.parent->package;
    return folder;
  }

  const CompilerOptions* optionsOf(Folder& folder) {
    if (!folder.options) {
      const CompilerOptions* options = manifests_.optionsAt(join(folder.path, "tsconfig.json"));
      if (options == nullptr) options = manifests_.optionsAt(join(folder.path, "jsconfig.json"));
      folder.options = options == nullptr && folder.parent != nullptr ? optionsOf(*folder.parent) : options;
    }
    return *folder.options;
  }

  uint32_t search(Folder& folder, std::string_view specifier) {
    if (isRelative(specifier)) {
      const std::string path = join(folder.path, specifier);
      const std::string_view last = specifier.substr(specifier.rfind('/') + 1);
      const bool onlyFolder = last.empty() || last == "." || last == "..";
      uint32_t file = onlyFolder ? kNone : files_.find(path, preferTypeScript_);
      if (file == kNone) file = inFolder(path);
      if (file == kNone && folder.package != nullptr) file = sourceOf(*folder.package, path);
      return file == kNone ? files_.find(path + ".d.ts", true) : file;
    }
    if (specifier.empty() || isBuiltIn(specifier)) return kNone;
    uint32_t file = throughOptions(folder, specifier);
    if (file == kNone)
      file = specifier.starts_with('#') ? throughImports(folder, specifier) : inWorkspace(folder, specifier);
    return file;
  }

  [[nodiscard]] uint32_t fileOrIndex(const std::string& path) const {
    const uint32_t file = files_.find(path, preferTypeScript_);
    return file == kNone ? files_.find(path + "/index", preferTypeScript_) : file;
  }

  uint32_t fileOrFolder(const std::string& path) {
    const uint32_t file = files_.find(path, preferTypeScript_);
    return file == kNone ? inFolder(path) : file;
  }

  // A folder's `main`, or its index.
  uint32_t inFolder(const std::string& path) {
    listPackages();
    const auto found = folders_.find(path);
    if (found == folders_.end()) return kNone;
    if (const Package* package = found->second.package; package != nullptr && package->folder == path) {
      for (const std::string& main : package->mains) {
        if (const uint32_t file = target(*package, main); file != kNone) return file;
      }
    }
    return files_.find(path + "/index", preferTypeScript_);
  }

  uint32_t target(const Package& package, std::string_view relative) {
    const std::string path = join(package.folder, relative);
    const uint32_t file = fileOrIndex(path);
    return file == kNone ? sourceOf(package, path) : file;
  }

  // The source of a file in a package's output, which is not built or not among the files.
  uint32_t sourceOf(const Package& package, std::string_view path) {
    if (!isWithin(path, package.folder)) return kNone;
    std::vector<std::string> sources{package.folder + "/src", package.folder};
    std::vector<std::string_view> rests;
    for (const char* name : {"tsconfig.build.json", "tsconfig.json"}) {
      const CompilerOptions* options = manifests_.optionsAt(join(package.folder, name));
      if (options == nullptr || !options->outDir) continue;
      const std::string output = options->locate("", *options->outDir);
      if (!isWithin(path, output)) continue;
      rests.push_back(path.substr(output.size()));
      if (options->rootDir) sources.insert(sources.begin(), options->locate("", *options->rootDir));
    }
    for (std::string_view rest = path.substr(package.folder.size()); !rest.empty();) {
      const std::string_view first = rest.substr(1, rest.find('/', 1) - 1);
      if (std::ranges::find(kOutputFolders, first) == kOutputFolders.end()) break;
      rest.remove_prefix(first.size() + 1);
      rests.push_back(rest);
    }
    for (std::string_view rest : rests) {
      // A bundler picks the extension by the format, whatever the source has.
      const std::string_view stem =
          rest.ends_with(".mjs") || rest.ends_with(".cjs") ? rest.substr(0, rest.size() - 4) : rest;
      for (const std::string& source : sources) {
        uint32_t file = fileOrIndex(std::string(source).append(rest));
        if (file == kNone && stem != rest) file = fileOrIndex(std::string(source).append(stem));
        if (file != kNone) return file;
      }
    }
    return kNone;
  }

  uint32_t throughOptions(Folder& folder, std::string_view specifier) {
    const CompilerOptions* options = optionsOf(folder);
    if (options == nullptr) return kNone;
    const std::string base = options->baseUrl ? options->locate("", *options->baseUrl) : options->pathsFolder;
    if (options->paths) {
      for (const std::string& candidate : targetsFor(*options->paths, specifier)) {
        if (const uint32_t file = fileOrFolder(options->locate(base, candidate)); file != kNone) return file;
      }
    }
    return options->baseUrl ? fileOrFolder(join(base, specifier)) : kNone;
  }

  uint32_t throughImports(const Folder& folder, std::string_view specifier) {
    if (folder.package == nullptr) return kNone;
    for (const std::string& candidate : targetsFor(folder.package->imports, specifier)) {
      if (isBuiltIn(candidate)) return kNone;
      const uint32_t file = isRelative(candidate) ? target(*folder.package, candidate) : inWorkspace(folder, candidate);
      if (file != kNone) return file;
    }
    return kNone;
  }

  uint32_t inWorkspace(const Folder& folder, std::string_view specifier) {
    const std::string_view name = packageNameOf(specifier);
    const Package* package = packageNamed(name, folder);
    if (package == nullptr) return kNone;
    const std::string subpath = std::string(".").append(specifier.substr(name.size()));
    if (package->exports) {
      for (const std::string& candidate : targetsFor(*package->exports, subpath)) {
        if (const uint32_t file = target(*package, candidate); file != kNone) return file;
      }
      return kNone;
    }
    const std::string path = join(package->folder, subpath);
    uint32_t file = subpath == "." ? inFolder(path) : fileOrFolder(path);
    if (file == kNone) file = sourceOf(*package, path);
    return file == kNone ? fileOrIndex(join(package->folder + "/src", subpath)) : file;
  }

  // Of several with one name, the closest to the importer.
  const Package* packageNamed(std::string_view name, const Folder& importer) {
    listPackages();
    const auto found = packagesByName_.find(name);
    if (found == packagesByName_.end()) return nullptr;
    return *std::ranges::max_element(
        found->second, {}, [&](const Package* package) { return commonLength(package->folder, importer.path); });
  }

  // Visits every folder that holds a file of the program, once.
  void listPackages() {
    if (std::exchange(listed_, true)) return;
    std::string_view previous = "-";
    for (const std::string& path : files_.paths()) {
      if (std::exchange(previous, parentOf(path)) != parentOf(path)) folderAt(previous);
    }
    for (const auto& [path, folder] : folders_) {
      const Package* package = folder.package;
      // An example that is named after the library it shows does not stand for that library.
      if (package != nullptr && package->folder == path &&
          !std::ranges::binary_search(*package->dependencies, package->name)) {
        packagesByName_[package->name].push_back(package);
      }
    }
    for (auto& [name, packages] : packagesByName_) std::ranges::sort(packages, {}, &Package::folder);
  }

  std::string root_;
  FileIndex files_;
  Manifests manifests_;
  std::unordered_map<std::string, Folder> folders_;
  std::vector<Folder*> folderOfFile_;
  std::unordered_map<std::string_view, std::vector<const Package*>> packagesByName_;
  std::shared_ptr<const std::vector<std::string>> noDependencies_ = std::make_shared<const std::vector<std::string>>();
  bool listed_ = false;
  bool preferTypeScript_ = false;  // for the import being resolved
};

Resolver::Resolver(const std::filesystem::path& root, std::span<const std::string> sortedPaths)
    : search_(std::make_unique<Search>(join("", std::filesystem::absolute(root / ".").generic_string()), sortedPaths)) {
}

Resolver::~Resolver() = default;

uint32_t Resolver::resolve(uint32_t from, std::string_view specifier) { return search_->resolve(from, specifier); }

void Resolver::describe(ir::Unit& unit) { search_->describe(unit); }

const std::vector<Problem>& Resolver::problems() const { return search_->problems(); }

}  // namespace stallcheck::modules
