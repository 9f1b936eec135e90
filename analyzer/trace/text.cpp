#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/terminal.h"
#include "report/wording.h"

namespace stallcheck::trace {
namespace {

namespace fs = std::filesystem;
using report::counted;
using report::printable;

constexpr size_t kShownFrames = 8;
constexpr size_t kShownStartupFrames = 1;

// Stalls at one place, of which the first is the longest.
struct Group {
  const Stall* longest = nullptr;
  size_t count = 0;
};

bool atOnePlace(const Stall& a, const Stall& b) {
  if (a.finding || b.finding) return a.finding == b.finding;
  return a.stack == b.stack && a.call == b.call;
}

// From the current folder, so that a click opens it.
std::string place(const std::string& file, uint32_t line, const fs::path& root) {
  std::error_code ignored;
  const bool inRoot = fs::path(file).is_relative() && fs::exists(root / file, ignored);
  return fmt::format(
      "{}:{}", printable(inRoot ? (root / file).lexically_proximate(fs::current_path(ignored)).string() : file), line);
}

std::string describe(const Group& group, std::span<const Prediction> predictions, const fs::path& root) {
  const Stall& stall = *group.longest;
  std::string text = fmt::format("  {:.0f} ms", stall.durationMs);
  if (!stall.ended) text += " and still going when the process ended";
  if (group.count > 1) text += fmt::format(", the longest of {}", group.count);
  text += fmt::format(" (process {})\n", stall.pid);
  if (stall.finding) {
    const Prediction& finding = predictions[*stall.finding];
    text += fmt::format("    {}[{}] {}: {}\n", finding.severity, finding.rule, place(finding.file, finding.line, root),
                        printable(finding.message));
  }
  if (!stall.call.empty()) text += fmt::format("    in {}\n", printable(stall.call));
  if (stall.call.empty() && stall.stack.empty())
    text += "    no stack: it was in native code or the garbage collector\n";
  const size_t shown = std::min(stall.stack.size(), stall.startup ? kShownStartupFrames : kShownFrames);
  for (const Frame& frame : std::span(stall.stack).first(shown)) {
    const std::string where = place(frame.file, frame.line, root);
    text += frame.function.empty() ? fmt::format("    at {}\n", where)
                                   : fmt::format("    at {} ({})\n", printable(frame.function), where);
  }
  if (!stall.startup && shown < stall.stack.size())
    text += fmt::format("    and {} more\n", stall.stack.size() - shown);
  return text;
}

}  // namespace

std::string toText(const Recording& recording, std::span<const Prediction> predictions, const TraceOptions& options) {
  std::string text = "\n";
  const auto addSection = [&](std::string_view heading, auto belongs) {
    std::vector<Group> groups;
    size_t total = 0;
    for (const Stall& stall : recording.stalls) {
      if (!belongs(stall)) continue;
      ++total;
      auto group = std::ranges::find_if(groups, [&](const Group& other) { return atOnePlace(*other.longest, stall); });
      if (group == groups.end()) group = groups.insert(group, {&stall});
      ++group->count;
    }
    if (total > 0) text += fmt::format("{} {}:\n", counted(total, "stall"), heading);
    for (const Group& group : groups) text += describe(group, predictions, options.root) + "\n";
    return total;
  };
  const size_t surprises =
      addSection("that no finding predicted", [](const Stall& stall) { return !stall.startup && !stall.finding; });
  const size_t predicted =
      addSection("that a finding predicted", [](const Stall& stall) { return stall.finding.has_value(); });
  addSection("at start-up, which the exit status leaves out", [](const Stall& stall) { return stall.startup; });

  const Loop loop = recording.worstLoop();
  const size_t processes = recording.processes.size();
  text += fmt::format("Event loop{}: p99 lag {:.1f} ms, maximum lag {:.1f} ms, utilisation {:.0f}%.\n",
                      processes > 1 ? fmt::format(", the worst of {} processes", processes) : "", loop.p99Ms,
                      loop.maxMs, loop.utilisation * 100);
  text += surprises + predicted == 0
              ? fmt::format("No stall over {:g} ms after start-up.\n", options.budgetMs)
              : fmt::format("{} over {:g} ms, {} not predicted.\n", counted(surprises + predicted, "stall"),
                            options.budgetMs, surprises);
  return text + noteOnEnding(recording, options);
}

std::string noteOnEnding(const Recording& recording, const TraceOptions& options) {
  const process::Result& ending = recording.ending;
  if (ending.succeeded()) return "";
  const bool asked = ending.ending == process::Ending::Signalled && ending.signal == ending.interruption;
  return fmt::format("The command {}: `{}` {}.\n", asked ? "was interrupted" : "itself failed",
                     printable(options.command.front()), ending.describe());
}

}  // namespace stallcheck::trace
