#include <fmt/format.h>

#include <cmath>

#include "report/formats.h"
#include "report/json_values.h"
#include "report/wording.h"

namespace stallcheck::report {
namespace {

constexpr int kVersion = 1;

// Whole numbers are written without a fraction.
Json number(double value) {
  constexpr double kLargestExact = 9e15;
  return std::abs(value) < kLargestExact && value == std::floor(value) ? Json(static_cast<int64_t>(value))
                                                                       : Json(value);
}

// Members are added one by one, since a braced list would build each of them twice.
Json objectWithRoom(size_t members) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(members);
  return object;
}

void addStart(Json& object, const Place& place) {
  object["file"] = place.file;
  object["line"] = place.begin.line;
  object["column"] = place.begin.column;
}

void addRange(Json& object, const Place& place) {
  addStart(object, place);
  object["endLine"] = place.end.line;
  object["endColumn"] = place.end.column;
}

Json stepsToJson(const std::vector<Step>& steps) {
  Json list = Json::array();
  for (const Step& step : steps) {
    Json& object = list.emplace_back(objectWithRoom(4));
    addStart(object, step.place);
    object["message"] = step.message;
  }
  return list;
}

Json entryToJson(const Entry& entry) {
  Json object = objectWithRoom(7);
  object["kind"] = entry.kind;
  object["name"] = entry.name;
  addStart(object, entry.place);
  object["framework"] = entry.framework;
  object["exposure"] = nameOf(entry.exposure);
  return object;
}

Json fixToJson(const Fix& fix) {
  Json edits = Json::array();
  for (const Edit& edit : fix.edits) {
    Json& object = edits.emplace_back(objectWithRoom(6));
    addRange(object, edit.place);
    object["text"] = edit.text;
  }
  return {{"safety", fix.safe ? "safe" : "unsafe"}, {"message", fix.message}, {"edits", std::move(edits)}};
}

Json findingToJson(const Finding& finding) {
  Json object = objectWithRoom(23);
  object["rule"] = finding.rule;
  object["severity"] = nameOf(finding.severity);
  addRange(object, finding.place);
  object["message"] = finding.message;
  object["help"] = finding.help;
  object["fingerprint"] = finding.fingerprint;
  object["entry"] = finding.entry ? entryToJson(*finding.entry) : Json();
  object["trace"] = stepsToJson(finding.trace);
  object["cost"] = toJson(finding.cost);
  object["witness"] = toJson(finding.witness);
  object["labels"] = stepsToJson(finding.labels);
  object["api"] = textOrNull(finding.api);
  object["function"] = textOrNull(finding.function);
  object["extent"] = {
      {"kind", nameOf(finding.extentKind)}, {"line", finding.extent.begin.line}, {"endLine", finding.extent.end.line}};
  object["evidence"] = toJson(finding.evidence);
  object["lowered"] = textOrNull(finding.lowered);
  object["stallMs"] = toJson(finding.stallMs);
  object["group"] = textOrNull(finding.group);
  object["fix"] = finding.fix ? fixToJson(*finding.fix) : Json();
  return object;
}

Json sizeToJson(const Route::Size& size) {
  Json object = objectWithRoom(9);
  object["name"] = size.name;
  object["origin"] = size.origin;
  object["expected"] = toJson(size.expected);
  object["max"] = toJson(size.max);
  object["unit"] = size.unit;
  object["judgedAt"] = number(size.judgedAt);
  addStart(object, size.source);
  return object;
}

Json termToJson(const Route::Term& term) {
  Json object = objectWithRoom(8);
  addStart(object, term.place);
  object["ms"] = number(term.ms);
  object["fingerprint"] = textOrNull(term.fingerprint);
  object["ns"] = number(term.ns);
  Json& factors = object["factors"] = Json::array();
  for (const RouteCost::Factor& factor : term.factors)
    factors.push_back({{"size", factor.size}, {"power", number(factor.power)}, {"log", factor.log}});
  object["trace"] = stepsToJson(term.trace);
  return object;
}

template <class Item>
Json listOf(const std::vector<Item>& items, Json (*convert)(const Item&)) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

Json routeToJson(const Route& route) {
  Json object = objectWithRoom(10);
  object["entry"] = entryToJson(route.entry);
  object["stallMs"] = number(route.stallMs);
  object["growth"] = route.growth;
  object["formula"] = route.formula;
  object["budgetReachedAt"] = toJson(route.budgetReachedAt);
  object["unit"] = textOrNull(route.unit);
  object["sizes"] = listOf(route.sizes, sizeToJson);
  object["terms"] = listOf(route.terms, termToJson);
  object["previousMs"] = toJson(route.previousMs);
  const auto [stalls, maxMs] = route.observed;
  object["observed"] = stalls == 0 ? Json() : Json{{"stalls", stalls}, {"maxMs", number(maxMs)}};
  return object;
}

Json problemToJson(const Problem& problem) {
  return {{"file", problem.file.empty() ? "." : problem.file}, {"line", problem.line}, {"message", problem.message}};
}

Json summaryToJson(const Report& report) {
  Json frameworks = Json::object();
  for (const auto& [framework, count] : countByFramework(report.entries)) frameworks[framework] = count;
  return {{"files", report.files},
          {"entryPoints", report.entries.size()},
          {"unresolvedCalls", report.unresolvedCalls},
          {"frameworks", frameworks},
          {"problems", report.problems.size()},
          {"minifiedFiles", report.minifiedFiles},
          {"componentFiles", report.componentFiles},
          {"silenced", report.silenced},
          {"baselined", report.baselined},
          {"staleBaseline", report.staleBaseline},
          {"serverFunctions", report.serverFunctions},
          {"reachedFunctions", report.reachedFunctions}};
}

std::string document(const Report& report, std::string_view listName, std::string_view list) {
  return fmt::format("{{\n  \"version\": {},\n  \"{}\": {},\n  \"problems\": {},\n  \"summary\": {}\n}}\n", kVersion,
                     listName, list, listByLines(report.problems, problemToJson), compact(summaryToJson(report)));
}

std::string_view gitlabSeverity(Severity severity) {
  if (severity == Severity::Error) return "critical";
  return severity == Severity::Warning ? "major" : "info";
}

}  // namespace

