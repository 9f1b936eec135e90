#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "report/formats.h"
#include "report/json_values.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace stallcheck::report {
namespace {

// GitHub keeps no more than these, and refuses an upload that is far over them.
constexpr size_t kMaxResults = 5000;
constexpr size_t kMaxFlowLocations = 100;
constexpr size_t kMaxRelatedLocations = 99;

constexpr std::string_view kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// Braces would be placeholders, and brackets could make a link.
std::string escaped(std::string_view text) {
  std::string result;
  const bool couldLink = text.find("](") != std::string_view::npos;
  for (const char byte : text) {
    if (byte == '{' || byte == '}') result += byte;
    if (couldLink && (byte == '[' || byte == ']' || byte == '\\')) result += '\\';
    result += byte;
  }
  return result;
}

Json message(std::string_view text) { return {{"text", escaped(printable(text))}}; }

std::string uriOf(std::string_view path) {
  std::string uri;
  for (const char byte : path) {
    const auto code = static_cast<unsigned char>(byte);
    const bool isPlain = std::isalnum(code) != 0 || std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return uri;
}

Json regionOf(const Place& place) {
  return {{"startLine", place.begin.line},
          {"startColumn", place.begin.column},
          {"endLine", place.end.line},
          {"endColumn", place.end.column}};
}

Json ruleToJson(const RuleInfo& rule) {
  std::string page;
  for (const char byte : rule.page) page.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  return {{"id", rule.id},
          {"shortDescription", message(rule.summary)},
          {"fullDescription", message(rule.summary)},
          {"help", {{"text", page}, {"markdown", page}}},
          {"properties", {{"tags", Json::array({"performance", "reliability"})}}}};
}

class Writer {
 public:
  Writer(const Report& report, std::string_view rootPrefix, std::span<const RuleInfo> rules)
      : report_(report), rootPrefix_(rootPrefix), rules_(rules) {}

  [[nodiscard]] Json result(const Finding& finding) const {
    std::string text = escaped(fmt::to_string(fmt::join(sentencesOf(finding, report_.budgetMs), " ")));
    Json related = Json::array();
    for (const Step& label : finding.labels) {
      if (related.size() == kMaxRelatedLocations) break;
      Json item = location(label);
      item["id"] = related.size() + 1;
      related.push_back(std::move(item));
      // GitHub shows a related location only when the message links to it.
      text +=
          fmt::format(" [Line {}]({}): {}.", label.place.begin.line, related.size(), escaped(printable(label.message)));
    }
    Json object{{"ruleId", finding.rule},
                {"ruleIndex", std::ranges::find(rules_, finding.rule, &RuleInfo::id) - rules_.begin()},
                {"level", nameOf(finding.severity)},
                {"message", {{"text", text}}},
                {"locations", Json::array({location(finding.place)})},
                {"partialFingerprints", {{"stallcheck/v1", finding.fingerprint}}}};
    if (!related.empty()) object["relatedLocations"] = std::move(related);
    if (finding.entry || !finding.trace.empty()) object["codeFlows"][0]["threadFlows"][0]["locations"] = flow(finding);
    if (finding.fix) object["fixes"][0] = fix(finding.place.file, *finding.fix);
    if (finding.cost) object["properties"]["cost"] = toJson(finding.cost);
    if (finding.witness) object["properties"]["witness"] = toJson(finding.witness);
    object["properties"]["evidence"] = toJson(finding.evidence);
    if (!finding.lowered.empty()) object["properties"]["lowered"] = finding.lowered;
    if (finding.stallMs) object["properties"]["stallMs"] = toJson(finding.stallMs);
    if (!finding.group.empty()) object["properties"]["group"] = finding.group;
    if (finding.entry) object["properties"]["exposure"] = nameOf(finding.entry->exposure);
    return object;
  }

  [[nodiscard]] Json invocation(size_t resultsLeftOut) const {
    Json notifications = Json::array();
    for (const Problem& problem : report_.problems) {
      Json& notification =
          notifications.emplace_back(Json{{"level", "warning"}, {"message", message(problem.message)}});
      if (!problem.file.empty()) notification["locations"][0] = location(problem.file, {{"startLine", problem.line}});
    }
    if (resultsLeftOut > 0) {
      const std::string text = fmt::format("{} of least weight were left out", counted(resultsLeftOut, "result"));
      notifications.push_back({{"level", "warning"}, {"message", message(text)}});
    }
    return {{"executionSuccessful", true}, {"toolExecutionNotifications", notifications}};
  }

 private:
  [[nodiscard]] Json artifact(const std::string& file) const {
    return {{"uri", uriOf(rootPrefix_ + file)}, {"uriBaseId", "%SRCROOT%"}};
  }

  [[nodiscard]] Json location(const std::string& file, Json region) const {
    Json object;
    object["physicalLocation"]["artifactLocation"] = artifact(file);
    object["physicalLocation"]["region"] = std::move(region);
    return object;
  }

  [[nodiscard]] Json location(const Place& place) const { return location(place.file, regionOf(place)); }

  [[nodiscard]] Json fix(const std::string& file, const Fix& fix) const {
    Json change{{"artifactLocation", artifact(file)}};
    for (const Edit& edit : fix.edits) {
      change["replacements"].push_back(
          {{"deletedRegion", regionOf(edit.place)}, {"insertedContent", {{"text", edit.text}}}});
    }
    return {{"description", message(fix.message)},
            {"artifactChanges", Json::array({change})},
            {"properties", {{"safety", fix.safe ? "safe" : "unsafe"}}}};
  }

  [[nodiscard]] Json location(const Step& step) const {
    Json object = location(step.place);
    object["message"] = message(step.message);
    return object;
  }

  [[nodiscard]] Json flow(const Finding& finding) const {
    std::vector<Step> steps;
    if (finding.entry) steps.push_back({finding.entry->place, finding.entry->name});
    steps.insert(steps.end(), finding.trace.begin(), finding.trace.end());
    steps.push_back({finding.place, finding.message});
    constexpr ptrdiff_t kHalf = kMaxFlowLocations / 2;
    if (steps.size() > kMaxFlowLocations) steps.erase(steps.begin() + kHalf, steps.end() - kHalf);
    Json locations = Json::array();
    for (const Step& step : steps) locations.emplace_back()["location"] = location(step);
    return locations;
  }

  const Report& report_;
  std::string rootPrefix_;
  std::span<const RuleInfo> rules_;
};

}  // namespace

std::string renderSarif(const Report& report, std::string_view rootPrefix, std::span<const RuleInfo> rules) {
  std::vector<const Finding*> kept = ranked(report.findings);
  kept.resize(std::min(kept.size(), kMaxResults));
  std::ranges::sort(kept);

  Json tool;
  tool["driver"] = {{"name", "stallcheck"}, {"semanticVersion", STALLCHECK_VERSION}, {"rules", Json::array()}};
  for (const RuleInfo& rule : rules) tool["driver"]["rules"].push_back(ruleToJson(rule));
  const Writer writer(report, rootPrefix, rules);
  return fmt::format(R"({{"$schema": "{}", "version": "2.1.0", "runs": [{{
  "tool": {},
  "invocations": [{}],
  "columnKind": "utf16CodeUnits",
  "results": {}
}}]}}
)",
                     kSchema, compact(tool), compact(writer.invocation(report.findings.size() - kept.size())),
                     listByLines(kept, [&](const Finding* finding) { return writer.result(*finding); }));
}

}  // namespace stallcheck::report
