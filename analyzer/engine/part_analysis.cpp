#include "engine/part_analysis.h"

#include <mutex>

#include "analysis/traces.h"
#include "costs/routes.h"
#include "engine/keys.h"
#include "engine/knowledge.h"
#include "engine/reach.h"
#include "engine/why.h"
#include "link/solution.h"
#include "regex/verdict.h"
#include "support/cancellation.h"
#include "support/parallel.h"

namespace stallcheck {
namespace {

regex::Verdict judgeWithMemo(const Memo& memo, std::string_view pattern, std::string_view flags, regex::Use use,
                             ir::Language language) {
  const std::string key =
      fmt::format("regex {} {} {}/{}", static_cast<int>(use), static_cast<int>(language), flags, pattern);
  if (const std::optional<std::string> bytes = memo.load ? memo.load(key) : std::nullopt) {
    if (std::optional<regex::Verdict> verdict = regex::decode(*bytes)) return std::move(*verdict);
  }
  regex::Verdict verdict = regex::judge(
      pattern, flags, use, language == ir::Language::Cxx ? regex::Dialect::Cxx : regex::Dialect::JavaScript);
  if (memo.store) memo.store(key, regex::encode(verdict));
  return verdict;
}

// A program's solution in the cache. read() and expect() may run side by side.
class StoredSolution {
 public:
  explicit StoredSolution(Memo cache) : cache_(std::move(cache)) {}

  void read(const EngineOptions& options, link::Values& values, link::Linked& linked) {
    if (!cache_.load) return;
    key_ = solutionKey(values.program, options);
    if (const std::optional<std::string> bytes = cache_.load(key_))
      found_ = link::decodeSolution(*bytes, values, linked);
  }
  void expect(const link::Program& program, const link::Imports& imports, const link::FileRoles& files) {
    if (cache_.load) expected_ = surroundingsOf(program, imports, files);
  }
  [[nodiscard]] bool wasRead() const { return found_.has_value(); }
  [[nodiscard]] bool holds() const { return found_ == expected_; }
  void update(const link::Values& values, const link::Linked& linked) const {
    if (cache_.load && !holds()) cache_.store(key_, link::encodeSolution(values, linked, expected_));
  }

 private:
  Memo cache_;
  std::string key_;
  std::string expected_;              // today's surroundings
  std::optional<std::string> found_;  // those of the solution that was read; "" for a damaged one
};

}  // namespace

struct PartAnalysis::State {
  void link(std::span<const ir::Unit> units, const ir::ImportResolver& resolve);
  void requireParsed() const;
  void addServingFunctions();
  void analyse();
  [[nodiscard]] analysis::DeclaredMax declaredMax() const;
  [[nodiscard]] std::vector<EntryPoint> entryPoints() const;
  void endStage(std::string_view name) const {
    throwIfCancelled();
    if (options.onStageEnd) options.onStageEnd(name);
  }

