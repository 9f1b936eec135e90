#include "trace/recording.h"

#include <fmt/core.h>

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <thread>

#include "process/process.h"
#include "process/scratch.h"
#include "report/json_values.h"
#include "source/files.h"
#include "support/error.h"
#include "trace/family.h"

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

std::vector<Frame> framesFrom(const Json& list, const fs::path& root) {
  std::vector<Frame> frames;
  for (const Json& frame : list) {
    frames.push_back(
        {nameOf(frame.at("file"), root), frame.at("line"), frame.at("function"), frame.at("functionLine")});
  }
  return frames;
}

Share shareFrom(const Json& json) {
  Share share{.ms = json.at("ms")};
  if (json.contains("timer")) share.timer = json["timer"].get<std::string>();
  if (json.contains("request")) {
    const Json& request = json["request"];
    share.request = {request.at("method"), request.at("path"), request.at("mount"), request.at("pattern")};
  }
  return share;
}

Kind kindOf(const Json& stall) {
  if (stall.at("startup")) return Kind::Startup;
  return stall.value("mayBeSliced", false) ? Kind::Uncertain : Kind::Serving;
}

void addProcess(Recording& recording, const Json& json, const fs::path& root) {
  const Thread thread{json.at("pid"), json.at("thread"), json.value("profile", "")};
  const double totalMs = json.at("totalMs");
  Loop loop{.maxMs = json.at("maxMs"), .utilisation = totalMs > 0 ? json.at("busyMs").get<double>() / totalMs : 0};
  if (json.contains("p99Ms")) loop.p99Ms = json["p99Ms"].get<double>();
  recording.processes.push_back({thread, nameOf(json.at("script"), root), json.at("listened"), loop});
  for (const Json& route : json.at("routes")) recording.declaredRoutes.push_back(route);
  for (const Json& stall : json.at("stalls")) {
    RecordedStall recorded{.stall = {.durationMs = stall.at("durationMs"),
                                     .thread = thread,
                                     .kind = kindOf(stall),
                                     .ended = stall.at("ended"),
                                     .stack = framesFrom(stall.at("stack"), root),
                                     .call = stall.at("call")},
                           .awaiters = framesFrom(stall.at("awaiters"), root)};
    for (const Json& share : stall.at("shares")) recorded.shares.push_back(shareFrom(share));
    recording.stalls.push_back(std::move(recorded));
  }
}

Recording recordingPrintedBy(const std::string& node, const fs::path& script, const fs::path& root) {
  const process::Result result =
      process::run({.arguments = {node, script}, .environment = {{"NODE_OPTIONS", std::nullopt}}, .ownGroup = true});
  const Json json = Json::parse(result.out, nullptr, false);
  if (!json.is_object()) {
    throw UserError(fmt::format("the recording is read with Node.js, but `{}` {}{}{}", node, result.describe(),
                                result.err.empty() ? "" : ": ", result.err));
  }
  Recording recording{.notes = json.at("notes"), .refusals = json.at("refusals")};
  for (const Json& process : json.at("processes")) addProcess(recording, process, root);
  return recording;
}

Outcome outcomeOf(const process::Result& result) {
  // A shell or a package manager passes on its child's signal as a status.
  constexpr int kStatusOfSignals = 128;
  const bool exited = result.ending == process::Ending::Exited;
  const int signal = exited ? result.status - kStatusOfSignals : result.signal;
  return {.status = exited ? std::optional(result.status) : std::nullopt,
          .signal = exited ? std::nullopt : std::optional(result.signal),
          .interrupted = result.interruption != 0 && signal == result.interruption};
}

}  // namespace

Recording record(const std::vector<std::string>& command, double budgetMs, const fs::path& root) {
  const process::Scratch scratch(traceScripts());
  const std::string option = requireOption(scratch.path() / "preload.cjs");
  source::writeWhole(scratch.path() / "settings.json",
                     report::compact({{"budgetMs", budgetMs}, {"root", root.string()}, {"option", option}}));
  const char* given = std::getenv("NODE_OPTIONS");

  Family family(scratch.path().filename());
  process::Result result;
  {
    const std::jthread warning = warnUnlessNodeStarts(scratch.path());
    result = process::run({.arguments = command,
                           .environment = {{"NODE_OPTIONS", given != nullptr ? option + " " + given : option}},
                           .out = process::Output::Inherit,
                           .err = process::Output::Inherit,
                           .foreground = true,
                           .passOn = [&](int child, int signal) { family.passOn(signal, child); }});
  }
  family.awaitEnd(result.interruption);
  const std::string ending = fmt::format("`{}` {}", command.front(), result.describe());
  if (result.ending == process::Ending::NotStarted) throw UserError(ending);
  const std::optional<std::string> node = tracedNode(scratch.path());
  if (!node) throw UserError(fmt::format("{} and ran no Node.js program; {}", ending, kOnlyNode));

  Recording recording = recordingPrintedBy(*node, scratch.path() / "collect.cjs", root);
  recording.command = outcomeOf(result);
  return recording;
}

Recording readProfiles(const std::vector<std::string>& files, double budgetMs, const fs::path& root) {
  const process::Scratch scratch(traceScripts());
  source::writeWhole(scratch.path() / "settings.json",
                     report::compact({{"budgetMs", budgetMs}, {"root", root.string()}, {"files", files}}));
  return recordingPrintedBy("node", scratch.path() / "import.cjs", root);
}

}  // namespace stallcheck::trace
