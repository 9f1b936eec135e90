#include "analysis/exposure.h"

#include <fmt/core.h>

#include <algorithm>
#include <queue>

#include "analysis/exposure_signs.h"
#include "analysis/size.h"

namespace stallcheck::analysis {
namespace {

constexpr Audience kDevelopment{Exposure::Development, "under a condition that production does not meet"};
constexpr Audience kOperators{Exposure::Operator, "behind a check for the installation's operator"};
constexpr Audience kSignalled{Exposure::Operator, "when the process is sent a signal"};

// The longest pattern is the most exact.
const ExposurePattern* patternFor(const Entry& entry, std::span<const ExposurePattern> patterns) {
  const ExposurePattern* best = nullptr;
  const auto key = [](const ExposurePattern& one) { return std::pair(one.pattern.size(), one.exposure); };
  for (const ExposurePattern& pattern : patterns) {
    if (pattern.matches(entry.name) && (best == nullptr || key(pattern) > key(*best))) best = &pattern;
  }
  return best;
}

Audience declared(Exposure exposure) {
  if (exposure == Exposure::Development) return {exposure, "in development, as [exposure] says"};
  return {exposure, exposure == Exposure::Operator ? "for operators, as [exposure] says" : ""};
}

// A network or a child process can take any time, however seldom it is asked.
bool isOneCheapCall(const Finding& finding, const Code& code, NodeId node) {
  using Blocks = models::Blocks::Kind;
  constexpr double kCheapMs = 10;
  const link::ApiUse* use = code.graph.useAt(node);
  if (finding.rule != "sync-call" || finding.severity != Severity::Warning || use == nullptr || !use->api->blocks)
    return false;
  const Blocks kind = use->api->blocks->kind;
  const bool isRepeated = finding.cost && finding.cost->budgetReachedAt && finding.cost->unit != "bytes";
  return (kind == Blocks::Metadata || kind == Blocks::File || kind == Blocks::Cpu) && !isRepeated &&
         finding.stallMs.value_or(finding.weightMs) < kCheapMs;
}

}  // namespace

int Audience::rank() const {
  if (exposure == Exposure::Development) return 0;
  if (isQuiet) return 1;
  return 2 * static_cast<int>(exposure) - (isRare ? 1 : 0);
}

Exposures::Exposures(const Code& code, std::span<const Fact> facts, std::span<const Role> roles,
                     const ExposureOptions& options)
    : program_(code.program),
      graph_(code.graph),
      development_(findDevelopmentRegions(code, facts)),
      onSignal_(findSignalRegions(code, facts)),
      developmentFiles_(options.isDevelopmentTool ? std::vector<std::string_view>(roles.size())
                                                  : findDevelopmentFiles(code)),
      checkedFrom_(program_.functions().size(), kNone),
      functions_(program_.functions().size()) {
  const std::vector<bool> developmentFunctions = options.isDevelopmentTool
                                                     ? std::vector<bool>(functions_.size())
                                                     : findDevelopmentFunctions(code, development_, roles);
  const std::vector<OperatorCheck> checks = findOperatorChecks(code);
  for (const Entry& entry : graph_.entries()) {
    OperatorCheck check = checks[entries_.size()];
    const std::string_view ofFile = developmentFiles_[program_.fileOf(entry.site)];
    const ExposurePattern* pattern = patternFor(entry, options.patterns);
    Audience open;
    if (pattern != nullptr) {
      open = declared(pattern->exposure);
    } else if (development_.contains(entry.site) || developmentFunctions[program_[entry.site].function]) {
      open = {Exposure::Development, "from entry points that production does not register"};
    } else if (!ofFile.empty()) {
      open = {Exposure::Development, ofFile};
    } else if (entry.kind == "timer" || entry.kind == "queue") {
      open.exposure = Exposure::Internal;
    }
    if (open.exposure != Exposure::Public || pattern != nullptr) check = {};
    if (open.exposure == Exposure::Internal && isRareJob(code, entry))
      open = {Exposure::Internal, "in a job that runs a few times a day", true};
    Audience checked = check.place == OperatorCheck::Place::None ? open : kOperators;
    open.isQuiet = checked.isQuiet = std::ranges::count(options.quietKinds, entry.kind) > 0;
    entries_.push_back({open, check.place == OperatorCheck::Place::BeforeFunction ? checked : open, checked});
    if (check.place == OperatorCheck::Place::InFunction) checkedFrom_[entry.function] = check.from;
  }
}

// A condition around the whole function has had its say on the way in, where [exposure] can overrule it.
Audience Exposures::narrowed(Audience audience, NodeId node) const {
  if (audience.exposure == Exposure::Development) return audience;
  if (development_.contains(node) && !development_.contains(program_.functionAt(node).node)) return kDevelopment;
  // A shared library's timer also runs what a tool gives it.
  const std::string_view ofFile = developmentFiles_[program_.fileOf(node)];
  if (audience.exposure == Exposure::Internal && !ofFile.empty()) return {Exposure::Development, ofFile};
  if (onSignal_.contains(node) && audience.rank() > kSignalled.rank()) return kSignalled;
  return node >= checkedFrom_[program_[node].function] && audience.rank() > kOperators.rank() ? kOperators : audience;
}

void Exposures::spread(std::span<const EntryId> entries, const std::function<bool(const Edge&)>& serves) {
  std::queue<FunctionId> pending;
  const auto reach = [&](FunctionId function, const Audience& audience) {
    std::optional<Audience>& known = functions_[function];
    if (known && known->rank() >= audience.rank()) return;
    known = audience;
    pending.push(function);
  };
  const auto follow = [&](NodeId code, const Audience& audience) {
    for (const EdgeId id : graph_.outOf(program_[code].function)) {
      const Edge& edge = graph_[id];
      const bool isWithin = program_.is(code, Kind::Block) || program_.contains(code, edge.origin);
      // A function that only development makes is not there to be called in production.
      const bool isAbsent =
          development_.contains(program_.function(edge.callee).node) && !development_.contains(edge.origin);
      if (isWithin && serves(edge)) reach(edge.callee, isAbsent ? kDevelopment : narrowed(audience, edge.origin));
    }
  };
  for (const EntryId index : entries) {
    const Entry& entry = graph_.entries()[index];
    if (entry.loop == kNone) {
      reach(entry.function, entries_[index].inHandler);
    } else {
      loopEntries_.push_back(index);
      follow(entry.loop, entries_[index].inHandler);
    }
  }
  for (; !pending.empty(); pending.pop()) {
    const Audience audience = functions_[pending.front()].value_or(Audience());
    if (const NodeId body = program_.function(pending.front()).body; body != kNone) follow(body, audience);
  }
}

Audience Exposures::at(NodeId node) const {
  std::optional<Audience> widest = functions_[program_[node].function];
  for (const EntryId index : loopEntries_) {
    const NodeId loop = graph_.entries()[index].loop;
    const bool isAround = program_.contains(loop, node) && program_[loop].function == program_[node].function;
    if (isAround && (!widest || ofEntry(index).rank() > widest->rank())) widest = ofEntry(index);
  }
  if (widest) return narrowed(*widest, node);
  if (development_.contains(node)) return kDevelopment;
  const std::string_view ofFile = developmentFiles_[program_.fileOf(node)];
  return ofFile.empty() ? Audience() : Audience{Exposure::Development, ofFile};
}

bool Exposures::isWidest(EntryId entry) const {
  const std::optional<Audience>& widest = functions_[graph_.entries()[entry].function];
  return !widest || entries_[entry].inHandler.rank() >= widest->rank();
}

bool Exposures::isWidest(const Edge& edge) const {
  const std::optional<Audience>& widest = functions_[edge.callee];
  return !widest || at(edge.origin).rank() >= widest->rank();
}

void lowerByExposure(Finding& finding, const Code& code, NodeId node, const Audience& audience) {
  const auto lower = [&](Severity severity, std::string_view ground) {
    if (severity >= finding.severity) return;
    finding.severity = severity;
    finding.lowered = fmt::format("{}it runs only {}", ground, audience.reason);
  };
  if (audience.exposure == Exposure::Development) return lower(Severity::Note, "");
  const bool isOperators = audience.exposure == Exposure::Operator;
  // A pattern can stall on a few dozen characters, which an operator may well paste.
  if (isOperators && finding.evidence.size == "client" && finding.rule != "catastrophic-regex" &&
      finding.severity == Severity::Error) {
    const std::optional<Cost>& cost = finding.cost;
    const bool staysBelow =
        cost && cost->budgetReachedAt > (cost->unit == "bytes" ? assumed().operatorBytes : assumed().operatorItems);
    lower(staysBelow ? Severity::Note : Severity::Warning, "the size is an operator's choice, since ");
  }
  if ((isOperators || audience.isRare) && isOneCheapCall(finding, code, node))
    lower(Severity::Note, "it is one cheap call, and ");
}

}  // namespace stallcheck::analysis
