#include "workspace/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "support/heap.h"
#include "support/parallel.h"
#include "workspace/analysis.h"
#include "workspace/baseline.h"
#include "workspace/past.h"
#include "workspace/preview.h"
#include "workspace/recent_results.h"
#include "workspace/routes.h"
#include "workspace/settings.h"

namespace stallcheck::workspace {

namespace fs = std::filesystem;

namespace {

constexpr size_t kLeastFilesToPreview = 200;

using Stamps = std::map<std::string, std::pair<fs::file_time_type, uintmax_t>>;

Stamps stampsOf(const modules::Layout& layout) {
  Stamps stamps;
  std::error_code absent;
  for (const std::string& name : layout.manifests)
    stamps[name] = {fs::last_write_time(layout.root / name, absent), fs::file_size(layout.root / name, absent)};
  for (const auto& [link, target] : layout.links) stamps[link + '\0' + target];
  return stamps;
}

}  // namespace

struct Workspace::State {
  explicit State(Options options)
      : scope(options),
        settings(std::move(options), scope),
        cache(settings.cacheFolder()),
        loader(settings.options, cache) {
    if (!settings.options.since.empty()) sinceCommit = resolveCommit(scope.root(), settings.options.since);
  }

  Memo memo() {
    return {.load = [this](std::string_view key) { return cache.load(cache::keyOf({"memo", key})); },
            .store = [this](std::string_view key,
                            std::string_view value) { cache.store(cache::keyOf({"memo", key}), value); }};
  }

  std::unique_ptr<Analysis> analyse(Program program, Loader& files, const Tree& tree, bool focused) {
    EngineOptions options = settings.engineOptions(program);
    options.memo = memo();
    if (cache.enabled()) options.outcomes = options.memo;
    const bool isUnsaved = !tree.overlays.empty() && !tree.isCommitted;
    if (isUnsaved) {
      options.outcomes = {
          .load =
              [this](std::string_view key) {
                const std::optional<std::string> known = recent.load(cache::keyOf({key}));
                return known ? known : memo().load(key);
              },
          .store = [this](std::string_view key, std::string_view value) { recent.store(cache::keyOf({key}), value); }};
      const auto edited = std::ranges::find(program.files, lastEdited,
                                            [](const Program::File& file) -> auto& { return file.unit.path; });
      if (edited != program.files.end()) options.editedUnit = edited - program.files.begin();
    }
    if (focused && !scope.isEverything()) {
      for (const Program::File& file : program.files) options.focus.push_back(scope.contains(file.unit.path));
    }
    auto result = std::make_unique<Analysis>(
        std::move(program), *tree.layout,
        [&](Program& all, std::span<const uint32_t> some) { files.complete(all, some, tree); }, std::move(options));
    if (!settings.options.isShortRun) cache.flush();
    if (isUnsaved) recent.sweep();
    return result;
  }

  const Analysis& current() {
    if (analysis && !mayBeStale) return *analysis;
    const auto search = [&] {
      if (!inventory) inventory.emplace(scope, settings.config);
      today = inventory->withOverlays(overlays);
    };
    inParallel(settings.options.jobs, {search, [&] { preloadModels(settings.engineOptions({})); }});
    settings.options.onStageEnd("search");
    Program program = loader.load(today);
    Stamps now = stampsOf(*today.layout);
    if (!analysis || now != stamps || !isAnalysed(program)) {
      // Two must never take memory at once, and the next may be made on another thread's heap.
      if (analysis) {
        analysis.reset();
        releaseFreeMemory();
      }
      analysis = analyse(std::move(program), loader, today, !settings.options.listsCosts);
      layout = today.layout;
      stamps = std::move(now);
    }
    mayBeStale = false;
    return *analysis;
  }

  // Whether the last analysis was of the same files with the same texts.
  bool isAnalysed(const Program& program) {
    const auto isSame = [&](const Program::File& before, const Program::File& now) {
      if (before.unit.path != now.unit.path) return false;
      if (now.depth == Program::Depth::Parsed) return now.unit.module == before.unit.module;
      if (before.depth == Program::Depth::Unread) return now.depth == Program::Depth::Unread;
      // Browser code and tests are parsed only while they are asked for.
      if (before.isAskedFor != now.isAskedFor && (before.isBundled || now.depth == Program::Depth::Unread))
        return false;
      return loader.hasText(now.unit.path, *before.text, today);
    };
    return program.problems.empty() && analysis->program().problems.empty() &&
           program.minifiedFiles == analysis->program().minifiedFiles &&
           std::ranges::equal(analysis->program().files, program.files, isSame);
  }

