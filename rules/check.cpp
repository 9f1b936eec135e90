#include "rules/check.h"

#include <cmath>
#include <tuple>

namespace stallcheck::rules {
namespace {

constexpr double kLongestStallMs = 1e9;
constexpr double kClearMargin = 10;

std::string whyLowered(const Report& report, Phase phase, Severity severity) {
  if (severity < report.severity || (severity == Severity::Note && phase != Phase::Serving)) {
    if (phase == Phase::Once) return "it runs only once";
    if (phase == Phase::Unknown) return "no caller is known";
    if (phase != Phase::Serving) return "it is not seen to run while serving";
  }
  if (!report.lowered.empty() || severity != Severity::Note) return report.lowered;
  return report.sizeEvidence == "unknown" ? "the size of its data is not known"
                                          : "nothing shows that it passes the budget";
}

// Rules word their remedies in JavaScript's terms.
std::string inCxxTerms(std::string help) {
  constexpr std::pair<std::string_view, std::string_view> kTerms[] = {
      {"`setImmediate`", "a posted callback"},
      {"a Map or Set", "a hash table"},
      {"await a promise or an event for the change", "have the change wake the loop"}};
  for (const auto& [theirs, ours] : kTerms) {
    if (const size_t at = help.find(theirs); at != std::string::npos) help.replace(at, theirs.size(), ours);
  }
  return help;
}

}  // namespace

Check::Check(std::string_view rule, const Analysis& analysis, const Settings& settings, Sizes& sizes)
    : analysis(analysis),
      settings(settings),
      code(analysis.code),
      program(code.program),
      values(code.values),
      graph(code.graph),
      contexts(analysis.contexts),
      works(settings.works),
      budgetMs(settings.budgetMs),
      sizes(sizes),
      yields(code, analysis.flags),
      prices(code, settings.costs),
      rule_(rule) {}

bool Check::mayServe(NodeId node) const {
  const Phase phase = contexts.phaseOf(node);
  return phase <= Phase::Once || phase == Phase::Unknown;
}

double Check::unitMs(NodeId node, std::string_view operation) const {
  return settings.costs.milliseconds(program.languageOf(node), operation);
}

std::string Check::apiName(const link::ApiUse& use) const {
  std::string name = values.library[use.path].name;
  name.erase(std::min(name.find('#'), name.size()));
  if (name.find('*') == std::string::npos && !name.empty()) return name;
  // The model matched a pattern, so the last part is as the code spells it.
  const NodeId callee = values.resolve(program.isCall(use.node) ? Call(program, use.node).callee : use.node);
  if (program.is(callee, Kind::Global)) return std::string(program.textOf(callee));
  if (!program.is(callee, Kind::Member))
    return spell(program, program.isCall(use.node) ? CallSite(program, use.node).callee : use.node);
  return name.substr(0, name.rfind('.') + 1) + std::string(program.textOf(callee));
}

std::string Check::reaches(const Cost& cost) const {
  const double at = cost.budgetReachedAt.value_or(0);
  return fmt::format("reaches {} at about {}", durationText(budgetMs),
                     cost.unit == "bytes" ? bytesText(at) : countText(at) + " " + cost.unit);
}

void Check::explain(Report& report, const Size& size, Measure measure) const {
  const auto label = [&](NodeId node, std::string text) {
    const auto isThere = [&](const auto& other) { return other.first == node; };
    if (node != kNone && node != report.node && std::ranges::none_of(report.labels, isThere))
      report.labels.emplace_back(node, std::move(text));
  };
  label(size.source, size.origin == Origin::State ? "serving code adds to it here" : origin(size, measure));
  label(size.bound, "the limit is set here");
  if (size.origin == Origin::Unknown && size.bound == kNone) label(size.lostAt, "the size is not known from here on");
  label(size.mixedAt, "other data may be mixed up with it here");
  const Table* table = sizes.tableOf(size);
  const bool isDeclared =
      size.origin == Origin::Declared || (table != nullptr && table->writer == Table::Writer::Declared);
  const std::string_view evidence = !size.isProven()                                      ? "unknown"
                                    : size.expected < size.max && !isDeclared             ? "expected"
                                    : size.isClients() || size.origin == Origin::Inflated ? "client"
                                    : isDeclared                                          ? "declared"
                                    : size.grows()                                        ? "expected"
                                                                                          : "constant";
  // Of several sizes, the least certain one counts.
  constexpr std::string_view kByCertainty[] = {"", "constant", "client", "declared", "expected", "unknown"};
  if (std::ranges::find(kByCertainty, evidence) > std::ranges::find(kByCertainty, report.sizeEvidence))
    report.sizeEvidence = evidence;
  // One limit on a query or a collection clears all that is done with it. A client's fields each need their own.
  if (report.cause == kNone && size.grows()) report.cause = size.source;
}

Finding* Check::report(Report report) {
  const NodeId place = report.runsAt != kNone ? report.runsAt : report.node;
  const Phase phase = report.entry != kNone ? Phase::Serving : contexts.phaseOf(place);
  std::optional<Severity> severity = report.anywhere;
  if (phase == Phase::Serving) severity = report.severity;
  if (phase == Phase::Once) severity = report.whenStartingUp.value_or(Severity::Note);
  if (phase == Phase::Unknown) severity = report.whenUnknown;
  if (phase == Phase::StartUp && report.whenStartingUp && contexts.roleOf(place) == Role::Server &&
      !contexts.entries().empty())
    severity = report.whenStartingUp;
  if (!severity) return nullptr;
  severity = std::min(*severity, report.severity);

  const auto known = findings.find(report.node);
  if (known != findings.end() && known->second.severity > *severity) return nullptr;
  Route route =
      phase <= Phase::Once ? contexts.routeTo(place, report.chain) : Route{.touchesFocus = contexts.inFocus(place)};
  if (report.entry != kNone)
    route = {.entry = report.entry, .touchesFocus = contexts.inFocus(graph.entries()[report.entry].site)};

  // Two guesses, of the path and of the size, are no ground for a warning, unless a small part of that size would do.
  const bool isBeyondDoubt = report.cost && report.cost->growth == "n" && report.stallMs >= kClearMargin * budgetMs;
  if (const Severity most = report.sizeEvidence == "expected" && !isBeyondDoubt ? Severity::Note : Severity::Warning;
      route.guessed && severity > most) {
    severity = most;
    report.lowered = "a call on its path is a guess";
  }
  Finding finding{.rule = std::string(rule_),
                  .severity = *severity,
                  .location = locate(report.node),
                  .message = std::move(report.message),
                  .help = std::move(report.help)};
  if (program.languageOf(report.node) == ir::Language::Cxx) finding.help = inCxxTerms(std::move(finding.help));
  if (phase == Phase::Once) finding.message += "; it runs only once";
  if (phase == Phase::Unknown) finding.message += "; no caller is known";
  finding.lowered = whyLowered(report, phase, *severity);
  finding.evidence = {route.entry == kNone ? "" : route.guessed ? "guessed" : "exact", std::move(report.sizeEvidence)};
  if (report.stallMs || (report.weightMs > 0 && !std::isinf(report.weightMs) && finding.evidence.size != "unknown"))
    finding.stallMs = rounded(std::min(report.stallMs.value_or(report.weightMs), kLongestStallMs));
  if (report.cause != kNone) finding.cause = locate(report.cause);
  if (route.entry != kNone) finding.entry = entryPointOf(code, contexts, route.entry);
  finding.trace = traceOf(code, route);
  finding.inFocus = route.touchesFocus || contexts.inFocus(report.node);
  finding.weightMs = std::min(report.weightMs, kLongestStallMs);
  finding.cost = std::move(report.cost);
  const Exposures& exposures = contexts.exposures();
  lowerByExposure(finding, code, report.node,
                  report.entry != kNone ? exposures.beforeChecks(report.entry) : exposures.at(place));
  const auto rank = [](const Finding& one) {
    return std::tuple(one.severity, one.inFocus, -static_cast<long>(one.trace.size()), one.weightMs);
  };
  if (known != findings.end() && rank(known->second) >= rank(finding)) return nullptr;

  for (auto& [node, text] : report.labels) finding.labels.push_back({locate(node), std::move(text)});
  const NodeId work = report.isCycle ? program.functionAt(report.node).node : report.node;
  finding.extent = {report.extent, analysis::locate(program, work, Anchor::Cover::WithBody)};
  finding.function = enclosingName(program, report.node);
  finding.shape = shapeOf(program, report.node);
  if (const link::ApiUse* use = graph.useAt(report.node)) finding.api = apiName(*use);
  return &(findings[report.node] = std::move(finding));
}

}  // namespace stallcheck::rules
