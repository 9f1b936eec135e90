#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "config/config.h"
#include "source/files.h"
#include "source/text.h"
#include "support/error.h"

namespace stallcheck::config {
namespace {

namespace fs = std::filesystem;

// One key of the file with its value. Each accessor gives the value as one type, or throws with the line.
class Setting {
 public:
  using Readers = std::map<std::string, std::function<void(const Setting&)>>;

  Setting(const fs::path& file, std::string_view key, const toml::node& value)
      : file_(file), key_(key), value_(value) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool isTable() const { return value_.is_table(); }

  [[noreturn]] void reject(std::string_view reason) const {
    throw UserError(fmt::format("{}:{}: {}", file_.string(), value_.source().begin.line, reason));
  }

  [[nodiscard]] bool flag() const {
    if (!value_.is_boolean()) expected("true or false");
    return value_.as_boolean()->get();
  }

  [[nodiscard]] double positiveNumber() const {
    const double number = value_.is_number() ? value_.value_or(0.0) : 0;
    if (!std::isfinite(number) || number <= 0) expected("a number above 0, without quotes or unit");
    return number;
  }

  [[nodiscard]] double rowCount() const {
    const double number = value_.is_number() ? value_.value_or(-1.0) : -1;
    if (!std::isfinite(number) || number < 0) expected("a number of rows, without quotes");
    return number;
  }

  [[nodiscard]] std::string text() const {
    if (!value_.is_string() || value_.as_string()->get().empty()) expected("text in quotes");
    return value_.as_string()->get();
  }

  [[nodiscard]] fs::path path() const { return file_.parent_path() / text(); }

  [[nodiscard]] fs::path existingPath() const {
    if (std::error_code ignored; !fs::exists(path(), ignored))
      reject(fmt::format("{} does not exist", path().string()));
    return path();
  }

  [[nodiscard]] source::Glob glob() const {
    std::string pattern = text();
    try {
      return source::Glob(std::move(pattern));
    } catch (const UserError& error) {
      reject(error.what());
    }
  }

  void requireKnown(std::string_view what, std::string_view name, std::span<const std::string> known) const {
    if (std::ranges::count(known, name) == 0) reject(describeUnknown(what, name, known));
  }

  [[nodiscard]] Level level(const std::vector<std::string>& names = {"error", "warning", "note", "off"}) const {
    if (!value_.is_string()) expected(R"(a level in quotes, such as "warning")");
    requireKnown("level", text(), names);
    return severityNamed(text());
  }

  template <class Read>
  auto list(Read read) const {
    if (!value_.is_array())
      expected(isTable() ? fmt::format("a list; write [[{}]]", key_) : R"(a list, as in ["a", "b"])");
    std::vector<std::decay_t<std::invoke_result_t<Read, Setting>>> items;
    for (const toml::node& item : *value_.as_array()) items.push_back(std::invoke(read, Setting(file_, key_, item)));
    return items;
  }

  [[nodiscard]] std::vector<Setting> members() const {
    if (!isTable()) expected(fmt::format("a table; write [{}] with its keys below", key_));
    std::vector<Setting> settings;
    for (const auto& [key, value] : *value_.as_table()) settings.emplace_back(file_, key.str(), value);
    return settings;
  }

  // TOML reads the bare key `fs.existsSync` as two tables.
  [[nodiscard]] std::vector<Setting> dottedMembers() const {
    std::vector<Setting> settings;
    for (const Setting& member : members()) {
      if (!member.isTable()) {
        settings.push_back(member);
        continue;
      }
      for (const Setting& inner : member.dottedMembers()) {
        settings.emplace_back(file_, member.key_ + '.' + inner.key_, inner.value_);
      }
    }
    return settings;
  }

  void readMembers(const Readers& readers) const {
    std::vector<std::string> keys;
    for (const auto& [key, read] : readers) keys.push_back(key);
    for (const Setting& member : members()) {
      member.requireKnown("key", member.key(), keys);
      readers.at(member.key())(member);
    }
  }

 private:
  [[noreturn]] void expected(std::string_view what) const { reject(fmt::format("`{}` must be {}", key_, what)); }

