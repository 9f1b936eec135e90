#include "harness/libraries.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "harness/benchmark.h"
#include "harness/fit.h"
#include "harness/packages.h"
#include "harness/progress.h"
#include "harness/wording.h"
#include "report/terminal.h"
#include "source/files.h"
#include "support/error.h"

namespace stallcheck::harness {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view kHeading =
    "# What library calls cost. `stallcheck measure --calibrate --libraries` writes this file.\n"
    "# A call on size n takes fixed-ns + ns * n^exponent nanoseconds; the `worst` figures are of the shape named.\n";

// A bare name is resolved from the module that imports it, and a module given to --eval stands in the current folder.
constexpr std::string_view kStarter =
    "import { pathToFileURL } from 'node:url';"
    "const { main } = await import(pathToFileURL(process.argv[1]));"
    "await main(process.argv.slice(2), (name) => import(name));";

// A JSON string is a TOML string too, once it has no control characters.
std::string tomlString(std::string_view text) { return Json(report::printable(text)).dump(); }

std::vector<Benchmark> chosen(std::vector<Benchmark> benchmarks, const std::vector<std::string>& packages) {
  for (const std::string& package : packages) {
    if (std::ranges::count(benchmarks, package, &Benchmark::package) == 0)
      throw UserError(fmt::format("no benchmark is of the package `{}`", package));
  }
  std::erase_if(benchmarks, [&](const Benchmark& benchmark) {
    return !packages.empty() && std::ranges::count(packages, benchmark.package) == 0;
  });
  return benchmarks;
}

// Benchmarks in one folder share an installation.
std::map<fs::path, Packages> packagesFor(const Bench& bench, const std::vector<Benchmark>& benchmarks) {
  std::map<fs::path, std::set<std::string>> names;
  for (const Benchmark& benchmark : benchmarks)
    names[benchmark.file.parent_path()].insert(benchmark.packages.begin(), benchmark.packages.end());
  std::map<fs::path, Packages> packages;
  for (const auto& [folder, wanted] : names) packages[folder] = providePackages(bench, folder, wanted);
  return packages;
}

// An `Outcome` of scripts/time_library.mjs. Throws Broken.
Json timeInChild(const Bench& bench, const Benchmark& benchmark, const Packages& packages) {
  if (const auto lack = packages.lackOf(benchmark.packages)) throw Broken(*lack);
  const fs::path file = bench.newFolder() / "outcome.json";
  const process::Result result =
      bench.run({.arguments = {"node", "--input-type=module", "--eval", std::string(kStarter),
                               bench.script("time_library.mjs"), benchmark.file, benchmark.key, file},
                 .directory = packages.folder,
                 .environment = {{"NODE_ENV", "production"}},
                 .deadline = std::chrono::milliseconds(std::llround(benchmark.deadlineMs))});
  Json outcome = Json::parse(source::readFile(file).bytes, nullptr, false);
  if (outcome.contains("ordinary")) return outcome;
  const std::string step = outcome.contains("step") ? outcome["step"] : "while it started";
  if (outcome.contains("error"))
    throw Broken(fmt::format("it failed {}: {}", step, outcome["error"].get<std::string>()));
  if (result.ending == process::Ending::TimedOut)
    throw Broken(fmt::format("it was stopped after {}, {}", duration(benchmark.deadlineMs), step));
  throw Broken(fmt::format("it {} {}", result.describe(), step));
}

std::vector<Timing> timingsIn(const Json& points) {
  std::vector<Timing> timings;
  for (const Json& point : points) timings.push_back({point.at("size"), point.at("ns")});
  return timings;
}

std::string entryOf(const Benchmark& benchmark, const Packages& packages, const Json& outcome) {
  const std::vector<Timing> worst = timingsIn(outcome.at("worst"));
  const models::Price price = fitPrice(timingsIn(outcome.at("ordinary")), worst);
  std::string fields;
  const auto add = [&](std::string_view key, const auto& value) {
    fields += fmt::format("{}{} = {}", fields.empty() ? "" : ", ", key, value);
  };
  if (price.fixedNs > 0) add("fixed-ns", figure(price.fixedNs));
  if (price.ns > 0) add("ns", figure(price.ns));
  if (price.exponent != 1) add("exponent", price.exponent);
  if (price.worstNs != price.ns) {
    add("worst-ns", figure(price.worstNs));
    add("worst-exponent", price.worstExponent);
  }
  if (benchmark.perItem) add("unit", tomlString("items"));
  if (outcome.contains("yields")) add("yields", outcome["yields"].get<bool>());
  if (!benchmark.package.empty()) {
    const auto version = packages.versions.find(benchmark.package);
    add("package", tomlString(benchmark.package));
    add("version", tomlString(version != packages.versions.end() ? version->second : outcome.value("node", "")));
  }
  const std::string comment = benchmark.summary + (worst.empty() ? "" : "; worst: " + outcome.value("shape", ""));
  return fmt::format("{} = {{ {} }}  # {}\n", benchmark.key, fields, report::printable(comment));
}

}  // namespace

std::string calibrateLibraries(const Bench& bench, const std::vector<std::string>& folders,
                               const std::vector<std::string>& packages) {
  const std::vector<Benchmark> benchmarks = chosen(findBenchmarks(bench, folders), packages);
  Progress progress(benchmarks.size() + 1);
  progress.begin("packages");
  const std::map<fs::path, Packages> provided = packagesFor(bench, benchmarks);
  progress.end("done");

  std::string text = fmt::format("{}# Measured on {}.\n", kHeading, report::printable(bench.machine()));
  const std::string* group = nullptr;
  bool anyMeasured = false;
  for (const Benchmark& benchmark : benchmarks) {
    if (group == nullptr || *group != benchmark.group)
      text += fmt::format("\n[libraries.{}]\n", tomlString(benchmark.group));
    group = &benchmark.group;
    progress.begin(benchmark.key);
    try {
      const Packages& installed = provided.at(benchmark.file.parent_path());
      text += entryOf(benchmark, installed, timeInChild(bench, benchmark, installed));
      anyMeasured = true;
      progress.end("measured");
    } catch (const Broken& error) {
      text += fmt::format("# {} was skipped, since {}\n", benchmark.key, report::printable(error.what()));
      progress.end(fmt::format("skipped, since {}", error.what()));
    }
  }
  if (!anyMeasured) throw UserError("no benchmark could be measured");
  return text;
}

}  // namespace stallcheck::harness
