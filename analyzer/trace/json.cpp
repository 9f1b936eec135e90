#include "trace/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace stallcheck::trace {
namespace {

using report::Json;

constexpr int kVersion = 1;

double rounded(double value) { return std::round(value * 100) / 100; }

Json orNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json orNull(std::optional<int> number) { return number ? Json(*number) : Json(); }

Json withThread(Json object, const Thread& thread) {
  object["pid"] = thread.pid == 0 ? Json() : Json(thread.pid);
  object["thread"] = thread.id;
  object["profile"] = orNull(thread.profile);
  return object;
}

Json loopToJson(const Loop& loop) {
  return {{"p99Ms", loop.p99Ms ? Json(rounded(*loop.p99Ms)) : Json()},
          {"maxMs", rounded(loop.maxMs)},
          {"utilisation", rounded(loop.utilisation)}};
}

Json missingToJson(const std::optional<MissingLink>& link) {
  if (!link) return nullptr;
  return {{"link", link->kind}, {"message", link->message}, {"setting", link->setting}};
}

Json stallToJson(const Stall& stall) {
  Json stack = Json::array();
  for (const Frame& frame : stall.stack) {
    stack.push_back({{"file", frame.file}, {"line", frame.line}, {"function", frame.function}});
  }
  return withThread({{"durationMs", rounded(stall.durationMs)},
                     {"request", orNull(stall.request)},
                     {"route", orNull(stall.route)},
                     {"reachedFrom", orNull(stall.reachedFrom)},
                     {"stack", stack},
                     {"fingerprint", orNull(stall.fingerprint)},
                     {"missing", missingToJson(stall.missing)},
                     {"call", orNull(stall.call)},
                     {"ended", stall.ended}},
                    stall.thread);
}

Json sumToJson(const RouteSum& sum) {
  return {{"route", orNull(sum.route)},
          {"stalls", sum.stalls},
          {"totalMs", rounded(sum.totalMs)},
          {"maxMs", rounded(sum.maxMs)}};
}

Json processToJson(const Process& process) {
  return withThread({{"script", process.script}, {"listened", process.listened}, {"loop", loopToJson(process.loop)}},
                    process.thread);
}

Json commandToJson(const std::optional<Outcome>& command) {
  if (!command) return nullptr;
  return {{"status", orNull(command->status)}, {"signal", orNull(command->signal)}};
}

}  // namespace

std::string toJson(const Observation& observation, Json findings) {
  std::map<std::string, double> longest;
  std::map<Kind, std::vector<Stall>> stalls;
  for (const Stall& stall : observation.stalls) {
    longest[stall.fingerprint] = std::max(longest[stall.fingerprint], stall.durationMs);
    stalls[stall.kind].push_back(stall);
  }
  for (Json& finding : findings) {
    const auto observed = longest.find(finding.at("fingerprint"));
    finding["observedMs"] = observed == longest.end() ? Json() : Json(rounded(observed->second));
  }
  const auto listOf = [&](Kind kind) { return report::listByLines(stalls[kind], stallToJson); };
  return fmt::format(
      "{{\n  \"version\": {},\n  \"budgetMs\": {},\n  \"stalls\": {},\n  \"routes\": {},\n  \"startup\": {},\n"
      "  \"uncertain\": {},\n  \"findings\": {},\n  \"loop\": {},\n  \"processes\": {},\n  \"command\": {}\n}}\n",
      kVersion, observation.budgetMs, listOf(Kind::Serving), report::listByLines(observation.byRoute(), sumToJson),
      listOf(Kind::Startup), listOf(Kind::Uncertain), report::listByLines(findings, std::identity()),
      report::compact(loopToJson(observation.worstLoop())), report::listByLines(observation.processes, processToJson),
      report::compact(commandToJson(observation.command)));
}

}  // namespace stallcheck::trace