  void keepSnapshot(const report::Report& shown, Names found) {
    for (const report::Finding& finding : shown.findings) found.erase(finding.fingerprint);
    snapshot = {analysis->program().files, layout, analysis->servingFunctions(), shown.findings, std::move(found)};
  }

  // After ignore comments and the configured levels.
  [[nodiscard]] report::Report reportOf(const Analysis& result) const {
    report::Report report = result.report();
    report.budgetMs = settings.config.budgetMs;
    applyIgnoreComments(result.program(), settings.rules, report);
    const auto levelOf = [&](const report::Finding& finding) {
      return settings.config.levels.of({.file = finding.place.file,
                                        .rule = finding.rule,
                                        .api = finding.api,
                                        .entryKind = finding.entry ? finding.entry->kind : std::string_view(),
                                        .severity = finding.severity});
    };
    std::erase_if(report.findings, [&](const report::Finding& finding) { return !levelOf(finding); });
    for (report::Finding& finding : report.findings) {
      const Severity level = levelOf(finding).value_or(finding.severity);
      if (level < finding.severity) finding.lowered = "the project's settings lower it";
      if (level > finding.severity) finding.lowered.clear();
      finding.severity = level;
    }
    return report;
  }

  void listUnmatchedSettings(std::vector<Problem>& problems) {
    for (const source::Glob& glob : settings.config.entries) {
      const bool isOption = std::ranges::count(settings.options.entryGlobs, glob.pattern()) > 0;
      // A run on some files sees only their languages' code.
      if (today.files.empty() || (!isOption && !scope.isEverything()) ||
          std::ranges::any_of(today.files, [&](auto& name) { return glob.matches(name); }))
        continue;
      problems.push_back({"", 1,
                          fmt::format("{} `{}` matches no file; globs start at the root",
                                      isOption ? "--entry" : "entry", glob.pattern()),
                          false});
    }
    for (const config::Size& size : settings.config.sizes) {
      const auto mentions = [&](const Program::File& file) {
        if (!size.paths.empty() && !anyMatches(size.paths, file.unit.path)) return false;
        const ir::Module& module = *file.unit.module;
        for (uint32_t text = 0; text < module.stringEnds.size(); ++text) {
          if (ir::displayNameOf(module.text(text)) == size.name) return true;
        }
        return false;
      };
      if (scope.isEverything() && std::ranges::none_of(current().program().files, mentions))
        problems.push_back({"", 1, fmt::format("`{}` in [sizes] matches no variable or field", size.name), false});
    }
  }

  report::Report reportOfToday() {
    report::Report report = reportOf(current());
    report.componentFiles = inventory->componentFiles();
    std::vector<Problem>& problems = report.problems;
    problems.insert(problems.end(), inventory->problems().begin(), inventory->problems().end());
    std::erase_if(problems, [&](const Problem& problem) { return !concernsScope(problem.file); });
    listUnmatchedSettings(problems);
    for (const ExposurePattern& exposure : settings.config.exposures) {
      // A run on some files sees only their languages' entry points.
      if (!scope.isEverything() ||
          std::ranges::any_of(report.entries, [&](auto& entry) { return exposure.matches(entry.name); }))
        continue;
      problems.push_back(
          {"", 1, fmt::format("`{}` in [exposure] matches no name that `stallcheck entries` lists", exposure.pattern),
           false});
    }
    const auto fields = [](const Problem& problem) { return std::tie(problem.file, problem.line, problem.message); };
    std::ranges::sort(problems, {}, fields);
    problems.erase(std::ranges::unique(problems, {}, fields).begin(), problems.end());
    return report;
  }