std::string compact(const Json& value) {
  std::string text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
  if (text.find("##[") == std::string::npos) return text;
  for (const char byte : std::exchange(text, {})) {
    // A CI runner would take `##[` in its log for a command.
    byte == '[' && text.ends_with("##") ? text += "\\u005b" : text += byte;
  }
  return text;
}

Json textOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json toJson(std::optional<double> value) { return value ? number(*value) : Json(); }

Json toJson(const Evidence& evidence) {
  return {{"path", textOrNull(evidence.path)}, {"size", textOrNull(evidence.size)}};
}

Json toJson(const std::optional<Cost>& cost) {
  if (!cost) return nullptr;
  Json object = objectWithRoom(3);
  object["growth"] = cost->growth;
  object["budgetReachedAt"] = toJson(cost->budgetReachedAt);
  object["unit"] = cost->unit;
  return object;
}

Json toJson(const std::optional<Witness>& witness) {
  if (!witness) return nullptr;
  Json pumps = Json::array();
  for (const Witness::Pump& pump : witness->pumps) pumps.push_back({{"prefix", pump.prefix}, {"pump", pump.pump}});
  return {{"pumps", pumps}, {"suffix", witness->suffix}};
}

std::string renderJson(const Report& report) {
  return document(report, "findings", listByLines(report.findings, findingToJson));
}

std::string renderEntriesJson(const Report& report) {
  return document(report, "entries", listByLines(report.entries, entryToJson));
}

std::string renderCostsJson(const Report& report) {
  return document(report, "routes", listByLines(report.routes, routeToJson));
}

std::string renderUnreachedJson(const Report& report) {
  const auto convert = [](const UnreachedFolder& folder) {
    Json outermost = Json::array();
    for (const Step& function : folder.outermost)
      outermost.push_back(
          {{"file", function.place.file}, {"line", function.place.begin.line}, {"name", function.message}});
    return Json{{"folder", folder.folder},
                {"functions", folder.functions},
                {"unreached", folder.unreached},
                {"entry", folder.glob},
                {"outermost", outermost}};
  };
  return document(report, "unreached", listByLines(report.unreached, convert));
}

std::string renderWhyJson(const Why& why) {
  return compact({{"version", kVersion},
                  {"file", why.line.file},
                  {"line", why.line.begin.line},
                  {"when", why.when},
                  {"entry", why.entry ? entryToJson(*why.entry) : Json()},
                  {"trace", stepsToJson(why.trace)},
                  {"sizes", stepsToJson(why.sizes)},
                  {"calls", stepsToJson(why.calls)},
                  {"findings", listOf(why.findings, findingToJson)}}) +
         '\n';
}

std::string renderRulesJson(std::span<const RuleInfo> rules) {
  const auto convert = [](const RuleInfo& rule) { return Json{{"id", rule.id}, {"summary", rule.summary}}; };
  return fmt::format("{{\n  \"version\": {},\n  \"rules\": {}\n}}\n", kVersion, listByLines(rules, convert));
}

std::string renderGitlab(const Report& report, std::string_view rootPrefix) {
  const auto convert = [&](const Finding& finding) {
    const Place& place = finding.place;
    // GitLab merges items with one fingerprint, even from the reports of two roots in one repository.
    return Json{{"description", fmt::to_string(fmt::join(sentencesOf(finding, report.budgetMs), " "))},
                {"check_name", finding.rule},
                {"fingerprint", std::string(rootPrefix) + finding.fingerprint},
                {"severity", gitlabSeverity(finding.severity)},
                {"location",
                 {{"path", std::string(rootPrefix) + place.file},
                  {"lines", {{"begin", place.begin.line}, {"end", place.end.line}}}}}};
  };
  return listByLines(report.findings, convert) + '\n';
}

}  // namespace stallcheck::report
