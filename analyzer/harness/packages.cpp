#include "harness/packages.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "source/files.h"
#include "support/error.h"

namespace stallcheck::harness {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// The nearest folder at or above `folder` that holds `name`; empty when there is none.
fs::path holderOf(fs::path folder, const fs::path& name) {
  for (std::error_code unreadable; !fs::exists(folder / name, unreadable); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return {};
  }
  return folder;
}

Json readManifest(const fs::path& file) {
  Json manifest = Json::parse(source::readSettings(file), nullptr, false);
  if (!manifest.is_object()) throw UserError(fmt::format("{} is not a JSON object", file.string()));
  return manifest;
}

std::optional<std::string> installedVersion(const fs::path& folder, const std::string& name) {
  const fs::path manifest = fs::path("node_modules") / name / "package.json";
  const fs::path holder = holderOf(folder, manifest);
  if (holder.empty()) return std::nullopt;
  const Json version = readManifest(holder / manifest)["version"];
  return version.is_string() ? version.get<std::string>() : "";
}

// npm starts with the error's code, and goes on with what it means.
std::string complaintOf(const process::Result& result) {
  for (const auto part : std::views::split(result.err, '\n')) {
    const std::string line(part.begin(), part.end());
    const auto has = [&](std::string_view word) { return line.find(word) != std::string::npos; };
    if (!line.empty() && !has(" code ") && !has(" syscall ") && !has(" errno ")) return line;
  }
  return "npm " + result.describe();
}

// Leaves exactly `dependencies` in `target`, or gives npm's complaint.
std::optional<std::string> install(const Bench& bench, const fs::path& project, const fs::path& target,
                                   const Json& dependencies) {
  source::writeWhole(target / "package.json", Json{{"private", true}, {"dependencies", dependencies}}.dump());
  for (const char* name : {"package-lock.json", ".npmrc"}) {
    if (fs::exists(project / name)) source::writeWhole(target / name, source::readSettings(project / name));
  }
  const process::Result result =
      bench.run({.arguments = {"npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline",
                               "--fetch-retries=0", "--loglevel=error"},
                 .directory = target,
                 .deadline = std::chrono::minutes(15)});
  return result.succeeded() ? std::nullopt : std::optional(complaintOf(result));
}

Packages installPinned(const Bench& bench, const fs::path& project, const std::set<std::string>& names) {
  Packages packages{.folder = bench.newFolder()};
  const Json manifest = readManifest(project / "package.json");
  Json wanted = Json::object();
  for (const std::string& name : names) {
    for (const char* list : {"devDependencies", "dependencies"}) {
      if (manifest.contains(list) && manifest[list].contains(name)) wanted[name] = manifest[list][name];
    }
    if (!wanted.contains(name)) packages.lacks[name] = fmt::format("is not in {}", (project / "package.json").string());
  }
  if (wanted.empty() || !install(bench, project, packages.folder, wanted)) return packages;
  // One package that cannot be had fails them all, so each gets a try of its own.
  Json good = Json::object();
  for (const auto& [name, version] : wanted.items()) {
    good[name] = version;
    if (const auto complaint = install(bench, project, packages.folder, good)) {
      packages.lacks[name] = "could not be installed: " + *complaint;
      good.erase(name);
    }
  }
  return packages;
}

}  // namespace

std::optional<std::string> Packages::lackOf(const std::set<std::string>& names) const {
  for (const auto& [name, reason] : lacks) {
    if (names.contains(name)) return fmt::format("`{}` {}", name, reason);
  }
  return std::nullopt;
}

Packages providePackages(const Bench& bench, const fs::path& folder, const std::set<std::string>& names) {
  const fs::path project = holderOf(folder, "package.json");
  const bool inPlace =
      project.empty() || fs::exists(project / "node_modules") ||
      std::ranges::all_of(names, [&](auto& name) { return installedVersion(folder, name).has_value(); });
  Packages packages = inPlace ? Packages{.folder = folder} : installPinned(bench, project, names);
  for (const std::string& name : names) {
    if (const auto version = installedVersion(packages.folder, name)) {
      packages.versions[name] = *version;
    } else {
      packages.lacks.try_emplace(name, "is not installed");
    }
  }
  return packages;
}

}  // namespace stallcheck::harness
