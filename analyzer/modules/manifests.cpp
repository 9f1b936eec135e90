#include "modules/manifests.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>

#include "source/files.h"

namespace stallcheck::modules {
namespace {

namespace fs = std::filesystem;

constexpr auto kManifestNames =
    std::to_array<std::string_view>({"package.json", "tsconfig.json", "jsconfig.json", "pnpm-workspace.yaml",
                                     "lerna.json", "rush.json", "deno.json", "deno.jsonc", "import_map.json"});

// The one list that is wanted of a YAML file.
Json workspaceOfPnpm(const std::string& text) {
  Json packages{.kind = Json::Kind::Array, .key = "packages"};
  for (const YAML::Node& glob : YAML::Load(text)["packages"]) {
    packages.children.push_back({.kind = Json::Kind::String, .text = glob.as<std::string>()});
  }
  return {.kind = Json::Kind::Object, .children = {std::move(packages)}};
}

}  // namespace

bool isManifest(std::string_view name) {
  const std::string_view file = lastPartOf(name);
  return std::ranges::count(kManifestNames, file) > 0 || (file.starts_with("tsconfig") && file.ends_with(".json")) ||
         file.ends_with(".prisma");
}

Manifests::Manifests(const Layout& layout)
    : layout_(layout), root_(join("", fs::absolute(layout.root / ".").generic_string())) {
  for (const std::string& name : layout.manifests) listed_.insert(join(root_, name));
  for (std::string_view folder = root_; !folder.empty() && !listed_.contains(join(folder, "package.json"));) {
    folder = parentOf(folder);
    for (const std::string_view name : kManifestNames) {
      if (std::error_code ignored; fs::is_regular_file(join(folder, name), ignored)) listed_.insert(join(folder, name));
    }
  }
}

std::optional<std::string> Manifests::read(const std::string& path) {
  if (layout_.textOf && isWithin(path, root_)) {
    if (std::optional<std::string> text = layout_.textOf(std::string(below(path, root_)))) return text;
  }
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return std::nullopt;
  source::Contents contents = source::readFile(path);
  if (!contents.failure.empty()) addFault(path, 1, "cannot be read: " + contents.failure);
  return std::move(contents.bytes);
}

const Json* Manifests::load(const std::string& path) {
  const auto [entry, isNew] = loaded_.try_emplace(path);
  std::optional<Json>& json = entry->second;
  if (const std::optional<std::string> text = isNew ? read(path) : std::nullopt) json = parse(path, *text);
  return json ? &*json : nullptr;
}

const Json* Manifests::loadListed(std::string_view folder, std::string_view name) {
  const std::string path = join(folder, name);
  return listed_.contains(path) ? load(path) : nullptr;
}

Json Manifests::parse(const std::string& path, const std::string& text) {
  if (text.find('\0') != std::string::npos) {
    addFault(path, 1, "not UTF-8 text");
    return {};
  }
  if (lastPartOf(path) == "pnpm-workspace.yaml") {
    try {
      return workspaceOfPnpm(text);
    } catch (const YAML::Exception& error) {
      addFault(path, std::max(error.mark.line, 0) + 1, fmt::format("invalid YAML ({})", error.msg));
      return {};
    }
  }
  ParsedJson parsed = parseJson(text);
  if (!parsed.error.empty()) {
    const auto line = std::ranges::count(std::string_view(text).substr(0, parsed.errorOffset), '\n') + 1;
    addFault(path, static_cast<uint32_t>(line), fmt::format("invalid JSON ({})", parsed.error));
  }
  return std::move(parsed.value);
}

void Manifests::addFault(const std::string& path, uint32_t line, std::string message) {
  faults_.try_emplace(path, Problem{fs::path(path).lexically_relative(root_ + "/").generic_string(), line,
                                    std::move(message) + "; imports that depend on it are not followed"});
}

std::vector<Problem> Manifests::problems() const {
  std::vector<Problem> problems;
  for (const auto& [path, fault] : faults_) {
    if (reliedOn_.contains(path)) problems.push_back(fault);
  }
  return problems;
}

}  // namespace stallcheck::modules
