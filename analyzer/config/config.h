// The settings of stallcheck.toml, which docs/configuration.md describes.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/table_sizes.h"
#include "finding/finding.h"
#include "source/glob.h"

namespace stallcheck::config {

inline constexpr std::string_view kFileName = "stallcheck.toml";

// Empty means "off", or "never" for fail-on.
using Level = std::optional<Severity>;

std::optional<Severity> severityNamed(std::string_view name);

// It applies to a finding that is in each of its lists, save the empty ones.
struct Override {
  std::vector<source::Glob> paths;
  std::vector<std::string> rules;
  std::vector<std::string> apis;
  std::vector<std::string> entryKinds;
  Level level;
};

struct Size {
  std::string name;
  double max = 0;
  std::vector<source::Glob> paths;  // empty for all
};

// What decides a finding's level.
struct Subject {
  std::string_view file;
  std::string_view rule;
  std::string_view api;
  std::string_view entryKind;
  Severity severity = Severity::Note;
};

struct Levels {
  using Table = std::map<std::string, Level, std::less<>>;
  Table rules;
  Table apis;
  Table entryKinds;
  std::vector<Override> overrides;

  [[nodiscard]] Level of(const Subject& subject) const;
  [[nodiscard]] bool isOffEverywhere(std::string_view rule) const;
  [[nodiscard]] std::vector<std::string> loweredEntryKinds() const;
};

struct Config {
  double budgetMs = 100;
  Level failOn = Severity::Warning;
  std::optional<Severity> lowestShown;
  bool strict = false;
  bool forceExclude = false;
  std::vector<source::Glob> excludes;
  std::vector<source::Glob> entries;
  std::filesystem::path baseline;
  std::filesystem::path buildFolder;
  std::filesystem::path cacheDirectory;
  std::filesystem::path costs;
  std::vector<std::filesystem::path> models;
  std::vector<Size> sizes;
  TableSizes exportedTables;  // from `table-sizes`
  TableSizes tables;          // from [tables], which wins
  std::vector<ExposurePattern> exposures;
  Levels levels;
};

// Paths in the file start at its own folder. Throws UserError, with the line.
Config load(const std::filesystem::path& file, std::span<const std::string> ruleIds);

// "unknown `what` `name`", with the nearest of `known` or, when none is near, all of them.
std::string describeUnknown(std::string_view what, std::string_view name, std::span<const std::string> known);

}  // namespace stallcheck::config
