#include "cxx_driver/driver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include <atomic>
#include "cxx_driver/commands.h"
#include "cxx_driver/merge.h"
#include "cxx_driver/preambles.h"
#include "cxx_driver/unit_store.h"
#include "ir/serialize.h"
#include "process/process.h"
#include "support/parallel.h"

namespace stallcheck::cxx_driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHelperName = "stallcheck-cxx";

std::optional<fs::path> findHelper() {
  std::vector<fs::path> candidates;
  if (const char* chosen = std::getenv("STALLCHECK_CXX"); chosen != nullptr && *chosen != '\0') {
    candidates = {fs::absolute(chosen)};
  } else {
    const fs::path folder = process::programPath().parent_path();
    candidates = {folder / kHelperName, folder / "../libexec/stallcheck" / kHelperName};
  }
  std::error_code error;
  const auto found = std::ranges::find_if(candidates, [&](const fs::path& path) { return fs::exists(path, error); });
  return found == candidates.end() ? std::nullopt : std::optional(*found);
}

// The cache is already kept apart by our sources. This catches a helper from another build, and unlike a time stamp it
// survives being installed again.
std::string versionOf(const fs::path& helper) {
  std::error_code error;
  return std::to_string(fs::file_size(helper, error));
}

Problem missingHelper(const std::vector<std::string>& files) {
  return {"", 1,
          fmt::format("{} C and C++ file{} not checked, because `stallcheck-cxx` is not installed; install Clang 19 "
                      "(on Debian: clang-19 libclang-19-dev libclang-cpp19-dev llvm-19-dev) and build stallcheck again",
                      files.size(), files.size() == 1 ? " was" : "s were")};
}

std::string_view firstLine(std::string_view text) { return text.substr(0, text.find('\n')); }

bool lacksHeader(const ir::Problem& problem) { return problem.message.find("file not found") != std::string::npos; }

// Apart from a missing header, which no preamble brings about.
bool hasErrors(const UnitReport& report) {
  return std::ranges::any_of(report.files, [](const UnitReport::File& file) {
    const std::optional<ir::Module> module = ir::deserialize(file.module);
    return !module || !std::ranges::all_of(module->problems, lacksHeader);
  });
}

// Tables of commands are often kept in such files, which the search does not list.
bool isIncludedPart(std::string_view file) { return file.ends_with(".def") || file.ends_with(".inc"); }

class Run {
 public:
  Run(const Request& request, const fs::path& helper)
      : request_(request),
        helper_(helper),
        commands_(request, result_.problems),
        store_(request.cache, request.root, versionOf(helper)) {}

  Result finish() && {
    summariseUnits(commands_.units());
    std::vector<std::string> loneHeaders;
    for (const std::string& file : std::set(request_.named.begin(), request_.named.end())) {
      if (isHeader(file) && !versions_.contains(file)) loneHeaders.push_back(file);
    }
    summariseUnits(loneHeaders);
    mergeVersions();
    adviseOnMissingHeaders();
    return std::move(result_);
  }

 private:
  struct Outcome {
    UnitStore::Files files;
    bool cached = false;
    std::string failure;
  };

  Outcome parse(const std::string& file, const Preambles::Preamble* preamble) {
    const UnitCommand command = commands_.commandFor(file);
    process::Command child = command.forHelper({helper_, request_.root, request_.root / file});
    if (preamble != nullptr)
      child.arguments.insert(child.arguments.end(), {"-Xclang", "-include-pch", "-Xclang", preamble->path});
    const process::Result ended = process::run(child);
    std::optional<UnitReport> report = ended.succeeded() ? decode(ended.out) : std::nullopt;
    // Headers that the unit itself does not include must be the cause of no error.
    if (preamble != nullptr && (!report || hasErrors(*report))) return parse(file, nullptr);
    if (!ended.succeeded()) {
      return {.failure = ended.describe() + (ended.err.empty() ? "" : fmt::format(" ({})", firstLine(ended.err)))};
    }
    if (!report) return {.failure = "gave an answer that this version cannot read"};
    if (preamble != nullptr) {
      report->inputs.insert(report->inputs.end(), preamble->inputs.begin(), preamble->inputs.end());
      const std::string scratch = fs::path(preamble->path).parent_path();
      std::erase_if(report->inputs, [&](const UnitReport::Input& input) { return input.path.starts_with(scratch); });
    }
    return {store_.store(command, std::move(*report))};
  }

