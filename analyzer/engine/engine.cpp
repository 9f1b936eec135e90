#include "engine/engine.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <tuple>
#include <utility>

#include "engine/keys.h"
#include "engine/knowledge.h"
#include "engine/part_analysis.h"
#include "rules/rules.h"
#include "support/embedded.h"
#include "support/parallel.h"

namespace stallcheck {

std::span<const EmbeddedFile> rulePages();

std::span<const RuleInfo> ruleCatalogue() {
  static const std::vector<RuleInfo> catalogue = [] {
    std::vector<RuleInfo> infos;
    for (const rules::Rule& rule : rules::kRules) {
      const auto page = std::ranges::find(rulePages(), std::string(rule.id) + "/README.md", &EmbeddedFile::path);
      infos.push_back({rule.id, rule.summary, page->text});
    }
    return infos;
  }();
  return catalogue;
}

std::vector<bool> findBundled(std::span<const ir::Unit> outlines, const ir::ImportResolver& resolve,
                              const EngineOptions& options) {
  const std::string key = options.outcomes.load ? bundledKey(outlines, resolve, options) : "";
  const std::optional<std::string> stored = key.empty() ? std::nullopt : options.outcomes.load(key);
  if (stored && stored->size() == outlines.size()) return {stored->begin(), stored->end()};
  const link::Program program(outlines, options.jobs);
  const link::FileRoles files(program, link::Imports(program, resolve), loadKnowledge(options)->library,
                              options.entryFiles);
  std::vector<bool> bundled;
  for (const link::Role role : files.roles()) bundled.push_back(role == link::Role::Bundled);
  if (!key.empty()) options.outcomes.store(key, std::string(bundled.begin(), bundled.end()));
  return bundled;
}

struct Engine::State {
  [[nodiscard]] EngineOptions optionsFor(const Part& part) const;
  uint32_t resolveLate(const Part& part, uint32_t from, std::string_view specifier);
  std::unique_ptr<PartAnalysis> link(const Part& part, std::vector<Outcome::LateImport>& late);
  std::optional<Outcome> recall(const Part& part, const std::string& key);
  Outcome analyse(const Part& part);
  void gather(std::vector<Outcome> outcomes);

