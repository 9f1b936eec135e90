#include "harness/results.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "support/error.h"

namespace stallcheck::harness {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr int kVersion = 1;
constexpr std::array<std::string_view, 3> kVerdicts = {"confirmed", "refuted", "inconclusive"};

double rounded(double value) { return std::round(value * 100) / 100; }

OrderedJson pointToJson(const Run& run) {
  return {{"size", std::llround(run.size)},
          {"stallMs", rounded(run.stallMs)},
          {"leastMs", rounded(run.leastMs)},
          {"loopMs", rounded(run.loopMs)},
          {"idlePingMs", rounded(run.idlePingMs)},
          {"utilisation", rounded(run.utilisation)},
          {"stopped", run.stopped},
          {"status", run.status}};
}

Run pointFromJson(const OrderedJson& json) {
  return {.size = json.at("size"),
          .stallMs = json.at("stallMs"),
          .leastMs = json.at("leastMs"),
          .loopMs = json.at("loopMs"),
          .idlePingMs = json.at("idlePingMs"),
          .utilisation = json.at("utilisation"),
          .stopped = json.at("stopped"),
          .status = json.at("status")};
}

OrderedJson resultToJson(const Result& result) {
  const bool measured = !result.curves.empty();
  const std::optional<Growth>& growth = result.growth;
  OrderedJson fixes = OrderedJson::array();
  OrderedJson curves = OrderedJson::array();
  for (const Curve& curve : result.curves) {
    if (!curves.empty()) fixes.push_back({{"name", curve.form}, {"fixedMs", rounded(curve.points.back().stallMs)}});
    OrderedJson points = OrderedJson::array();
    for (const Run& point : curve.points) points.push_back(pointToJson(point));
    curves.push_back({{"form", curve.form}, {"points", points}});
  }
  OrderedJson json = {
      {"name", result.name},
      {"rule", result.rule},
      {"language", result.language},
      {"summary", result.summary},
      {"unit", result.unit},
      {"measures", result.timesVictim ? "victim" : "loop"},
      {"size", measured ? OrderedJson(std::llround(result.blocking().size)) : OrderedJson()},
      {"blockingMs", measured ? OrderedJson(rounded(result.blocking().stallMs)) : OrderedJson()},
      {"fixedMs", measured ? OrderedJson(rounded(result.worstFix().stallMs)) : OrderedJson()},
      {"stopped", measured && result.blocking().stopped},
      {"utilisation", measured ? OrderedJson(rounded(result.blocking().utilisation)) : OrderedJson()},
      {"exponent", growth ? OrderedJson(rounded(growth->exponent)) : OrderedJson()},
      {"base", growth && growth->base ? OrderedJson(rounded(*growth->base)) : OrderedJson()},
      {"budgetReachedAt", result.budgetReachedAt ? OrderedJson(std::llround(*result.budgetReachedAt)) : OrderedJson()},
      {"verdict", nameOf(result.verdict)},
      {"reason", result.reason.empty() ? OrderedJson() : OrderedJson(result.reason)},
      {"fixes", fixes},
      {"curves", curves}};
  if (!result.output.empty()) json["output"] = result.output;
  return json;
}

std::optional<double> numberAt(const OrderedJson& json, const char* key) {
  return json.at(key).is_null() ? std::nullopt : std::optional(json.at(key).get<double>());
}

Result resultFromJson(const OrderedJson& json) {
  const auto* verdict = std::ranges::find(kVerdicts, json.at("verdict").get<std::string>());
  if (verdict == kVerdicts.end()) throw UserError("it has an unknown verdict");
  Result result{.name = json.at("name"),
                .rule = json.at("rule"),
                .language = json.at("language"),
                .summary = json.at("summary"),
                .unit = json.at("unit"),
                .timesVictim = json.at("measures") == "victim",
                .verdict = static_cast<Verdict>(verdict - kVerdicts.begin()),
                .reason = json.at("reason").is_null() ? "" : json.at("reason").get<std::string>(),
                .output = json.value("output", ""),
                .budgetReachedAt = numberAt(json, "budgetReachedAt")};
  if (const auto exponent = numberAt(json, "exponent")) result.growth = {*exponent, numberAt(json, "base")};
  for (const OrderedJson& stored : json.at("curves")) {
    Curve curve{.form = stored.at("form")};
    for (const OrderedJson& point : stored.at("points")) curve.points.push_back(pointFromJson(point));
    const auto outOfRange = [](const Run& run) { return run.size < 1 || run.stallMs < 0; };
    if (curve.points.empty() || std::ranges::any_of(curve.points, outOfRange)) throw UserError("a curve is damaged");
    result.curves.push_back(std::move(curve));
  }
  if (result.curves.size() == 1) throw UserError("a fixture has no fix");
  return result;
}

}  // namespace

std::string_view nameOf(Verdict verdict) { return kVerdicts.at(static_cast<size_t>(verdict)); }

const Run& Result::worstFix() const {
  const auto lastStall = [](const Curve& curve) { return curve.points.back().stallMs; };
  return std::ranges::max_element(std::span(curves).subspan(1), {}, lastStall)->points.back();
}

std::string toJson(const Results& results) {
  OrderedJson fixtures = OrderedJson::array();
  for (const Result& result : results.fixtures) fixtures.push_back(resultToJson(result));
  const OrderedJson json = {
      {"version", kVersion}, {"budgetMs", results.budgetMs}, {"machine", results.machine}, {"fixtures", fixtures}};
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

Results fromJson(std::string_view name, std::string_view text) try {
  const OrderedJson json = OrderedJson::parse(text);
  if (json.at("version") != kVersion) throw UserError("it is of another version");
  Results results{.budgetMs = json.at("budgetMs"), .machine = json.at("machine")};
  if (results.budgetMs <= 0) throw UserError("its budget is not above zero");
  for (const OrderedJson& fixture : json.at("fixtures")) results.fixtures.push_back(resultFromJson(fixture));
  return results;
} catch (const std::exception& error) {
  throw UserError(fmt::format("{} is not what `measure --format json` writes: {}", name, error.what()));
}

}  // namespace stallcheck::harness
