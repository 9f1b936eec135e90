#include "harness/bench.h"

#include <fmt/core.h>

#include <cstdlib>
#include <future>
#include <nlohmann/json.hpp>

#include "source/files.h"
#include "support/error.h"

namespace stallcheck {
std::span<const EmbeddedFile> harnessScripts();
}

namespace stallcheck::harness {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr size_t kQuotedBytes = 1500;

std::string compiler() {
  const char* named = std::getenv("CXX");
  return named != nullptr && *named != '\0' ? named : "c++";
}

Broken failure(std::string_view program, const process::Result& result) {
  std::string message = fmt::format("{} {}\n{}", program, result.describe(), result.err.substr(0, kQuotedBytes));
  message.erase(message.find_last_not_of('\n') + 1);
  return Broken(message);
}

}  // namespace

Bench::Bench() : scratch_(harnessScripts()) {
  const process::Result result = run({.arguments = {"node", script("machine.cjs")}});
  if (!result.succeeded()) {
    throw UserError(
        fmt::format("`measure` needs Node.js 18 or later on PATH, and {}", failure("`node`", result).what()));
  }
  machine_ = result.out;
}

fs::path Bench::newFolder() const {
  fs::path folder = scratch_.path() / fmt::format("folder-{}", ++folders_);
  fs::create_directory(folder);
  return folder;
}

process::Result Bench::run(process::Command command) const {
  command.ownGroup = true;
  if (command.directory.empty()) command.directory = scratch_.path();
  command.environment["TMPDIR"] = scratch_.path();  // so that what a killed child leaves there goes too
  process::Result result = process::run(command);
  if (result.interruption != 0) throw Interrupted(result.interruption);
  return result;
}

std::optional<std::string> Bench::lacksForCxx(const std::vector<std::string>& headers) const {
  if (const process::Result result = run({.arguments = {compiler(), "--version"}}); !result.succeeded()) {
    return fmt::format("there is no C++ compiler: `{}` {}; install one, or name it in CXX", compiler(),
                       result.describe());
  }
  for (const std::string& header : headers) {
    const std::string probe = fmt::format("#if !__has_include(<{}>)\n#error\n#endif\n", header);
    if (!run({.arguments = {compiler(), "-x", "c++", "-E", "-"}, .input = probe}).succeeded()) {
      return fmt::format("the compiler cannot find <{}>; install that library's development package", header);
    }
  }
  return std::nullopt;
}

std::vector<std::string> Bench::compile(const std::vector<fs::path>& sources, const Arguments& flags) const {
  std::vector<std::string> programs;
  std::vector<std::future<std::string>> compilations;
  for (const fs::path& source : sources) {
    programs.push_back(scratch_.path() / fmt::format("program-{}", programs.size()));
    Arguments arguments = {compiler(), "-std=c++20", "-O2", "-pthread", source, "-o", programs.back()};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    compilations.push_back(std::async(std::launch::async, [this, arguments] { return output(arguments); }));
  }
  for (auto& compilation : compilations) compilation.get();
  return programs;
}

std::string Bench::output(const Arguments& arguments) const {
  process::Result result = run({.arguments = arguments});
  if (!result.succeeded()) throw failure(fmt::format("`{}`", arguments.front()), result);
  return std::move(result.out);
}

std::vector<Run> Bench::drive(const Fixture& fixture, double size, const std::vector<Arguments>& servers,
                              const std::vector<std::string>& names) const {
  const fs::path input = fixture.folder / "input.mjs";
  const Json job = {{"commands", servers},
                    {"size", size},
                    {"input", fs::exists(input) ? input.string() : ""},
                    {"protocol", fixture.protocol},
                    {"setup", fixture.setup},
                    {"request", fixture.request},
                    {"ping", fixture.ping},
                    {"victim", fixture.victim},
                    {"clients", fixture.oneClientPerUnit ? size : 1},
                    {"watchMs", fixture.watchMs},
                    {"deadlineMs", fixture.deadlineMs}};
  const fs::path folder = scratch_.path() / "work";
  fs::remove_all(folder);
  fs::create_directory(folder);
  const process::Result result = run({.arguments = {"node", script("driver.mjs")},
                                      .directory = folder,
                                      .input = job.dump(-1, ' ', false, Json::error_handler_t::replace)});
  const Json measured = Json::parse(source::readFile(folder / "runs.json").bytes, nullptr, false);
  if (!result.succeeded() || !measured.is_array()) throw failure("the measuring client", result);
  std::vector<Run> runs;
  for (const Json& run : measured) {
    if (run.contains("error")) {
      throw Broken(fmt::format("`{}` at size {:.0f}: {}", names[runs.size()], size, run["error"].get<std::string>()));
    }
    runs.push_back({.size = size,
                    .stallMs = run.at("stallMs"),
                    .leastMs = run.at("leastMs"),
                    .loopMs = run.at("loopMs"),
                    .idlePingMs = run.at("idlePingMs"),
                    .utilisation = run.at("utilisation"),
                    .stopped = run.at("stopped"),
                    .status = run.at("status"),
                    .answer = run.at("answer")});
  }
  return runs;
}

}  // namespace stallcheck::harness
