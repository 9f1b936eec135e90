#include "modules/tsconfig.h"

#include <algorithm>
#include <cctype>

namespace stallcheck::modules {
namespace {

constexpr std::string_view kConfigDir = "${configDir}";
constexpr size_t kMaxNesting = 100;  // of configurations that extend each other

struct Setting {
  const Json* value;
  std::string folder;  // of the file that wrote it
};

struct Settings {
  std::map<std::string, Setting, std::less<>> byName;  // the compiler's options, and the lists of files
  std::set<std::string> parts;
};

// Follows `extends`.
class Inheritance {
 public:
  Inheritance(Manifests& manifests, const Packages& packages) : manifests_(manifests), packages_(packages) {}

  const Settings* settingsOf(const std::string& path) {
    if (std::ranges::count(reading_, path) > 0) {
      manifests_.addFault(reading_.back(), 1, "`extends` leads back to this file");
      return &known_.at(path);
    }
    if (const auto found = known_.find(path); found != known_.end()) return &found->second;
    const Json* json = reading_.size() < kMaxNesting ? manifests_.load(path) : nullptr;
    if (json == nullptr) return nullptr;

    const std::string folder(parentOf(path));
    Settings settings{.parts = {path}};
    known_[path];
    reading_.push_back(path);
    for (const std::string& specifier : (*json)["extends"].texts()) {
      const Settings* parent = parentNamed(specifier, folder);
      if (parent == nullptr) continue;
      for (const auto& [name, setting] : parent->byName) settings.byName.insert_or_assign(name, setting);
      settings.parts.insert(parent->parts.begin(), parent->parts.end());
    }
    reading_.pop_back();
    for (const Json& option : (*json)["compilerOptions"].children) settings.byName[option.key] = {&option, folder};
    for (const char* name : {"include", "exclude", "files"}) {
      if (const Json& list = (*json)[name]) settings.byName[name] = {&list, folder};
    }
    return &(known_[path] = std::move(settings));
  }

 private:
  // A parent that is absent is no problem: it is usually generated, or in a package that is not installed.
  const Settings* parentNamed(std::string_view specifier, std::string_view folder) {
    if (isRelative(specifier) || specifier.starts_with('/')) return fileAt(join(folder, specifier));
    const std::string_view name = packageNameOf(specifier);
    const std::string subpath = std::string(".").append(specifier.substr(name.size()));
    if (const Installed own = packages_.find(name, folder); own.folder) return inPackage(*own.folder, subpath);
    for (;; folder = parentOf(folder)) {
      const Settings* found = inPackage(join(join(folder, "node_modules"), name), subpath);
      if (found != nullptr || folder.empty()) return found;
    }
  }

  const Settings* inPackage(const std::string& folder, const std::string& subpath) {
    if (const Json* manifest = manifests_.load(folder + "/package.json")) {
      std::vector<std::string> targets = targetsFor((*manifest)["exports"], subpath, {ImportKind::Require}).chosen;
      if (targets.empty() && subpath == ".") targets = (*manifest)["tsconfig"].texts();
      if (!targets.empty() && targets[0].ends_with(".json")) return settingsOf(join(folder, targets[0]));
    }
    const Settings* found = subpath == "." ? nullptr : fileAt(join(folder, subpath));
    return found != nullptr ? found : settingsOf(join(folder, subpath) + "/tsconfig.json");
  }

  const Settings* fileAt(const std::string& path) {
    const Settings* found = settingsOf(path);
    return found != nullptr ? found : settingsOf(path + ".json");
  }

  Manifests& manifests_;
  const Packages& packages_;
  std::map<std::string, Settings> known_;
  std::vector<std::string> reading_;  // the chain being followed
};

// Makes a TsConfig of the settings that one file ends up with.
class Reading {
 public:
  Reading(const std::string& path, const Settings& settings)
      : settings_(settings),
        config_{.folder = std::string(parentOf(path)), .parts = {settings.parts.begin(), settings.parts.end()}} {}

  TsConfig run() && {
    readResolution();
    readFiles();
    readOutput();
    return std::move(config_);
  }

 private:
  [[nodiscard]] const Setting& setting(std::string_view name) const {
    static const Json kAbsent;
    static const Setting kUnset{&kAbsent};
    const auto found = settings_.byName.find(name);
    return found == settings_.byName.end() ? kUnset : found->second;
  }

  [[nodiscard]] std::string word(std::string_view name) const {
    std::string text = setting(name).value->text;
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
  }

  // The folder that a written path starts at, and the path from there.
  [[nodiscard]] std::pair<std::string_view, std::string> anchored(std::string_view base,
                                                                  const std::string& path) const {
    if (!path.starts_with(kConfigDir)) return {base, path};
    return {config_.folder, "./" + path.substr(kConfigDir.size())};
  }

  [[nodiscard]] std::vector<std::string> located(std::string_view base, const Json& value) const {
    std::vector<std::string> paths = value.texts();
    for (std::string& path : paths) path = std::apply(join, anchored(base, path));
    return paths;
  }
  [[nodiscard]] std::vector<std::string> located(std::string_view name) const {
    return located(setting(name).folder, *setting(name).value);
  }

  void readResolution() {
    for (std::string& folder : located("baseUrl")) config_.baseUrl = std::move(folder);
    const Setting& paths = setting("paths");
    for (const Json& entry : paths.value->children) {
      config_.paths.push_back({entry.key, located(config_.baseUrl.value_or(paths.folder), entry)});
    }
    config_.rootDirs = located("rootDirs");
    config_.customConditions = setting("customConditions").value->texts();
    const std::string module = word("module");
    if (module == "commonjs" || module == "amd" || module == "umd") config_.emitted = ImportKind::Require;
    if (module.starts_with("es") || module == "preserve" || (module.empty() && word("moduleResolution") == "bundler"))
      config_.emitted = ImportKind::Import;
    config_.compilesImportCalls = config_.emitted && module != "preserve";
  }