  EngineOptions options;
  ir::ImportResolver resolve;
  std::mutex resolving;
  std::vector<Part> parts;
  Outcome whole;
  // The part that `why` was last asked about, or is likeliest to be.
  const Part* keptPart = nullptr;
  std::unique_ptr<PartAnalysis> kept;
};

EngineOptions Engine::State::optionsFor(const Part& part) const {
  EngineOptions own = options;
  for (std::vector<bool>* byUnit : {&own.entryFiles, &own.focus}) {
    const std::vector<bool> all = std::exchange(*byUnit, {});
    for (size_t index = 0; index < part.files.size() && !all.empty(); ++index)
      byUnit->push_back(all[part.files[index]]);
  }
  // Parts run side by side, so only the stages of the largest are timed.
  if (&part != parts.data()) own.onStageEnd = nullptr;
  return own;
}

uint32_t Engine::State::resolveLate(const Part& part, uint32_t from, std::string_view specifier) {
  const std::lock_guard guard(resolving);
  return part.indexOf(resolve(part.files[from], specifier));
}

std::unique_ptr<PartAnalysis> Engine::State::link(const Part& part, std::vector<Outcome::LateImport>& late) {
  const auto resolveInPart = [&](uint32_t from, std::string_view specifier) {
    if (const auto known = part.imports[from].find(specifier); known != part.imports[from].end()) return known->second;
    return late.emplace_back(Outcome::LateImport{from, std::string(specifier), resolveLate(part, from, specifier)})
        .file;
  };
  return std::make_unique<PartAnalysis>(part.units, resolveInPart, optionsFor(part));
}

std::optional<Outcome> Engine::State::recall(const Part& part, const std::string& key) {
  const std::optional<std::string> bytes = options.outcomes.load(key);
  std::optional<Outcome> outcome = bytes ? decodeOutcome(*bytes, part) : std::nullopt;
  const auto holds = [&](const Outcome::LateImport& late) {
    return resolveLate(part, late.from, late.specifier) == late.file;
  };
  if (!outcome || !std::ranges::all_of(outcome->lateImports, holds)) return std::nullopt;
  return outcome;
}

Outcome Engine::State::analyse(const Part& part) {
  const std::string key = options.outcomes.load ? outcomeKey(part, optionsFor(part)) : "";
  std::optional<Outcome> outcome = key.empty() ? std::nullopt : recall(part, key);
  const bool isEdited = part.indexOf(options.editedUnit) != ir::kNone;
  if (outcome && !isEdited) return std::move(*outcome);
  std::vector<Outcome::LateImport> late;
  std::unique_ptr<PartAnalysis> analysis = link(part, late);
  if (!outcome) {
    outcome = analysis->runRules();
    outcome->lateImports = std::move(late);
    if (!key.empty()) options.outcomes.store(key, encode(*outcome));
  }
  // The largest part is the slowest to link again.
  if (options.editedUnit == ir::kNone ? &part == parts.data() : isEdited)
    std::tie(keptPart, kept) = std::pair(&part, std::move(analysis));
  return std::move(*outcome);
}

template <typename Item, typename Projection>
static void dropRepeats(std::vector<Item>& items, const Projection& entryOf) {
  std::set<std::tuple<uint32_t, uint32_t, std::string>> seen;
  std::erase_if(items, [&](const Item& item) {
    const EntryPoint& entry = std::invoke(entryOf, item);
    return !seen.emplace(entry.location.file, entry.location.span.begin, entry.name).second;
  });
}

void Engine::State::gather(std::vector<Outcome> outcomes) {
  for (size_t index = 0; index < parts.size(); ++index) {
    Outcome& outcome = outcomes[index];
    outcome.eachLocation([&](Location& location) { location.file = parts[index].files[location.file]; });
    std::ranges::move(outcome.findings, std::back_inserter(whole.findings));
    std::ranges::move(outcome.problems, std::back_inserter(whole.problems));
    std::ranges::move(outcome.entryPoints, std::back_inserter(whole.entryPoints));
    std::ranges::move(outcome.routeCosts, std::back_inserter(whole.routeCosts));
    whole.unresolvedCalls += outcome.unresolvedCalls;
    std::ranges::move(outcome.reach, std::back_inserter(whole.reach));
  }
  // Executables share files.
  std::ranges::stable_sort(whole.reach, {},
                           [](const FileReach& file) { return std::pair(file.place.file, ~file.reached); });
  whole.reach.erase(std::ranges::unique(whole.reach, {}, &FileReach::place).begin(), whole.reach.end());
  dropRepeats(whole.entryPoints, std::identity());
  dropRepeats(whole.routeCosts, &RouteCost::entry);
  for (size_t model = 0; model < options.models.size(); ++model) {
    if (std::ranges::none_of(outcomes, [&](const Outcome& outcome) { return outcome.usedModels.at(model); })) {
      const std::string& path = options.models[model].name;
      whole.problems.push_back(
          {{}, "the model `" + path.substr(path.rfind('/') + 1) + "` matches nothing in the code", false});
    }
  }
  std::ranges::stable_sort(whole.routeCosts, std::greater(), &RouteCost::stallMs);
  // A macro or a template can put several nodes at one place.
  const auto place = [](const Finding& one) { return std::tie(one.location.file, one.location.span.begin, one.rule); };
  std::ranges::stable_sort(whole.findings, {}, [&](const Finding& one) {
    return std::tuple_cat(place(one), std::tuple(-static_cast<int>(one.severity)));
  });
  whole.findings.erase(std::ranges::unique(whole.findings, {}, place).begin(), whole.findings.end());
  const auto key = [](const EngineProblem& one) {
    return std::tie(one.location.file, one.location.span.begin, one.message);
  };
  std::ranges::sort(whole.problems, {}, key);
  whole.problems.erase(std::ranges::unique(whole.problems, {}, key).begin(), whole.problems.end());
}

// Timers do not count, since a tool has them too.
static bool servesOnlyDevelopment(const std::vector<Outcome>& outcomes) {
  bool hasDevelopment = false;
  for (const Outcome& outcome : outcomes) {
    for (const EntryPoint& entry : outcome.entryPoints) {
      if (entry.exposure != Exposure::Development && entry.kind != "timer") return false;
      hasDevelopment |= entry.exposure == Exposure::Development;
    }
  }
  return hasDevelopment;
}

Engine::Engine(std::span<const ir::Unit> units, const ir::ImportResolver& resolve, EngineOptions options)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.options = std::move(options);
  state.resolve = resolve;
  state.parts = splitIntoParts(units, resolve, state.options.jobs);
  if (state.options.onStageEnd) state.options.onStageEnd("imports");
  std::vector<Outcome> outcomes(state.parts.size());
  const auto analyse = [&](size_t index) { outcomes[index] = state.analyse(state.parts[index]); };
  parallelFor(outcomes.size(), state.options.jobs, analyse);
  if (servesOnlyDevelopment(outcomes)) {
    state.options.isDevelopmentTool = true;
    state.keptPart = nullptr;
    parallelFor(outcomes.size(), state.options.jobs, [&](size_t index) {
      if (!outcomes[index].entryPoints.empty()) analyse(index);
    });
  }
  state.gather(std::move(outcomes));
  if (state.options.onStageEnd) state.options.onStageEnd("packages");
}

Engine::~Engine() = default;

const std::vector<Finding>& Engine::findings() const { return state_->whole.findings; }
const std::vector<EngineProblem>& Engine::problems() const { return state_->whole.problems; }
const std::vector<EntryPoint>& Engine::entryPoints() const { return state_->whole.entryPoints; }
const std::vector<RouteCost>& Engine::routeCosts() const { return state_->whole.routeCosts; }
const std::vector<FileReach>& Engine::reach() const { return state_->whole.reach; }
size_t Engine::unresolvedCalls() const { return state_->whole.unresolvedCalls; }

std::optional<Explanation> Engine::why(Location line) const {
  const Part& part =
      *std::ranges::find_if(state_->parts, [&](const Part& each) { return each.indexOf(line.file) != ir::kNone; });
  std::optional<Explanation> answer;
  onLargeStack([&] {
    std::vector<Outcome::LateImport> late;
    if (state_->keptPart != &part)
      std::tie(state_->keptPart, state_->kept) = std::pair(&part, state_->link(part, late));
    answer = state_->kept->why({part.indexOf(line.file), line.span});
  });
  if (!answer) return answer;
  if (answer->entry) answer->entry->location.file = part.files[answer->entry->location.file];
  for (std::vector<Step>* steps : {&answer->trace, &answer->sizes, &answer->calls}) {
    for (Step& step : *steps) step.location.file = part.files[step.location.file];
  }
  return answer;
}

}  // namespace stallcheck
