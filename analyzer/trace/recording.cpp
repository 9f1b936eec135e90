#include "trace/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <thread>

#include "process/scratch.h"
#include "report/json_values.h"
#include "source/files.h"
#include "support/error.h"

namespace stallcheck {
std::span<const EmbeddedFile> traceScripts();
}

namespace stallcheck::trace {
namespace {

namespace fs = std::filesystem;
using report::Json;

constexpr std::chrono::seconds kPatience{5};
constexpr std::string_view kOnlyNode = "`trace` measures only Node.js programs, not native ones";

// NODE_OPTIONS is split at spaces outside double quotes, within which a backslash escapes.
std::string requireOption(const fs::path& script) {
  std::string option = "--require \"";
  for (const char c : script.string()) option += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return option + '"';
}

// The Node.js of the first process that has a log, since a version manager may keep it off our PATH.
std::optional<std::string> tracedNode(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    std::string first;
    if (entry.path().extension() != ".log" || !std::getline(std::ifstream(entry.path()), first)) continue;
    if (const Json about = Json::parse(first, nullptr, false); about.contains("node")) return about["node"];
  }
  return std::nullopt;
}

// A native server would otherwise run to its end before its user learnt that nothing was measured.
std::jthread warnUnlessNodeStarts(const fs::path& folder) {
  return std::jthread([folder](const std::stop_token& ended) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, ended, kPatience, [] { return false; });
    if (!ended.stop_requested() && !tracedNode(folder)) {
      fmt::print(stderr, "stallcheck: no Node.js process has started yet; {}\n", kOnlyNode);
    }
  });
}

std::string nameOf(const std::string& file, const fs::path& root) {
  if (!fs::path(file).is_absolute()) return file;
  std::error_code ignored;
  const fs::path relative = fs::weakly_canonical(file, ignored).lexically_relative(root);
  return relative.empty() || *relative.begin() == ".." ? file : relative.generic_string();
}

void addProcess(Recording& recording, const Json& json, const fs::path& root) {
  const double totalMs = json.at("totalMs");
  const double utilisation = totalMs > 0 ? json.at("busyMs").get<double>() / totalMs : 0;
  recording.processes.push_back({.pid = json.at("pid"),
                                 .script = nameOf(json.at("script"), root),
                                 .listened = json.at("listened"),
                                 .loop = {json.at("p99Ms"), json.at("maxMs"), utilisation}});
  for (const Json& stall : json.at("stalls")) {
    std::vector<Frame> stack;
    for (const Json& frame : stall.at("stack")) {
      stack.push_back(
          {nameOf(frame.at("file"), root), frame.at("line"), frame.at("function"), frame.at("functionLine")});
    }
    recording.stalls.push_back({.durationMs = stall.at("durationMs"),
                                .pid = json.at("pid"),
                                .ended = stall.at("ended"),
                                .startup = stall.at("startup"),
                                .stack = std::move(stack),
                                .call = stall.at("call")});
  }
}

}  // namespace

Loop Recording::worstLoop() const {
  const bool anyListened = std::ranges::any_of(processes, &Process::listened);
  Loop worst;
  for (const Process& process : processes) {
    if (anyListened && !process.listened) continue;
    worst = {std::max(worst.p99Ms, process.loop.p99Ms), std::max(worst.maxMs, process.loop.maxMs),
             std::max(worst.utilisation, process.loop.utilisation)};
  }
  return worst;
}

Recording record(const std::vector<std::string>& command, double budgetMs, const fs::path& root) {
  const process::Scratch scratch(traceScripts());
  const std::string option = requireOption(scratch.path() / "preload.cjs");
  source::writeWhole(scratch.path() / "settings.json", report::compact({{"budgetMs", budgetMs}, {"option", option}}));
  const char* given = std::getenv("NODE_OPTIONS");

  Recording recording;
  {
    const std::jthread warning = warnUnlessNodeStarts(scratch.path());
    recording.ending =
        process::run({.arguments = command,
                      .environment = {{"NODE_OPTIONS", given != nullptr ? option + " " + given : option}},
                      .out = process::Output::Inherit,
                      .err = process::Output::Inherit,
                      .foreground = true});
  }
  const std::string outcome = fmt::format("`{}` {}", command.front(), recording.ending.describe());
  if (recording.ending.ending == process::Ending::NotStarted) throw UserError(outcome);
  const std::optional<std::string> node = tracedNode(scratch.path());
  if (!node) throw UserError(fmt::format("{} and ran no Node.js program; {}", outcome, kOnlyNode));

  const process::Result collected = process::run({.arguments = {*node, scratch.path() / "collect.cjs"},
                                                  .environment = {{"NODE_OPTIONS", std::nullopt}},
                                                  .ownGroup = true});
  const Json processes = Json::parse(collected.out, nullptr, false);
  if (!processes.is_array()) {
    throw UserError(fmt::format("cannot read the recording: `{}` {}\n{}", *node, collected.describe(), collected.err));
  }
  for (const Json& process : processes) addProcess(recording, process, root);
  return recording;
}

}  // namespace stallcheck::trace