  void readFiles() {
    config_.files = located("files");
    std::ranges::sort(config_.files);
    for (const std::string& written : setting("include").value->texts()) {
      auto [base, glob] = anchored(setting("include").folder, written);
      // A last part with no extension or wildcard is a folder.
      const bool isFolder = lastPartOf(join("", glob)).find_first_of(".*?") == std::string_view::npos;
      config_.included.emplace_back(base, isFolder ? glob + "/**" : glob);
    }
    if (!*setting("include").value && !*setting("files").value) config_.included.emplace_back(config_.folder, "**");
    for (const std::string& written : setting("exclude").value->texts()) {
      const auto [base, glob] = anchored(setting("exclude").folder, written);
      config_.excluded.emplace_back(base, glob);
    }
  }

  // Without `rootDir`, the output mirrors the folder that all the compiled files share.
  void readOutput() {
    config_.outputFolders = located("outDir");
    for (std::string& folder : located("declarationDir")) config_.outputFolders.push_back(std::move(folder));
    config_.sourceFolders = located("rootDir");
    if (!config_.sourceFolders.empty()) return;
    for (const Pattern& pattern : config_.included) config_.sourceFolders.push_back(pattern.base());
    for (const std::string& file : config_.files) config_.sourceFolders.emplace_back(parentOf(file));
    config_.sourceFolders.push_back(config_.folder);
  }

  const Settings& settings_;
  TsConfig config_;
};

}  // namespace

bool TsConfig::includes(std::string_view path) const {
  return std::ranges::binary_search(files, path) ||
         (std::ranges::any_of(included, [&](const Pattern& pattern) { return pattern.matches(path); }) &&
          std::ranges::none_of(excluded, [&](const Pattern& pattern) { return pattern.matchesOrHolds(path); }));
}

TsConfigs::TsConfigs(Manifests& manifests, const Packages& packages) {
  const auto isConfig = [](std::string_view path) { return lastPartOf(path).substr(1).starts_with("sconfig"); };
  std::vector<std::string> listed;
  std::ranges::copy_if(manifests.listed(), std::back_inserter(listed), isConfig);
  Inheritance inheritance(manifests, packages);
  for (std::vector<std::string> pending = listed; !pending.empty();) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    const Settings* settings = configs_.contains(path) ? nullptr : inheritance.settingsOf(path);
    if (settings == nullptr) continue;
    TsConfig& config = configs_[path] = Reading(path, *settings).run();
    for (const Json& reference : (*manifests.load(path))["references"].children) {
      for (const std::string& written : reference["path"].texts()) {
        pending.push_back(join(config.folder, written) + (written.ends_with(".json") ? "" : "/tsconfig.json"));
        config.references.push_back(pending.back());
      }
    }
  }

  // As an editor looks for a file's project: among the references first. Then come files like tsconfig.server.json.
  for (const char* name : {"tsconfig.json", "jsconfig.json"}) {
    for (const auto& [path, config] : configs_) {
      if (lastPartOf(path) != name) continue;
      std::vector<const TsConfig*> referenced;
      addReferenced(config, referenced);
      Candidates& candidates = byFolder_[config.folder];
      candidates.configs.insert(candidates.configs.end(), referenced.begin(), referenced.end());
      candidates.configs.push_back(&config);
      std::ranges::copy_if(referenced, std::back_inserter(candidates.fallbacks),
                           [&](const TsConfig* other) { return other->folder == config.folder; });
      candidates.fallbacks.push_back(&config);
    }
  }
  for (const auto& [path, config] : configs_) {
    // One that lists no files is a base for others.
    const Json& json = *manifests.load(path);
    std::vector<const TsConfig*>* known =
        json["include"] || json["files"] ? &byFolder_[config.folder].configs : nullptr;
    if (known != nullptr && std::ranges::count(*known, &config) == 0) known->push_back(&config);
  }
}

// A project in another folder with a tsconfig.json is met there first, and need not be tried for each file here.
void TsConfigs::addReferenced(const TsConfig& config, std::vector<const TsConfig*>& found) const {
  std::set<const TsConfig*> seen{&config};
  std::vector<const TsConfig*> queue{&config};
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const std::string& path : queue[next]->references) {
      const auto other = configs_.find(path);
      if (other != configs_.end() && seen.insert(&other->second).second) queue.push_back(&other->second);
    }
  }
  std::copy_if(queue.begin() + 1, queue.end(), std::back_inserter(found), [&](const TsConfig* other) {
    const auto leavesFolder = [&](const Pattern& pattern) { return !isWithin(pattern.base(), other->folder); };
    return other->folder == config.folder || !configs_.contains(other->folder + "/tsconfig.json") ||
           std::ranges::any_of(other->included, leavesFolder);
  });
}

std::vector<const TsConfig*> TsConfigs::governing(std::string_view path) const {
  std::vector<const TsConfig*> governing;
  for (std::string_view folder = path; !folder.empty() && !byFolder_.empty();) {
    folder = parentOf(folder);
    const auto found = byFolder_.find(folder);
    if (found == byFolder_.end()) continue;
    const auto& [configs, fallbacks] = found->second;
    const auto owner = std::ranges::find_if(configs, [&](const TsConfig* config) { return config->includes(path); });
    if (owner != configs.end()) {
      governing.push_back(*owner);
      break;
    }
    if (governing.empty()) governing = fallbacks;
  }
  return governing;
}

}  // namespace stallcheck::modules
