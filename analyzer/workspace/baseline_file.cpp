#include <fmt/core.h>

#include <algorithm>

#include "config/config.h"
#include "report/json_values.h"
#include "source/files.h"
#include "support/error.h"
#include "workspace/baseline.h"

namespace stallcheck::workspace {
namespace {

using report::Json;

constexpr int kVersion = 1;

Json toJson(const Known& known) {
  return {{"file", known.file}, {"function", known.function},         {"rule", known.rule},
          {"code", known.code}, {"severity", nameOf(known.severity)}, {"entry", known.entry}};
}

std::optional<Known> fromJson(const Json& item) {
  const auto text = [&](const char* key) {
    const auto found = item.find(key);
    return found != item.end() && found->is_string() ? found->get<std::string>() : "";
  };
  const std::optional<Severity> severity = config::severityNamed(text("severity"));
  if (!severity || text("file").empty() || text("rule").empty() || text("code").empty()) return std::nullopt;
  return Known{text("file"), text("function"), text("rule"), text("code"), *severity, text("entry")};
}

}  // namespace

std::vector<Known> readBaseline(const std::filesystem::path& file) {
  const auto damaged = [&](std::string_view place, std::string_view reason) {
    return UserError(
        fmt::format("{}{}: {}; mend it, or delete it and run `stallcheck baseline`", file.string(), place, reason));
  };
  const source::Text text(source::readSettings(file));
  Json document;
  try {
    document = Json::parse(text.bytes());
  } catch (const Json::parse_error& error) {
    const uint32_t line = text.lineOf(static_cast<uint32_t>(error.byte - 1));
    throw damaged(fmt::format(":{}", line),
                  text.lineText(line).starts_with("<<<<<<<") ? "a merge conflict" : "not valid JSON");
  } catch (const Json::out_of_range&) {
    throw damaged("", "a number is too large");
  }
  const auto version = document.find("version");
  const auto findings = document.find("findings");
  if (version != document.end() && version->is_number() && *version > kVersion) {
    throw UserError(fmt::format("{}: version {} needs a later release of stallcheck", file.string(), version->dump()));
  }
  if (version == document.end() || *version != kVersion || findings == document.end() || !findings->is_array()) {
    throw damaged("", "not a baseline, which has a `version` and a list of `findings`");
  }
  std::vector<Known> known;
  for (const Json& item : *findings) {
    std::optional<Known> one = fromJson(item);
    if (!one)
      throw damaged("", fmt::format("finding {} lacks a valid `file`, `rule`, `code` or `severity`", known.size() + 1));
    known.push_back(std::move(*one));
  }
  return known;
}

void writeBaselineFile(const std::filesystem::path& file, std::vector<Known> known) {
  std::ranges::sort(known);
  source::writeWhole(file, fmt::format("{{\n  \"version\": {},\n  \"findings\": {}\n}}\n", kVersion,
                                       report::listByLines(known, toJson)));
}

}  // namespace stallcheck::workspace
