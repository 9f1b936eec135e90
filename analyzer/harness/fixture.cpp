#include "harness/fixture.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/folders.h"
#include "models/table.h"
#include "source/files.h"
#include "support/error.h"

namespace stallcheck::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifest = "fixture.toml";
constexpr std::array kExtensions = {".mjs", ".cjs", ".js", ".cpp"};
constexpr double kDefaultWatchMs = 20;
constexpr double kDefaultDeadlineMs = 20'000;
constexpr double kLongestMs = 60'000;
constexpr double kLargestSize = 1e15;
constexpr double kMostClients = 500;

bool isProgram(const fs::path& file) { return std::ranges::count(kExtensions, file.extension()) > 0; }

fs::path serverIn(const fs::path& folder) {
  for (const char* extension : kExtensions) {
    if (fs::path file = (folder / "server") += extension; fs::exists(file)) return file;
  }
  throw UserError(fmt::format("{} holds no server.mjs, server.cjs, server.js or server.cpp", folder.string()));
}

std::vector<Form> formsIn(const fs::path& folder) {
  std::vector<Form> forms;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().stem();
    if (name != "blocking" && name != "fixed" && !name.starts_with("fixed-")) continue;
    if (entry.is_directory()) {
      forms.push_back({name, serverIn(entry.path())});
    } else if (isProgram(entry.path())) {
      forms.push_back({name, entry.path()});
    }
  }
  std::ranges::sort(forms, {}, &Form::name);
  if (forms.size() < 2 || forms[0].name != "blocking" || forms[1].name == "blocking") {
    throw UserError(fmt::format("{} needs one form named `blocking` and one or more named `fixed` or `fixed-NAME`",
                                folder.string()));
  }
  return forms;
}

std::string languageOf(const Fixture& fixture) {
  const auto isCxx = [](const Form& form) { return form.source.extension() == ".cpp"; };
  if (std::ranges::all_of(fixture.forms, isCxx)) return "cxx";
  if (std::ranges::none_of(fixture.forms, isCxx)) return "js";
  throw UserError(fmt::format("the forms in {} must all be in one language", fixture.folder.string()));
}

std::vector<double> sizesOf(const models::Table& table) {
  std::vector<double> sizes;
  for (const toml::node* node : table.each("sizes")) {
    const double size = node->value_or(0.0);
    if (size != std::floor(size) || size > kLargestSize || size <= (sizes.empty() ? 0 : sizes.back())) {
      table.fail(*node, "`sizes` must be whole numbers above zero, in rising order");
    }
    sizes.push_back(size);
  }
  if (sizes.empty()) table.fail("`sizes` is missing");
  return sizes;
}

double durationOf(const models::Table& table, std::string_view key, double fallback) {
  const double ms = table.number(key).value_or(fallback);
  if (!(ms >= 1 && ms <= kLongestMs))
    table.fail(*table.find(key), fmt::format("`{}` must be from 1 to {}", key, kLongestMs));
  return ms;
}

Fixture load(const fs::path& folder) {
  const std::string file = folder / kManifest;
  const toml::table document = models::parseToml(file, source::readSettings(file));
  const models::Table table(file, document,
                            {"summary", "rule", "unit", "sizes", "protocol", "setup", "request", "ping", "victim",
                             "clients", "watch-ms", "deadline-ms", "same-answer", "headers", "flags", "packages"});
  const auto textOr = [&](std::string_view key, const std::string& fallback) {
    return table.find(key) != nullptr ? table.text(key) : fallback;
  };
  const bool inLines = table.choice<bool>("protocol", {"http", "lines"});
  Fixture fixture{
      .folder = folder,
      .rule = textOr("rule", folder.parent_path().filename()),
      .summary = table.text("summary"),
      .unit = textOr("unit", "items"),
      .sizes = sizesOf(table),
      .forms = formsIn(folder),
      .protocol = inLines ? "lines" : "http",
      .setup = table.text("setup"),
      .request = table.text("request"),
      .ping = textOr("ping", inLines ? "ping" : "GET /health"),
      .victim = table.text("victim"),
      .oneClientPerUnit = table.choice<bool>("clients", {"one", "size"}),
      .watchMs = durationOf(table, "watch-ms", kDefaultWatchMs),
      .deadlineMs = durationOf(table, "deadline-ms", kDefaultDeadlineMs),
      .sameAnswer = table.find("same-answer") == nullptr || table.flag("same-answer"),
      .headers = table.texts("headers"),
      .flags = table.texts("flags"),
  };
  for (const std::string& name : table.texts("packages")) fixture.packages.insert(name);
  if (fixture.request.empty() && table.find("watch-ms") == nullptr) table.fail("give a `request`, or `watch-ms`");
  if (fixture.ping.empty()) table.fail("`ping` cannot be empty");
  if (fixture.oneClientPerUnit && fixture.sizes.back() > kMostClients) {
    table.fail(*table.find("clients"), fmt::format("there can be at most {} clients", kMostClients));
  }
  fixture.name = fixture.rule + "/" + folder.filename().string();
  fixture.language = languageOf(fixture);
  return fixture;
}

}  // namespace

std::vector<Fixture> findFixtures(const std::vector<std::string>& folders) try {
  const std::vector<fs::path> found =
      findBelow(folders, kManifest, [](const fs::path& path) { return fs::exists(path / kManifest); });
  std::vector<Fixture> fixtures;
  fixtures.reserve(found.size());
  for (const fs::path& folder : found) fixtures.push_back(load(folder));
  std::ranges::stable_sort(fixtures, {}, &Fixture::name);
  return fixtures;
} catch (const fs::filesystem_error& error) {
  throw UserError(fmt::format("cannot read {}: {}", error.path1().string(), source::describe(error.code())));
}

}  // namespace stallcheck::harness
