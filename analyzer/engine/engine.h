// Links modules, runs the analyses and the rules, and answers questions about the result.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "finding/route_cost.h"
#include "finding/rule_info.h"
#include "ir/unit.h"
#include "support/memo.h"

namespace stallcheck {

std::span<const RuleInfo> ruleCatalogue();

struct NamedText {
  std::string name;  // for messages
  std::string text;
};

// "`name` never exceeds `max`": a variable or field, in the files that `appliesTo` accepts (all, when empty).
struct DeclaredSize {
  std::string name;
  double max = 0;
  std::function<bool(std::string_view path)> appliesTo;
};

// The rows of a table or model, as the user gives them.
struct TableSize {
  std::string name;
  double rows = 0;
};

struct EngineOptions {
  double budgetMs = 100;
  unsigned jobs = 1;
  std::vector<std::string> rules;  // the rules to run
  std::vector<bool> entryFiles;    // by unit: its exported functions are request handlers; empty for none
  std::vector<bool> focus;         // by unit: it is under PATH; empty for all
  // For one unit alone: where those of its functions begin that are known to serve, in rising order.
  std::vector<uint32_t> servingFunctions;
  std::vector<NamedText> models;   // the project's own, in TOML
  std::optional<NamedText> costs;  // overrides of rules/costs.toml
  std::vector<NamedText> prismaSchemas;
  std::vector<DeclaredSize> declaredSizes;
  std::vector<TableSize> tables;  // a later one replaces an earlier one of the same name
  bool listsCosts = false;        // whether routeCosts() is wanted
  std::vector<ExposurePattern> exposures;
  bool isDevelopmentTool = false;  // the engine sets it when all that serves seems to be for development
  // Entry kinds whose level the project lowered. A path from any other kind is preferred for a finding.
  std::vector<std::string> quietEntryKinds;
  uint32_t editedUnit = ir::kNone;  // why() is likeliest to be asked about its part, which is therefore kept linked
  Memo memo;                        // for verdicts on patterns
  Memo outcomes;                    // for results that depend on many files
  std::function<void(std::string_view stage)> onStageEnd;  // for --timings; may be empty
};

struct EngineProblem {
  Location location;
  std::string message;
  bool failsStrict = true;
};

// The functions of one of the server's files, and how many of them some phase reaches.
struct FileReach {
  Location place;
  uint32_t functions = 0;
  uint32_t reached = 0;
  std::vector<Location> serving;
  std::vector<Step> unreached;  // the outermost of the rest, with their names
};

// Loading the models takes longer than analysing a small project, so it can be begun early. Throws as an Engine does.
void preloadModels(const EngineOptions& options);

// By outline: only browser code loads it.
std::vector<bool> findBundled(std::span<const ir::Unit> outlines, const ir::ImportResolver& resolve,
                              const EngineOptions& options);

// These units are outlines, and turn out to be more than browser code: a server loads them by a computed name, say.
struct OutlinesNeeded {
  std::vector<std::string> paths;
};

class Engine {
 public:
  // `units` must outlive the engine. Throws UserError for a bad model or cost file, and OutlinesNeeded.
  Engine(std::span<const ir::Unit> units, const ir::ImportResolver& resolve, EngineOptions options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // Sorted by file, offset and rule; one for each site and rule.
  [[nodiscard]] const std::vector<Finding>& findings() const;
  // Limits that the analysis met, and patterns that it could not judge. Units' own problems are in their modules.
  [[nodiscard]] const std::vector<EngineProblem>& problems() const;
  [[nodiscard]] const std::vector<EntryPoint>& entryPoints() const;
  // Worst first. Empty unless the options ask for them.
  [[nodiscard]] const std::vector<RouteCost>& routeCosts() const;
  [[nodiscard]] const std::vector<FileReach>& reach() const;
  [[nodiscard]] size_t unresolvedCalls() const;
  // `line` spans the line in question. Empty when it holds no code.
  [[nodiscard]] std::optional<Explanation> why(Location line) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stallcheck
