#include "workspace/settings.h"

#include <algorithm>
#include <thread>

#include "source/files.h"
#include "support/error.h"
#include "workspace/baseline.h"

namespace stallcheck::workspace {
namespace {

namespace fs = std::filesystem;

NamedText readNamed(const fs::path& path) { return {path.string(), source::readSettings(path)}; }

// A folder stands for the models in it.
std::vector<NamedText> readModels(const std::vector<fs::path>& paths) {
  std::vector<NamedText> models;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      models.push_back(readNamed(path));
      continue;
    }
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(path), {})) {
      if (file.extension() == ".toml") models.push_back(readNamed(file));
    }
  }
  return models;
}

config::Config readConfig(const Options& options, const std::vector<std::string>& ruleIds) {
  if (!options.configFile.empty()) return config::load(options.configFile, ruleIds);
  const fs::path file = options.root / config::kFileName;
  std::error_code ignored;
  return fs::exists(file, ignored) ? config::load(file, ruleIds) : config::Config{};
}

}  // namespace

Settings::Settings(Options given, const Scope& scope) : options(std::move(given)) {
  options.root = scope.root();
  if (options.jobs == 0) options.jobs = std::max(std::thread::hardware_concurrency(), 1U);
  if (!options.onStageEnd) options.onStageEnd = [](std::string_view) {};
  if (!options.onProgress) options.onProgress = [](size_t, size_t) {};

  for (const RuleInfo& rule : ruleCatalogue()) rules.known.emplace_back(rule.id);
  for (const auto* names : {&options.rules, &options.skippedRules}) {
    for (const std::string& name : *names) {
      if (std::ranges::count(rules.known, name) == 0)
        throw UserError(config::describeUnknown("rule", name, rules.known));
    }
  }

  config = readConfig(options, rules.known);
  config.budgetMs = options.budgetMs.value_or(config.budgetMs);
  config.forceExclude = config.forceExclude || options.forceExclude;
  for (const std::string& pattern : options.excludeGlobs) config.excludes.emplace_back(pattern);
  for (const std::string& pattern : options.entryGlobs) config.entries.emplace_back(pattern);
  if (!options.baselineFile.empty()) config.baseline = options.baselineFile;
  if (config.baseline.empty()) config.baseline = options.root / kBaselineName;
  if (options.buildFolder.empty()) options.buildFolder = config.buildFolder;
  if (options.cacheDirectory.empty()) options.cacheDirectory = config.cacheDirectory;

  for (const std::string& name : options.rules) {
    if (config.levels.isOffEverywhere(name)) config.levels.rules.erase(name);
  }
  std::ranges::copy_if(rules.known, std::back_inserter(rules.running),
                       [&](const std::string& rule) { return asksFor(rule) && !config.levels.isOffEverywhere(rule); });
}

bool Settings::asksFor(const std::string& rule) const {
  return (options.rules.empty() || std::ranges::count(options.rules, rule) > 0) &&
         std::ranges::count(options.skippedRules, rule) == 0;
}

fs::path Settings::cacheFolder() const {
  if (!options.useCache) return {};
  return options.cacheDirectory.empty() ? cache::defaultFolder(options.root)
                                        : cache::folderInside(options.cacheDirectory);
}

EngineOptions Settings::engineOptions(const Program& program) const {
  EngineOptions engine{.budgetMs = config.budgetMs,
                       .jobs = options.jobs,
                       .rules = rules.running,
                       .models = readModels(config.models),
                       .listsCosts = options.listsCosts,
                       .exposures = config.exposures,
                       .quietEntryKinds = config.levels.loweredEntryKinds(),
                       .onStageEnd = options.onStageEnd};
  if (!config.costs.empty()) engine.costs = readNamed(config.costs);
  for (const config::Size& size : config.sizes) {
    DeclaredSize& declared = engine.declaredSizes.emplace_back(DeclaredSize{.name = size.name, .max = size.max});
    if (!size.paths.empty())
      declared.appliesTo = [&size](std::string_view path) { return anyMatches(size.paths, path); };
  }
  for (const config::TableSizes* tables : {&config.exportedTables, &config.tables}) {
    for (const auto& [name, rows] : *tables) engine.tables.push_back({name, rows});
  }
  if (!config.entries.empty()) {
    for (const Program::File& file : program.files)
      engine.entryFiles.push_back(anyMatches(config.entries, file.unit.path));
  }
  return engine;
}

}  // namespace stallcheck::workspace