  // A broken tsconfig.json or compilation database matters to all the sources that it governs.
  [[nodiscard]] bool concernsScope(const std::string& file) const {
    if (file.empty() || scope.contains(file)) return true;
    return !today.files.contains(file) &&
           (scope.reachesInto(folderOf(file)) || file.ends_with("compile_commands.json"));
  }

  Comparison compareWith(const std::vector<Known>& known, report::Report& report) const {
    const size_t before = report.findings.size();
    const auto isGone = [&](const std::string& file) {
      std::error_code ignored;
      return !today.files.contains(file) && !fs::exists(scope.root() / file, ignored);
    };
    // Outside PATH, a file's findings are not listed, so only one with no function is sure to have lost them.
    const auto heirsOf = [&](const std::string& file) {
      return scope.contains(file) || analysis->hasNoFunction(file) ? analysis->importedBy(file)
                                                                   : std::vector<std::string>();
    };
    Comparison comparison = compare(std::move(report.findings), known, {isGone, heirsOf});
    report.findings = std::move(comparison.fresh);
    report.baselined += before - report.findings.size();
    return comparison;
  }

  // Whether this run would have found it, if it were still there.
  [[nodiscard]] bool judges(const Known& known) const {
    return scope.contains(known.file) && settings.asksFor(known.rule);
  }

  [[nodiscard]] bool hasBaseline() const {
    std::error_code ignored;
    return fs::exists(settings.config.baseline, ignored);
  }

  report::Report reportOfPast() {
    const Past past(scope.root(), sinceCommit, *inventory, today);
    Loader pastLoader = loader;  // it has the summaries of all that did not change
    return reportOf(*analyse(pastLoader.load(past.tree()), pastLoader, past.tree(), false));
  }

  std::vector<Known> findInPast() {
    std::vector<Known> known;
    for (const report::Finding& finding : reportOfPast().findings) known.push_back(knownAs(finding));
    return known;
  }

