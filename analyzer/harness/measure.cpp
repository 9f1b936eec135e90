#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "harness/bench.h"
#include "harness/calibrate.h"
#include "harness/commands.h"
#include "harness/experiment.h"
#include "harness/formats.h"
#include "harness/libraries.h"
#include "harness/packages.h"
#include "harness/progress.h"
#include "source/files.h"
#include "support/error.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedMeasurements();
}

namespace stallcheck::harness {
namespace {

constexpr int kSignalStatusBase = 128;

void write(const MeasureOptions& options, std::string_view text) {
  if (!options.output.empty()) return source::writeWhole(options.output, text);
  const std::error_code error = source::writeAll(STDOUT_FILENO, text);
  if (error && error != std::errc::broken_pipe) throw UserError("cannot write the results: " + source::describe(error));
}

// Takes fixtures or their results.
template <class Item>
std::vector<Item> chosen(std::vector<Item> items, const MeasureOptions& options) {
  for (const std::string& rule : options.rules) {
    if (std::ranges::count(items, rule, &Item::rule) == 0)
      throw UserError(fmt::format("no fixture is of the rule `{}`", rule));
  }
  std::erase_if(items, [&](const Item& item) {
    return (!options.rules.empty() && std::ranges::count(options.rules, item.rule) == 0) ||
           (!options.language.empty() && item.language != options.language);
  });
  if (items.empty()) throw UserError("no fixture matches");
  return items;
}

int report(const Results& results, const MeasureOptions& options) {
  const auto render = options.format == "json" ? toJson : options.format == "html" ? toHtml : toTable;
  write(options, render(results));
  return std::ranges::count(results.fixtures, Verdict::Refuted, &Result::verdict) > 0 ? 1 : 0;
}

// What stands in the way of running it, if anything. When its packages have to be installed, it moves in beside them.
std::optional<std::string> equip(Fixture& fixture, const Bench& bench) {
  if (fixture.language == "cxx") return bench.lacksForCxx(fixture.headers);
  const Packages packages = providePackages(bench, fixture.folder, fixture.packages);
  if (packages.folder != fixture.folder) {
    const std::filesystem::path copy = packages.folder / "fixture";
    std::filesystem::copy(fixture.folder, copy, std::filesystem::copy_options::recursive);
    for (Form& form : fixture.forms) form.source = copy / form.source.lexically_relative(fixture.folder);
    fixture.folder = copy;
  }
  return packages.lackOf(fixture.packages);
}

std::string costsFile(const MeasureOptions& options) {
  if (!options.rules.empty() || options.format != "text")
    throw UserError("--calibrate writes a costs file, so it takes no --rule or --format");
  if (!options.libraries) {
    if (!options.folders.empty()) throw UserError("--calibrate takes a folder only with --libraries");
    return calibrate(Bench(), options.language);
  }
  if (options.language == "cxx") throw UserError("--libraries measures only JavaScript");
  return calibrateLibraries(Bench(), options.folders, options.packages);
}

int measure(const MeasureOptions& options) {
  std::vector<Fixture> fixtures = chosen(findFixtures(options.folders), options);
  Results results{.budgetMs = options.budgetMs};
  bool anyBroken = false;
  {
    const Bench bench;
    Progress progress(fixtures.size());
    results.machine = bench.machine();
    for (Fixture& fixture : fixtures) {
      progress.begin(fixture.name);
      Result result{fixture.name,    fixture.rule, fixture.language,
                    fixture.summary, fixture.unit, !fixture.victim.empty()};
      try {
        if (const auto lack = equip(fixture, bench)) {
          result.reason = "skipped, since " + *lack;
        } else {
          measureInto(result, fixture, bench, options.budgetMs, [&](const std::string& step) { progress.step(step); });
        }
        progress.end(result.curves.empty() ? result.reason : nameOf(result.verdict));
      } catch (const Broken& error) {
        anyBroken = true;
        const std::string message = error.what();
        const size_t lineEnd = message.find('\n');
        result.reason = "could not run: " + message.substr(0, lineEnd);
        if (lineEnd != std::string::npos) result.output = message.substr(lineEnd + 1);
        progress.end("could not run");
      }
      results.fixtures.push_back(std::move(result));
    }
  }
  const int status = report(results, options);
  const bool noneRan =
      std::ranges::all_of(results.fixtures, [](const Result& result) { return result.curves.empty(); });
  return anyBroken || noneRan ? 2 : status;
}

}  // namespace

int runMeasure(const MeasureOptions& options) try {
  if (options.libraries && !options.calibrate) throw UserError("--libraries needs --calibrate");
  if (!options.packages.empty() && !options.libraries) throw UserError("--package needs --calibrate --libraries");
  if (!options.from.empty()) {
    if (options.calibrate || !options.folders.empty()) throw UserError("--from takes neither --calibrate nor folders");
    Results results = fromJson(options.from, source::readSettings(options.from));
    results.fixtures = chosen(std::move(results.fixtures), options);
    return report(results, options);
  }
  source::requireFolderOf(options.output);
  if (!options.calibrate) return measure(options);
  write(options, costsFile(options));
  return 0;
} catch (const Broken& error) {
  throw UserError(error.what());
} catch (const Interrupted& interrupted) {
  std::fputs("stallcheck: interrupted\n", stderr);
  return kSignalStatusBase + interrupted.signal;
}

std::string measuredCostOf(std::string_view rule) {
  const EmbeddedFile& file = shippedMeasurements().front();
  return toMarkdown(fromJson(file.path, file.text), rule);
}

}  // namespace stallcheck::harness