  void summariseUnits(const std::vector<std::string>& units) {
    std::vector<Outcome> outcomes(units.size());
    parallelFor(units.size(), request_.jobs, [&](size_t unit) {
      if (std::optional<UnitStore::Files> files = store_.load(commands_.commandFor(units[unit])))
        outcomes[unit] = {std::move(*files), true};
    });
    std::vector<std::string> stale;
    for (size_t unit = 0; unit < units.size(); ++unit) {
      if (!outcomes[unit].cached) stale.push_back(units[unit]);
    }
    Preambles preambles(request_, commands_, helper_, stale);
    std::atomic<size_t> done = 0;
    parallelFor(units.size(), request_.jobs, [&](size_t unit) {
      if (outcomes[unit].cached) return;
      outcomes[unit] = parse(units[unit], preambles.of(units[unit]));
      if (request_.onProgress) request_.onProgress(++done, stale.size());
    });
    for (size_t unit = 0; unit < units.size(); ++unit) {
      const Outcome& outcome = outcomes[unit];
      ++(outcome.cached ? result_.cachedUnits : result_.parsedUnits);
      if (!outcome.failure.empty()) {
        result_.problems.push_back({units[unit], 1, fmt::format("not checked: {} {}", kHelperName, outcome.failure)});
      }
      filesOfUnits_.emplace_back();
      for (const UnitReport::File& file : outcome.files) {
        filesOfUnits_.back().push_back(file.path);
        std::vector<std::string>& digests = versions_[file.path];
        if (std::ranges::count(digests, file.module) == 0) digests.push_back(file.module);
      }
    }
  }

  // A problem of the whole run is listed before those of files.
  void adviseOnMissingHeaders() {
    if (commands_.hasDatabase()) return;
    std::set<std::string_view> lacking;
    for (const ir::Unit& unit : result_.units) {
      if (std::ranges::any_of(unit.module->problems, lacksHeader)) lacking.insert(unit.path);
    }
    const size_t harmed = std::ranges::count_if(filesOfUnits_, [&](const std::vector<std::string>& files) {
      return std::ranges::any_of(files, [&](const std::string& file) { return lacking.contains(file); });
    });
    if (harmed < 2 || harmed * 2 < filesOfUnits_.size()) return;
    result_.problems.push_back(
        {"", 1,
         fmt::format(
             "{} of {} C and C++ sources lack a header, so much of their code may not have been checked; write a "
             "compile database with `cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, `meson setup build` or "
             "`bear -- make`",
             harmed, filesOfUnits_.size())});
  }

  void mergeVersions() {
    const std::set<std::string> wanted(request_.files.begin(), request_.files.end());
    for (const auto& [file, digests] : versions_) {
      if (wanted.contains(file) || isIncludedPart(file)) result_.units.push_back({.path = file});
    }
    parallelFor(result_.units.size(), request_.jobs, [&](size_t index) {
      ir::Unit& unit = result_.units[index];
      std::vector<ir::Module> versions;
      for (const std::string& digest : versions_.at(unit.path)) {
        if (std::optional<ir::Module> version = ir::deserialize(store_.module(digest))) {
          versions.push_back(std::move(*version));
        }
      }
      if (versions.empty()) return;
      unit.module = std::make_shared<ir::Module>(versions.size() == 1 ? std::move(versions[0]) : merge(versions));
    });
    for (const ir::Unit& unit : result_.units) {
      if (unit.module) continue;
      result_.problems.push_back({unit.path, 1, fmt::format("not checked: {} is from another version", kHelperName)});
    }
    std::erase_if(result_.units, [](const ir::Unit& unit) { return !unit.module; });
  }

  const Request& request_;
  fs::path helper_;
  Result result_;
  Commands commands_;
  UnitStore store_;
  std::vector<std::vector<std::string>> filesOfUnits_;
  std::map<std::string, std::vector<std::string>> versions_;  // each file's modules by digest, in the units' order
};

}  // namespace

Result summarise(const Request& request) {
  if (request.files.empty()) return {};
  const std::optional<fs::path> helper = findHelper();
  if (!helper) return {.problems = {missingHelper(request.files)}};
  return Run(request, *helper).finish();
}

}  // namespace stallcheck::cxx_driver