  Scope scope;
  Settings settings;
  cache::Cache cache;
  Loader loader;
  std::string sinceCommit;
  Overlays overlays;
  std::string lastEdited;
  RecentResults recent;
  std::optional<Inventory> inventory;  // empty when the disk must be searched
  Tree today;
  std::shared_ptr<const modules::Layout> layout;  // that `analysis` refers to
  std::unique_ptr<Analysis> analysis;
  Stamps stamps;  // of its manifests
  bool mayBeStale = false;
  Snapshot snapshot;  // kept only while there are overlays
  std::optional<std::vector<Known>> knownInPast;
};

Workspace::Workspace(Options options) : state_(std::make_unique<State>(std::move(options))) {}

Workspace::~Workspace() = default;

const fs::path& Workspace::root() const { return state_->scope.root(); }

const config::Config& Workspace::config() const { return state_->settings.config; }

std::optional<std::string> Workspace::nameOf(const fs::path& file) const { return state_->scope.nameOf(file); }

bool Workspace::isUnderPath(const std::string& name) const { return state_->scope.contains(name); }

unsigned Workspace::jobs() const { return state_->settings.options.jobs; }

Memo Workspace::memo() const { return state_->cache.enabled() ? state_->memo() : Memo(); }

void Workspace::flushCache() { state_->cache.flush(); }

void Workspace::setOverlay(const std::string& name, std::string text) {
  std::shared_ptr<const source::Text>& overlay = state_->overlays[name];
  if (overlay && overlay->bytes() == text) return;
  overlay = std::make_shared<source::Text>(std::move(text));
  state_->lastEdited = name;
  state_->mayBeStale = true;
}

void Workspace::removeOverlay(const std::string& name) {
  if (state_->overlays.erase(name) > 0) state_->mayBeStale = true;
}

void Workspace::rescan() {
  state_->inventory.reset();
  state_->mayBeStale = true;
  state_->loader.distrustDisk();
}

report::Report Workspace::check() {
  State& state = *state_;
  const Options& options = state.settings.options;
  std::vector<Known> baseline;
  if (options.useBaseline && (state.hasBaseline() || !options.baselineFile.empty()))
    baseline = readBaseline(config().baseline);

  report::Report report = state.reportOfToday();
  Names found;
  if (!state.overlays.empty()) {
    for (const report::Finding& finding : report.findings) found.insert(finding.fingerprint);
  }
  std::vector<report::Finding> all;
  if (!state.sinceCommit.empty()) all = report.findings;
  if (!baseline.empty()) {
    report.staleBaseline = std::ranges::count_if(state.compareWith(baseline, report).unmatched,
                                                 [&](const Known& known) { return state.judges(known); });
  }
  if (!state.sinceCommit.empty() && !report.findings.empty()) {
    if (!state.knownInPast) state.knownInPast = state.findInPast();
    // All are compared, lest a baselined finding's past self answer for a new twin.
    report::Report sincePast{.findings = std::move(all)};
    state.compareWith(*state.knownInPast, sincePast);
    Names fresh;
    for (const report::Finding& finding : sincePast.findings) fresh.insert(finding.fingerprint);
    report.baselined +=
        std::erase_if(report.findings, [&](auto& finding) { return !fresh.contains(finding.fingerprint); });
  }
  if (!state.overlays.empty()) state.keepSnapshot(report, std::move(found));
  return report;
}

std::unique_ptr<Preview> Workspace::preview(const std::string& name) {
  const State& state = *state_;
  const std::vector<Program::File>& files = state.snapshot.files;
  const auto file =
      std::ranges::lower_bound(files, name, {}, [](const Program::File& each) -> auto& { return each.unit.path; });
  const auto overlay = state.overlays.find(name);
  if (files.size() < kLeastFilesToPreview || file == files.end() || file->unit.path != name ||
      overlay == state.overlays.end())
    return nullptr;
  EngineOptions options = state.settings.engineOptions({.files = {*file}});
  options.memo = state_->memo();
  return std::make_unique<Preview>(state.snapshot, *file, overlay->second, std::move(options),
                                   [&](const Analysis& alone) { return state.reportOf(alone); });
}

std::optional<report::Why> Workspace::why(const std::string& name, uint32_t line) {
  std::optional<report::Why> why = state_->current().why(name, line);
  if (!why) return why;
  for (report::Finding& finding : state_->reportOf(state_->current()).findings) {
    if (finding.place.file == name && finding.place.begin.line == line) why->findings.push_back(std::move(finding));
  }
  return why;
}

const js::Tree* Workspace::syntaxOf(const report::Place& place) const {
  return state_->loader.syntaxOf(place.file, *place.text);
}

report::Report Workspace::costs() {
  State& state = *state_;
  report::Report report = state.reportOfToday();
  report.since = state.settings.options.since;
  if (!report.since.empty()) keepRisen(report.routes, state.reportOfPast().routes);
  std::erase_if(report.routes, [&](const report::Route& route) { return !passesThrough(route, state.scope); });
  tieToFindings(report.routes, report.findings);
  report.unreached = state.current().unreached([&](const std::string& file) { return state.scope.contains(file); });
  return report;
}

report::Report Workspace::entries() {
  report::Report report = state_->reportOfToday();
  report.findings.clear();
  report.silenced = 0;
  std::erase_if(report.entries, [&](const report::Entry& entry) { return !state_->scope.contains(entry.place.file); });
  return report;
}

report::Report Workspace::unreached() {
  report::Report report = entries();
  report.unreached = state_->current().unreached([&](const std::string& file) { return state_->scope.contains(file); });
  return report;
}

BaselineUpdate Workspace::writeBaseline(bool pruneOnly) {
  State& state = *state_;
  BaselineUpdate update{.file = config().baseline};
  const std::vector<Known> old = pruneOnly || state.hasBaseline() ? readBaseline(update.file) : std::vector<Known>();
  update.report = state.reportOfToday();
  std::vector<Known> known;
  for (const report::Finding& finding : update.report.findings) known.push_back(knownAs(finding));

  Comparison comparison = state.compareWith(old, update.report);
  if (pruneOnly) {
    known = std::move(comparison.kept);
  } else {
    update.report.findings.clear();
  }
  update.dropped = std::erase_if(comparison.unmatched, [&](const Known& entry) { return state.judges(entry); });
  known.insert(known.end(), comparison.unmatched.begin(), comparison.unmatched.end());
  update.written = known.size();
  writeBaselineFile(update.file, std::move(known));
  return update;
}

}  // namespace stallcheck::workspace
