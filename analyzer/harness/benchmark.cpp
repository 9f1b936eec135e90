#include "harness/benchmark.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/folders.h"
#include "source/files.h"
#include "support/error.h"

namespace stallcheck::harness {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view kEnding = ".bench.mjs";

std::string groupOf(const fs::path& file) { return file.stem().stem(); }

std::vector<Benchmark> load(const Bench& bench, const fs::path& file) {
  const fs::path listing = bench.newFolder() / "benchmarks.json";
  const process::Result result = bench.run(
      {.arguments = {"node", bench.script("list_benchmarks.mjs"), file, listing}, .deadline = std::chrono::minutes(1)});
  const Json listed = Json::parse(source::readFile(listing).bytes, nullptr, false);
  if (!listed.is_array()) {
    throw UserError(fmt::format("{}: {}", file.string(),
                                listed.is_string() ? listed.get<std::string>() : "loading it " + result.describe()));
  }
  std::vector<Benchmark> benchmarks;
  for (const Json& one : listed) {
    benchmarks.push_back({.file = file,
                          .group = groupOf(file),
                          .key = one.at("key"),
                          .summary = one.at("summary"),
                          .package = one.at("package"),
                          .packages = one.at("packages"),
                          .perItem = one.at("unit") == "items",
                          .deadlineMs = one.at("deadlineMs")});
  }
  return benchmarks;
}

}  // namespace

std::vector<Benchmark> findBenchmarks(const Bench& bench, const std::vector<std::string>& folders) {
  std::vector<fs::path> files = findBelow(
      folders, "*.bench.mjs", [](const fs::path& path) { return path.filename().string().ends_with(kEnding); });
  std::ranges::stable_sort(files, {}, groupOf);
  std::vector<Benchmark> benchmarks;
  for (const fs::path& file : files) {
    for (Benchmark& benchmark : load(bench, file)) {
      if (const auto twin = std::ranges::find(benchmarks, benchmark.key, &Benchmark::key); twin != benchmarks.end())
        throw UserError(fmt::format("{}: `{}` is in {} too", file.string(), benchmark.key, twin->file.string()));
      benchmarks.push_back(std::move(benchmark));
    }
  }
  return benchmarks;
}

}  // namespace stallcheck::harness
