// What a rule may ask, and how it reports. One Check serves one rule on one thread.
#pragma once

#include <fmt/core.h>

#include <map>
#include <optional>
#include <string>

#include "analysis/repeats.h"
#include "analysis/traces.h"
#include "analysis/wording.h"
#include "costs/stalls.h"
#include "finding/finding.h"
#include "models/costs.h"
#include "rules/rules.h"

namespace stallcheck::regex {
struct Verdict;
enum class Use : std::uint8_t;
}  // namespace stallcheck::regex

namespace stallcheck::rules {

using namespace costs;  // rules are written in its terms, and in those of the stages below it

struct Settings {
  double budgetMs;
  const models::Costs& costs;
  std::vector<Work> works;
  std::function<regex::Verdict(std::string_view pattern, std::string_view flags, regex::Use, ir::Language)> judge;
};

struct Report {
  NodeId node;
  Severity severity;  // on a serving path
  std::string message;
  std::string help;
  double weightMs = 0;
  std::optional<Cost> cost;
  CallChain chain;  // calls that the path must take
  std::vector<std::pair<NodeId, std::string>> labels;
  NodeId runsAt = kNone;                   // where the time is spent, when that is not `node`
  EntryId entry = kNone;                   // for work that a framework does before the handler
  Severity whenUnknown = Severity::Note;   // when no caller is known
  std::optional<Severity> whenStartingUp;  // nothing for no finding
  std::optional<Severity> anywhere;
  std::string sizeEvidence;
  std::string lowered;
  std::optional<double> stallMs;
  NodeId cause = kNone;
  Extent::Kind extent = Extent::Kind::Code;
  bool isCycle = false;  // all of the function around it is the work

  // Makes it a note, for this reason, unless it is one already.
  void lower(std::string reason);
};

class Check {
 public:
  Check(std::string_view rule, const Analysis& analysis, const Settings& settings, Sizes& sizes);

  // Whether it runs while serving, or its caller is unknown.
  [[nodiscard]] bool mayServe(NodeId node) const;
  // Whether a hazard here would be reported: it may serve, and PATH may lead to it.
  [[nodiscard]] bool matters(NodeId node) const { return contexts.followsFocus(node) && mayServe(node); }
  // Milliseconds for one unit of an operation of costs.toml, in the language of `node`.
  [[nodiscard]] double unitMs(NodeId node, std::string_view operation) const;
  [[nodiscard]] std::string name(NodeId node, std::string_view fallback) const {
    return quoted(program, node, fallback);
  }
  // The library call as users know it: "fs.readFileSync".
  [[nodiscard]] std::string apiName(const link::ApiUse& use) const;
  [[nodiscard]] std::string origin(const Size& size, Measure measure) const { return describe(program, size, measure); }
  // "reaches 100 ms at about 7,000 rows"
  [[nodiscard]] std::string reaches(const Cost& cost) const;
  // "20,000 rows, as handlers add to `orders` one row at a time"; "" when nothing was assumed.
  [[nodiscard]] std::string assumption(const Size& size, Measure measure) const;
  // Marks where a size's data and its bound come from.
  void explain(Report& report, const Size& size, Measure measure) const;

  // The one place where a cost and the sizes that it rests on become a severity. It explains each size too.
  // `ms` is the stall at the judged sizes.
  void weigh(Report& report, double ms, std::initializer_list<Size> judged, Measure measure);
  Stalls& stalls();

  // Keeps the worst report for each node. The result lets a rule add details, and is null when it was not kept.
  Finding* report(Report report);
  void problem(NodeId node, std::string message) { problems.emplace_back(locate(node), std::move(message)); }
  [[nodiscard]] Location locate(NodeId node) const { return analysis::locate(program, node); }

  const Analysis& analysis;
  const Settings& settings;
  const Code& code;
  const Program& program;
  const link::Values& values;
  const link::CallGraph& graph;
  const Contexts& contexts;
  const std::span<const Work> works;
  const double budgetMs;
  Sizes& sizes;
  Yields yields;
  Prices prices;

  std::map<NodeId, Finding> findings;
  std::vector<std::pair<Location, std::string>> problems;

 private:
  // The stall of the steps that pass the budget only together, when this report is at the costliest of them.
  std::optional<double> jointStall(const Report& report);

  std::string_view rule_;
  std::optional<Stalls> stalls_;
};

// A stall at a size that is only assumed, or that needs the shortest items, must pass the budget this many times.
inline constexpr double kMargin = 3;

// Error when a client decides it, warning when there is proof of the size, and else note.
Severity severityOf(const Size& size);

}  // namespace stallcheck::rules
