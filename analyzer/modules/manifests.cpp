#include "modules/manifests.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "modules/paths.h"

namespace stallcheck::modules {
namespace {

constexpr std::string_view kConfigDir = "${configDir}";
constexpr size_t kMaxNesting = 100;  // of configurations that extend each other
// Conditions whose targets are not what Node runs. All others count, since a build may define its own.
constexpr auto kForeignConditions = std::to_array<std::string_view>(
    {"types", "typings", "browser", "react-native", "deno", "bun", "worker", "workerd", "edge-light", "electron"});

// The strings of a string, an array or a map of conditions, in the file's order.
void collectTargets(const Json& value, std::vector<std::string>& targets) {
  if (value.kind == Json::Kind::String) std::ranges::replace(targets.emplace_back(value.text), '\\', '/');
  for (const Json& child : value.children) {
    const std::string_view condition = std::string_view(child.key).substr(0, child.key.find('@', 1));
    if (std::ranges::find(kForeignConditions, condition) == kForeignConditions.end()) collectTargets(child, targets);
  }
}

std::vector<std::string> targetsOf(const Json& value) {
  std::vector<std::string> targets;
  collectTargets(value, targets);
  return targets;
}

std::vector<Mapping> mappingsOf(const Json& value) {
  std::vector<Mapping> mappings;
  for (const Json& entry : value.children) mappings.push_back({entry.key, targetsOf(entry)});
  return mappings;
}

std::vector<Mapping> exportsOf(const Json& value) {
  const bool listsSubpaths = !value.children.empty() && value.children[0].key.starts_with('.');
  return listsSubpaths ? mappingsOf(value) : std::vector<Mapping>{{".", targetsOf(value)}};
}

std::vector<std::string> dependenciesOf(const Json& manifest) {
  std::vector<std::string> names;
  for (const char* kind : {"dependencies", "devDependencies"}) {
    for (const Json& entry : manifest[kind].children) names.push_back(entry.key);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

void inherit(CompilerOptions& options, const CompilerOptions& parent) {
  if (parent.baseUrl) options.baseUrl = parent.baseUrl;
  if (parent.rootDir) options.rootDir = parent.rootDir;
  if (parent.outDir) options.outDir = parent.outDir;
  if (parent.paths) {
    options.paths = parent.paths;
    options.pathsFolder = parent.pathsFolder;
  }
}

CompilerOptions writtenOptions(const Json& written, std::string_view folder) {
  const auto folderOption = [&](const char* name) -> std::optional<std::string> {
    const std::vector<std::string> values = targetsOf(written[name]);
    if (values.empty()) return std::nullopt;
    return values[0].starts_with(kConfigDir) ? values[0] : join(folder, values[0]);
  };
  CompilerOptions options{.baseUrl = folderOption("baseUrl"),
                          .rootDir = folderOption("rootDir"),
                          .outDir = folderOption("outDir"),
                          .pathsFolder = std::string(folder)};
  if (const Json& paths = written["paths"]; paths.kind == Json::Kind::Object) options.paths = mappingsOf(paths);
  return options;
}

}  // namespace

std::vector<std::string> targetsFor(const std::vector<Mapping>& mappings, std::string_view specifier) {
  const Mapping* best = nullptr;
  const auto rank = [](const Mapping& mapping) { return std::pair(mapping.key.find('*'), mapping.key.size()); };
  for (const Mapping& mapping : mappings) {
    const std::string_view key = mapping.key;
    if (key == specifier) return mapping.targets;
    const size_t star = key.find('*');
    const bool fits = star != std::string_view::npos && specifier.size() + 1 >= key.size() &&
                      specifier.starts_with(key.substr(0, star)) && specifier.ends_with(key.substr(star + 1));
    if (fits && (best == nullptr || rank(mapping) > rank(*best))) best = &mapping;
  }
  if (best == nullptr) return {};
  const std::string_view match = specifier.substr(best->key.find('*'), specifier.size() + 1 - best->key.size());
  std::vector<std::string> targets = best->targets;
  for (std::string& target : targets) {
    for (size_t star = target.find('*'); star != std::string::npos; star = target.find('*', star + match.size())) {
      target.replace(star, 1, match);
    }
  }
  return targets;
}

std::string CompilerOptions::locate(std::string_view base, std::string_view path) const {
  return path.starts_with(kConfigDir) ? join(folder, std::string("./").append(path.substr(kConfigDir.size())))
                                      : join(base, path);
}

// False when there is no such file. One that cannot be read is left empty.
bool Manifests::load(const std::string& path, Json& json) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    report(path, 1, "cannot be read; imports that depend on it are not followed");
    return true;
  }
  const std::string text = (std::ostringstream() << file.rdbuf()).str();
  ParsedJson parsed = parseJson(text);
  json = std::move(parsed.value);
  if (text.find('\0') != std::string::npos) {
    report(path, 1, "not UTF-8 text; imports that depend on it are not followed");
  } else if (!parsed.error.empty()) {
    const auto line = std::ranges::count(std::string_view(text).substr(0, parsed.errorOffset), '\n') + 1;
    report(path, static_cast<uint32_t>(line),
           fmt::format("invalid JSON ({}); imports that depend on it are not followed", parsed.error));
  }
  return true;
}

void Manifests::report(const std::string& path, uint32_t line, std::string message) {
  problems_.push_back(
      {std::filesystem::path(path).lexically_relative(root_ + "/").generic_string(), line, std::move(message)});
}

const Package* Manifests::packageIn(std::string_view folder) {
  const auto [entry, isNew] = packages_.try_emplace(std::string(folder));
  std::optional<Package>& package = entry->second;
  if (Json json; isNew && load(entry->first + "/package.json", json)) {
    package = {.folder = entry->first,
               .name = json["name"].text,
               .imports = mappingsOf(json["imports"]),
               .dependencies = std::make_shared<const std::vector<std::string>>(dependenciesOf(json))};
    for (const char* field : {"main", "module", "source"}) collectTargets(json[field], package->mains);
    if (const Json& exports = json["exports"]; exports.kind != Json::Kind::Other) package->exports = exportsOf(exports);
  }
  return package ? &*package : nullptr;
}

const CompilerOptions* Manifests::optionsAt(const std::string& path) {
  if (reading_.size() >= kMaxNesting) return nullptr;
  const auto [entry, isNew] = options_.try_emplace(path);
  std::optional<CompilerOptions>& options = entry->second;
  Json json;
  if (!isNew || !load(path, json)) return options ? &*options : nullptr;

  const std::string_view folder = parentOf(path);
  options = {.folder = std::string(folder)};
  reading_.push_back(path);
  for (const std::string& specifier : targetsOf(json["extends"])) {
    if (const CompilerOptions* parent = inherited(folder, specifier)) inherit(*options, *parent);
  }
  inherit(*options, writtenOptions(json["compilerOptions"], folder));
  reading_.pop_back();
  return &*options;
}

// A parent that is absent is no problem: it is usually generated, or in a package that is not installed.
const CompilerOptions* Manifests::inherited(std::string_view folder, std::string_view specifier) {
  const bool isPath = isRelative(specifier) || specifier.starts_with('/');
  for (;; folder = parentOf(folder)) {
    const std::string base = join(isPath ? std::string(folder) : join(folder, "node_modules"), specifier);
    for (const std::string& path : {base, base + ".json", base + "/tsconfig.json"}) {
      if (std::ranges::find(reading_, path) != reading_.end()) {
        report(reading_.back(), 1, "`extends` leads back to this file, and is not followed");
        return nullptr;
      }
      if (const CompilerOptions* parent = optionsAt(path)) return parent;
    }
    if (isPath || folder.empty()) return nullptr;
  }
}

}  // namespace stallcheck::modules
