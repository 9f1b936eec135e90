#include "trace/command.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "report/json_values.h"
#include "report/terminal.h"
#include "source/files.h"
#include "support/error.h"
#include "trace/match.h"
#include "trace/recording.h"
#include "trace/text.h"

namespace stallcheck::trace {
namespace {

namespace fs = std::filesystem;
using report::Json;

constexpr int kVersion = 1;

// A recording can take long to make, so it is reported even when the analysis fails.
Json findingsOf(const TraceOptions& options) {
  try {
    return Json::parse(options.checkAsJson()).at("findings");
  } catch (const UserError& error) {
    fmt::print(stderr, "stallcheck: no stall can be tied to a finding: {}\n", report::printable(error.what()));
    return Json::array();
  }
}

Prediction predictionFrom(const Json& finding) {
  Prediction prediction{.rule = finding.at("rule"),
                        .severity = finding.at("severity"),
                        .file = finding.at("file"),
                        .line = finding.at("line"),
                        .endLine = finding.at("endLine"),
                        .message = finding.at("message"),
                        .api = finding.at("api").is_null() ? "" : finding.at("api").get<std::string>()};
  Json steps = finding.at("labels");
  if (!finding.at("trace").empty()) steps.push_back(finding.at("trace").back());
  for (const Json& step : steps) prediction.related.push_back({step.at("file"), step.at("line")});
  return prediction;
}

void match(std::vector<Stall>& stalls, std::span<const Prediction> predictions, const fs::path& root) {
  std::map<std::string, source::Text> texts;
  const TextOf textOf = [&](const std::string& file) -> const source::Text& {
    const auto known = texts.find(file);
    return known != texts.end() ? known->second
                                : texts.emplace(file, source::readFile(root / file).bytes).first->second;
  };
  for (Stall& stall : stalls) {
    if (!stall.startup) stall.finding = predictionOf(stall, predictions, textOf);
  }
  std::ranges::stable_sort(stalls, {},
                           [](const Stall& stall) { return std::tuple(stall.finding.has_value(), -stall.durationMs); });
}

double rounded(double value) { return std::round(value * 100) / 100; }

Json loopToJson(const Loop& loop) {
  return {{"p99Ms", rounded(loop.p99Ms)}, {"maxMs", rounded(loop.maxMs)}, {"utilisation", rounded(loop.utilisation)}};
}

Json stallToJson(const Stall& stall, const Json& findings) {
  Json stack = Json::array();
  for (const Frame& frame : stall.stack)
    stack.push_back({{"file", frame.file}, {"line", frame.line}, {"function", frame.function}});
  return {{"durationMs", rounded(stall.durationMs)},
          {"stack", stack},
          {"fingerprint", stall.finding ? findings[*stall.finding].at("fingerprint") : Json()},
          {"call", stall.call.empty() ? Json() : Json(stall.call)},
          {"ended", stall.ended},
          {"pid", stall.pid}};
}

std::string toJson(const Recording& recording, Json findings, double budgetMs) {
  for (Json& finding : findings) finding["observedMs"] = nullptr;
  Json stalls = Json::array();
  Json startup = Json::array();
  for (const Stall& stall : recording.stalls) {
    (stall.startup ? startup : stalls).push_back(stallToJson(stall, findings));
    // The longest comes first.
    if (stall.finding && findings[*stall.finding]["observedMs"].is_null())
      findings[*stall.finding]["observedMs"] = rounded(stall.durationMs);
  }
  const auto processToJson = [](const Process& process) {
    return Json{{"pid", process.pid},
                {"script", process.script},
                {"listened", process.listened},
                {"loop", loopToJson(process.loop)}};
  };
  const process::Result& ending = recording.ending;
  const bool exited = ending.ending == process::Ending::Exited;
  const Json command = {{"status", exited ? Json(ending.status) : Json()},
                        {"signal", exited ? Json() : Json(ending.signal)}};
  return fmt::format(
      "{{\n  \"version\": {},\n  \"budgetMs\": {},\n  \"stalls\": {},\n  \"startup\": {},\n  \"findings\": {},\n"
      "  \"loop\": {},\n  \"processes\": {},\n  \"command\": {}\n}}\n",
      kVersion, budgetMs, report::listByLines(stalls, std::identity()), report::listByLines(startup, std::identity()),
      report::listByLines(findings, std::identity()), report::compact(loopToJson(recording.worstLoop())),
      report::listByLines(recording.processes, processToJson), report::compact(command));
}

}  // namespace

int runTrace(const TraceOptions& options) {
  if (options.command.empty()) throw UserError("name the command to run, as in `stallcheck trace -- node server.js`");
  source::requireFolderOf(options.output);
  Recording recording = record(options.command, options.budgetMs, options.root);

  Json findings = findingsOf(options);
  std::vector<Prediction> predictions;
  for (const Json& finding : findings) predictions.push_back(predictionFrom(finding));
  match(recording.stalls, predictions, options.root);

  const std::string text = options.format == "json" ? toJson(recording, std::move(findings), options.budgetMs)
                                                    : toText(recording, predictions, options);
  if (options.output.empty()) {
    source::writeAll(STDERR_FILENO, text);
  } else {
    source::writeWhole(options.output, text);
    source::writeAll(STDERR_FILENO, noteOnEnding(recording, options));
  }
  return std::ranges::all_of(recording.stalls, &Stall::startup) ? 0 : 1;
}

}  // namespace stallcheck::trace
