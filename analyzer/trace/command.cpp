#include "trace/command.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "report/formats.h"
#include "report/terminal.h"
#include "source/files.h"
#include "support/error.h"
#include "trace/json.h"
#include "trace/match.h"
#include "trace/missing_link.h"
#include "trace/naming.h"
#include "trace/recording.h"
#include "trace/text.h"

namespace stallcheck::trace {
namespace {

namespace fs = std::filesystem;
using report::Json;

// V8 names the frame of a pattern after all of its text.
constexpr size_t kLongestCall = 80;

void tell(std::string_view message) { fmt::print(stderr, "stallcheck: {}\n", report::printable(message)); }

Recording recordingOf(const TraceOptions& options) {
  if (options.profiles.empty()) return record(options.operands, options.budgetMs, options.root);
  std::vector<std::string> files = options.profiles;
  files.insert(files.end(), options.operands.begin(), options.operands.end());
  return readProfiles(files, options.budgetMs, options.root);
}

// A recording can take long to make, so it is reported even when the analysis fails.
std::optional<report::Report> analysisOf(const TraceOptions& options) {
  try {
    return options.check();
  } catch (const UserError& error) {
    tell(fmt::format("no stall can be tied to a finding: {}", error.what()));
    return std::nullopt;
  }
}

Prediction predictionFrom(const Json& finding) {
  Prediction prediction{.fingerprint = finding.at("fingerprint"),
                        .rule = finding.at("rule"),
                        .severity = finding.at("severity"),
                        .file = finding.at("file"),
                        .line = finding.at("line"),
                        .endLine = finding.at("endLine"),
                        .message = finding.at("message"),
                        .extent = finding.at("extent").at("kind"),
                        .extentLine = finding.at("extent").at("line"),
                        .extentEndLine = finding.at("extent").at("endLine")};
  Json steps = finding.at("labels");
  if (!finding.at("trace").empty()) steps.push_back(finding.at("trace").back());
  for (const Json& step : steps) prediction.related.push_back({step.at("file"), step.at("line")});
  return prediction;
}

// A stall that repeats asks about the same lines each time.
Why remembered(Why why) {
  using Answers = std::map<std::pair<std::string, uint32_t>, std::optional<report::Why>>;
  return [why = std::move(why), answers = std::make_shared<Answers>()](const std::string& file, uint32_t line) {
    const auto [known, isNew] = answers->try_emplace({file, line});
    if (isNew) known->second = why(file, line);
    return known->second;
  };
}

std::vector<Stall> explained(const std::vector<RecordedStall>& recorded, Naming& naming, const Why& why,
                             std::span<const Prediction> predictions, const fs::path& root) {
  std::map<std::string, source::Text> texts;
  const TextOf textOf = [&](const std::string& file) -> const source::Text& {
    const auto known = texts.find(file);
    return known != texts.end() ? known->second
                                : texts.emplace(file, source::readFile(root / file).bytes).first->second;
  };
  std::vector<Stall> stalls;
  for (const RecordedStall& one : recorded) {
    Stall& stall = stalls.emplace_back(naming.named(one));
    bool warned = false;
    if (const auto found = stall.kind == Kind::Startup ? std::nullopt : predictionOf(stall, predictions, textOf)) {
      stall.fingerprint = predictions[*found].fingerprint;
      warned = predictions[*found].severity != "note";
    }
    // The analysis has seen that this code does not yield.
    if (warned) stall.kind = Kind::Serving;
    if (!warned && stall.kind == Kind::Serving) stall.missing = missingLinkOf(stall, why, textOf);
    if (stall.kind == Kind::Uncertain) stall.fingerprint.clear();
    stall.call = report::shortened(stall.call, kLongestCall);
  }
  std::ranges::stable_sort(
      stalls, {}, [](const Stall& stall) { return std::tuple(!stall.fingerprint.empty(), -stall.durationMs); });
  return stalls;
}

}  // namespace

int runTrace(const TraceOptions& options) {
  if (options.operands.empty() && options.profiles.empty()) {
    throw UserError("name a command, as in `stallcheck trace -- node server.js`, or profiles with --from FILE...");
  }
  source::requireFolderOf(options.output);
  Recording recording = recordingOf(options);
  for (const std::string& refusal : recording.refusals) tell(refusal);
  if (recording.processes.empty() && !recording.refusals.empty()) return 2;
  for (const std::string& note : recording.notes) tell(note);

  const std::optional<report::Report> analysis = analysisOf(options);
  Json findings = analysis ? Json::parse(report::renderJson(*analysis)).at("findings") : Json::array();
  std::vector<Prediction> predictions;
  for (const Json& finding : findings) predictions.push_back(predictionFrom(finding));
  const Why why = remembered(
      [&](const std::string& file, uint32_t line) { return analysis ? options.why(file, line) : std::nullopt; });
  Naming naming(std::move(recording.declaredRoutes), analysis ? analysis->entries : std::vector<report::Entry>(), why);
  const Observation observation{.budgetMs = options.budgetMs,
                                .processes = std::move(recording.processes),
                                .stalls = explained(recording.stalls, naming, why, predictions, options.root),
                                .command = recording.command};

  const std::string ending = observation.command ? noteOn(*observation.command, options.operands.front()) : "";
  const bool asJson = options.format == "json";
  const std::string text =
      asJson ? toJson(observation, std::move(findings)) : toText(observation, predictions, options.root) + ending;
  if (options.output.empty()) {
    source::writeAll(observation.command ? STDERR_FILENO : STDOUT_FILENO, text);
  } else {
    source::writeWhole(options.output, text);
    source::writeAll(STDERR_FILENO, ending);
  }

  if (!recording.refusals.empty()) return 2;
  const bool stalled = std::ranges::count(observation.stalls, Kind::Serving, &Stall::kind) > 0;
  return stalled || (options.strict && observation.command && observation.command->failed()) ? 1 : 0;
}

}  // namespace stallcheck::trace