  const fs::path& file_;
  std::string key_;
  const toml::node& value_;
};

void requireEntryKind(const Setting& setting, std::string_view kind) {
  const std::vector<std::string> kinds{"http", "socket", "rpc", "queue", "lambda", "timer", "callback"};
  setting.requireKnown("kind of entry point", kind, kinds);
}

Levels::Table readLevels(const Setting& table, const std::function<void(const Setting&)>& checkKey) {
  Levels::Table levels;
  for (const Setting& member : table.dottedMembers()) {
    checkKey(member);
    levels[member.key()] = member.level();
  }
  return levels;
}

Override readOverride(const Setting& table, std::span<const std::string> ruleIds) {
  const auto readRule = [&](const Setting& item) {
    item.requireKnown("rule", item.text(), ruleIds);
    return item.text();
  };
  const auto readKind = [](const Setting& item) {
    requireEntryKind(item, item.text());
    return item.text();
  };
  Override override;
  std::optional<Level> level;
  table.readMembers({
      {"paths", [&](const Setting& value) { override.paths = value.list(&Setting::glob); }},
      {"rules", [&](const Setting& value) { override.rules = value.list(readRule); }},
      {"apis", [&](const Setting& value) { override.apis = value.list(&Setting::text); }},
      {"entry-kinds", [&](const Setting& value) { override.entryKinds = value.list(readKind); }},
      {"level", [&](const Setting& value) { level = value.level(); }},
  });
  if (!level) table.reject("an override needs a `level`");
  if (override.paths.empty() && override.rules.empty() && override.apis.empty() && override.entryKinds.empty()) {
    table.reject("an override needs `paths`, `rules`, `apis` or `entry-kinds`");
  }
  override.level = *level;
  return override;
}

Size readSize(const Setting& setting) {
  if (!setting.isTable()) return {.name = setting.key(), .max = setting.positiveNumber()};
  Size size{.name = setting.key()};
  setting.readMembers({
      {"max", [&](const Setting& value) { size.max = value.positiveNumber(); }},
      {"paths", [&](const Setting& value) { size.paths = value.list(&Setting::glob); }},
  });
  if (size.max == 0) setting.reject(fmt::format("the size of `{}` needs a `max`", size.name));
  return size;
}

TableSizes readTables(const Setting& table) {
  TableSizes sizes;
  for (const Setting& member : table.dottedMembers()) {
    double& rows = sizes[tableKey(member.key())];
    rows = std::max(rows, member.rowCount());
  }
  return sizes;
}

std::vector<ExposurePattern> readExposures(const Setting& table) {
  std::vector<ExposurePattern> patterns;
  Setting::Readers readers;
  for (const Exposure exposure : {Exposure::Development, Exposure::Operator, Exposure::Internal, Exposure::Public}) {
    readers[std::string(nameOf(exposure))] = [&patterns, exposure](const Setting& value) {
      for (std::string& pattern : value.list(&Setting::text)) patterns.push_back({std::move(pattern), exposure});
    };
  }
  table.readMembers(readers);
  return patterns;
}

toml::table parse(const fs::path& file) {
  // Dotted keys nest without limit, and toml++ walks them by recursion.
  constexpr size_t kMostDots = 1000;
  const source::Text text(source::readSettings(file));
  for (uint32_t line = 1; line <= text.lineCount(); ++line) {
    if (std::cmp_greater(std::ranges::count(text.lineText(line), '.'), kMostDots)) {
      throw UserError(
          fmt::format("{}:{}: the line has more than the limit of {} dots", file.string(), line, kMostDots));
    }
  }
  try {
    return toml::parse(text.bytes());
  } catch (const toml::parse_error& error) {
    throw UserError(
        fmt::format("{}:{}: not valid TOML: {}", file.string(), error.source().begin.line, error.description()));
  }
}

}  // namespace

Config load(const fs::path& file, std::span<const std::string> ruleIds) {
  const toml::table document = parse(file);
  const auto anyKey = [](const Setting&) {};
  const auto kindKey = [](const Setting& member) { requireEntryKind(member, member.key()); };
  const auto ruleKey = [&](const Setting& member) { member.requireKnown("rule", member.key(), ruleIds); };
  const auto override = [&](const Setting& table) { return readOverride(table, ruleIds); };
  Config config;
  const Setting::Readers readers{
      {"budget", [&](const Setting& value) { config.budgetMs = value.positiveNumber(); }},
      {"fail-on", [&](const Setting& value) { config.failOn = value.level({"error", "warning", "never"}); }},
      {"level", [&](const Setting& value) { config.lowestShown = value.level({"error", "warning", "note"}); }},
      {"strict", [&](const Setting& value) { config.strict = value.flag(); }},
      {"force-exclude", [&](const Setting& value) { config.forceExclude = value.flag(); }},
      {"exclude", [&](const Setting& value) { config.excludes = value.list(&Setting::glob); }},
      {"entry", [&](const Setting& value) { config.entries = value.list(&Setting::glob); }},
      {"baseline", [&](const Setting& value) { config.baseline = value.path(); }},
      {"build-dir", [&](const Setting& value) { config.buildFolder = value.path(); }},
      {"cache-dir", [&](const Setting& value) { config.cacheDirectory = value.path(); }},
      {"costs", [&](const Setting& value) { config.costs = value.existingPath(); }},
      {"models", [&](const Setting& value) { config.models = value.list(&Setting::existingPath); }},
      {"rules", [&](const Setting& value) { config.levels.rules = readLevels(value, ruleKey); }},
      {"apis", [&](const Setting& value) { config.levels.apis = readLevels(value, anyKey); }},
      {"entry-kinds", [&](const Setting& value) { config.levels.entryKinds = readLevels(value, kindKey); }},
      {"overrides", [&](const Setting& value) { config.levels.overrides = value.list(override); }},
      {"tables", [&](const Setting& value) { config.tables = readTables(value); }},
      {"table-sizes", [&](const Setting& value) { config.exportedTables = readTableSizes(value.existingPath()); }},
      {"exposure", [&](const Setting& value) { config.exposures = readExposures(value); }},
      {"sizes",
       [&](const Setting& value) {
         std::ranges::transform(value.members(), std::back_inserter(config.sizes), readSize);
       }},
  };
  Setting(file, "", document).readMembers(readers);
  return config;
}

}  // namespace stallcheck::config