  EngineOptions options;
  std::shared_ptr<const Knowledge> knowledge;
  std::optional<link::Program> program;
  std::optional<link::Values> values;
  link::Linked linked;
  std::optional<link::CallGraph> graph;
  std::optional<analysis::Code> code;
  std::optional<analysis::Analysis> analysis;
  std::optional<rules::Settings> settings;
};

analysis::DeclaredMax PartAnalysis::State::declaredMax() const {
  if (options.declaredSizes.empty()) return {};
  return [this](link::Name name, link::FileId file) -> std::optional<double> {
    for (const DeclaredSize& declared : options.declaredSizes) {
      if (declared.name == program->text(name) &&
          (!declared.appliesTo || declared.appliesTo(program->units()[file].path)))
        return declared.max;
    }
    return std::nullopt;
  };
}

void PartAnalysis::State::addServingFunctions() {
  static const models::Callback kHandler{.entry = "callback", .name = "{function}"};
  for (link::FunctionId id{0}; id < program->functions().size() && !options.servingFunctions.empty(); ++id) {
    const link::Function& function = program->function(id);
    if (function.parent != link::kNone &&
        std::ranges::binary_search(options.servingFunctions, analysis::locate(*program, function.node).span.begin))
      linked.unregistered.push_back({id, &kHandler, "earlier run"});
  }
}

void PartAnalysis::State::requireParsed() const {
  OutlinesNeeded needed;
  for (link::FileId file{0}; file < program->units().size(); ++file) {
    const ir::Unit& unit = program->units()[file];
    if ((unit.module->flags & ir::kOutline) != 0 && !linked.files.apart()[file]) needed.paths.push_back(unit.path);
  }
  if (!needed.paths.empty()) throw OutlinesNeeded(std::move(needed));
}

void PartAnalysis::State::link(std::span<const ir::Unit> units, const ir::ImportResolver& resolve) {
  knowledge = loadKnowledge(options);
  program.emplace(units, options.jobs);
  endStage("merge");
  // A preview's serving functions are no part of the key.
  StoredSolution stored(options.servingFunctions.empty() ? options.outcomes : Memo());
  std::optional<link::Imports> imports;
  inParallel(options.jobs, {[&] {
                              imports.emplace(*program, resolve);
                              linked.files =
                                  link::FileRoles(*program, *imports, knowledge->library, options.entryFiles);
                              stored.expect(*program, *imports, linked.files);
                            },
                            [&] { stored.read(options, values.emplace(*program, knowledge->library), linked); }});
  requireParsed();
  if (stored.holds()) {
    link::restoreProgram(*program, *values, linked);
  } else {
    if (stored.wasRead()) values.emplace(*program, knowledge->library);
    linked = {.files = std::move(linked.files)};
    link::linkProgram(*program, *values, *imports, options.entryFiles, linked);
  }
  addServingFunctions();
  endStage(stored.holds() ? "stored link" : "link");
  inParallel(options.jobs, {[&] { analyse(); }, [&] { stored.update(*values, linked); }});
}

void PartAnalysis::State::analyse() {
  graph.emplace(*values, linked, options.jobs);
  endStage("call graph");
  code.emplace(analysis::Code{*program, *values, linked, *graph});
  analysis::Tables::Declared tables;
  for (const TableSize& table : options.tables) tables.emplace_back(table.name, table.rows);
  std::string schema;  // one schema may be spread over several files
  for (const NamedText& file : options.prismaSchemas) schema += file.text + '\n';
  analysis.emplace(*code,
                   analysis::AnalysisOptions{options.focus,
                                             {options.exposures, options.quietEntryKinds, options.isDevelopmentTool},
                                             declaredMax(),
                                             std::move(tables),
                                             analysis::readPrismaSchema(schema),
                                             options.jobs});
  settings.emplace(rules::Settings{options.budgetMs, knowledge->costs, costs::findWork(*code),
                                   std::bind_front(judgeWithMemo, std::cref(options.memo))});
  endStage("contexts");
}

std::vector<EntryPoint> PartAnalysis::State::entryPoints() const {
  std::vector<EntryPoint> points;
  for (const link::EntryId entry : analysis->contexts.entries()) {
    // A route's middleware and its handler are one entry point to the user.
    EntryPoint point = analysis::entryPointOf(*code, analysis->contexts, entry);
    const bool repeats =
        !points.empty() && points.back().location == point.location && points.back().name == point.name;
    if (!repeats) points.push_back(std::move(point));
  }
  return points;
}

PartAnalysis::PartAnalysis(std::span<const ir::Unit> units, const ir::ImportResolver& resolve, EngineOptions options)
    : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
  state_->link(units, resolve);
}

PartAnalysis::~PartAnalysis() = default;

Outcome PartAnalysis::runRules() const {
  const EngineOptions& options = state_->options;
  Outcome outcome{.entryPoints = state_->entryPoints(), .unresolvedCalls = state_->graph->unresolvedCalls()};
  outcome.reach = measureReach(*state_->code, state_->analysis->contexts);
  for (const ModelParts& model : state_->knowledge->ownModels)
    outcome.usedModels.push_back(isUsed(*state_->code, model));
  if (!state_->linked.complete)
    outcome.problems.push_back({{}, "linking met its step limit, so some calls were not followed"});
  std::mutex lock;
  const auto run = [&](const rules::Rule& rule, summaries::Sizes& sizes) {
    rules::Check check(rule.id, *state_->analysis, *state_->settings, sizes);
    rule.run(check);
    const std::lock_guard guard(lock);
    for (auto& [node, finding] : check.findings) outcome.findings.push_back(std::move(finding));
    for (auto& [location, message] : check.problems) outcome.problems.push_back({location, std::move(message)});
    if (sizes.isExhausted())
      outcome.problems.push_back(
          {{}, fmt::format("`{}` met its step limit, so some sizes were not worked out", rule.id)});
  };
  // Rules that ask for the same measure need the same summaries, so they take turns on one thread.
  parallelFor(2, options.jobs, [&](size_t lane) {
    summaries::Sizes sizes(*state_->analysis);
    for (const rules::Rule& rule : rules::kRules) {
      if (rule.asksForBytes == (lane == 1) && std::ranges::count(options.rules, rule.id) > 0) run(rule, sizes);
    }
  });
  state_->endStage("rules");
  if (options.listsCosts) {
    summaries::Sizes sizes(*state_->analysis);
    rules::Check check("", *state_->analysis, *state_->settings, sizes);
    outcome.routeCosts =
        costs::costsOfRoutes(*state_->analysis, check.stalls(), check.prices, options.budgetMs, outcome.findings);
    state_->endStage("costs");
  }
  return outcome;
}

std::optional<Explanation> PartAnalysis::why(Location line) const {
  summaries::Sizes sizes(*state_->analysis);
  rules::Check check("", *state_->analysis, *state_->settings, sizes);
  return explainLine(check, line);
}

}  // namespace stallcheck
