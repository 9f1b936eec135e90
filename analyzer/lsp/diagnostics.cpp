#include "lsp/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace stallcheck::lsp {
namespace {

using nlohmann::json;

constexpr int kError = 1;
constexpr int kWarning = 2;
constexpr int kInformation = 3;

int severityOf(Severity severity) {
  if (severity == Severity::Note) return kInformation;
  return severity == Severity::Error ? kError : kWarning;
}

json positionOf(source::Position position) { return {{"line", position.line - 1}, {"character", position.column - 1}}; }

json diagnostic(source::Position begin, source::Position end, int severity, const std::string& message) {
  return {{"range", rangeOf(begin, end)}, {"severity", severity}, {"source", "stallcheck"}, {"message", message}};
}

}  // namespace

json rangeOf(source::Position begin, source::Position end) {
  return {{"start", positionOf(begin)}, {"end", positionOf(end)}};
}

json Diagnostics::of(const Project& project, const report::Finding& finding) const {
  std::string message = finding.message;
  json related = json::array();
  const auto addStep = [&](const report::Place& place, const std::string& text) {
    if (related_) {
      const json location = {{"uri", projects_.uriOf(project, place.file)}, {"range", rangeOf(place.begin, place.end)}};
      related.push_back({{"location", location}, {"message", text}});
    } else {
      message += fmt::format("\n{}:{}: {}", place.file, place.begin.line, text);
    }
  };
  if (!finding.help.empty()) message += "\nhelp: " + finding.help;
  if (finding.entry) addStep(finding.entry->place, "reached from " + finding.entry->name);
  for (const report::Step& step : finding.trace) addStep(step.place, step.message);
  for (const report::Step& label : finding.labels) addStep(label.place, label.message);

  json result = diagnostic(finding.place.begin, finding.place.end, severityOf(finding.severity), message);
  result["code"] = finding.rule;
  if (!related.empty()) result["relatedInformation"] = std::move(related);
  return result;
}

json Diagnostics::publication(const std::string& uri, const FileResult& file) const {
  json list = json::array();
  for (const report::Finding* finding : file.findings) list.push_back(of(*file.project, *finding));
  for (const Problem* problem : file.problems) {
    const source::Position start{std::max(problem->line, 1U), 1};
    list.push_back(diagnostic(start, start, kInformation, problem->message));
  }
  json parameters = {{"uri", uri}, {"diagnostics", std::move(list)}};
  if (file.document != nullptr && file.document->analysedAsShown()) parameters["version"] = file.document->version;
  return parameters;
}

}  // namespace stallcheck::lsp
