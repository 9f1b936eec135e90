#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "report/terminal.h"
#include "report/wording.h"

namespace stallcheck::trace {
namespace {

namespace fs = std::filesystem;
using report::counted;
using report::printable;

constexpr size_t kShownFrames = 8;
constexpr size_t kShownStartupFrames = 1;

// Stalls of one route at one place, of which the first is the longest.
struct Group {
  const Stall* longest = nullptr;
  size_t count = 0;
};

bool atOnePlace(const Stall& a, const Stall& b) {
  if (a.route != b.route || a.fingerprint != b.fingerprint) return false;
  return !a.fingerprint.empty() || (a.stack == b.stack && a.call == b.call);
}

// From the current folder, so that a click opens it.
std::string place(const std::string& file, uint32_t line, const fs::path& root) {
  std::error_code ignored;
  const bool inRoot = fs::path(file).is_relative() && fs::exists(root / file, ignored);
  return fmt::format(
      "{}:{}", printable(inRoot ? (root / file).lexically_proximate(fs::current_path(ignored)).string() : file), line);
}

std::string describe(const Frame& frame, const fs::path& root) {
  const std::string where = place(frame.file, frame.line, root);
  return frame.function.empty() ? where : fmt::format("{} ({})", printable(frame.function), where);
}

std::string describe(const Thread& thread) {
  if (!thread.profile.empty()) return printable(thread.profile);
  return fmt::format("{}process {}", thread.id == 0 ? "" : fmt::format("thread {} of ", thread.id), thread.pid);
}

// The user's own frames. Of the packages' there is only the innermost, unless they are all that there is.
std::string describeStack(const Stall& stall, const fs::path& root) {
  std::vector<Frame> frames = stall.stack;
  if (!std::ranges::all_of(frames, &Frame::isInPackage)) std::erase_if(frames, std::mem_fn(&Frame::isInPackage));
  const bool brief = stall.kind == Kind::Startup;
  const size_t shown = std::min(frames.size(), brief ? kShownStartupFrames : kShownFrames);
  std::string text;
  for (const Frame& frame : std::span(frames).first(shown)) text += fmt::format("    at {}\n", describe(frame, root));
  if (!brief && shown < frames.size()) text += fmt::format("    and {} more\n", frames.size() - shown);

  const std::string call = stall.call.empty() ? "" : printable(stall.call);
  if (!frames.empty() && frames.front() != stall.stack.front()) {
    return text + fmt::format("    spent in {}{}\n", call.empty() ? "" : call + ", called by ",
                              describe(stall.stack.front(), root));
  }
  if (!call.empty()) return fmt::format("    in {}\n{}", call, text);
  return text.empty() ? "    no stack: it was in native code or the garbage collector\n" : text;
}

std::string describe(const Group& group, std::span<const Prediction> predictions, const fs::path& root) {
  const Stall& stall = *group.longest;
  std::string text = fmt::format("  {:.0f} ms", stall.durationMs);
  if (!stall.ended)
    text += fmt::format(" and still going when the {} ended", stall.thread.profile.empty() ? "process" : "profile");
  if (group.count > 1) text += fmt::format(", the longest of {}", group.count);
  text += fmt::format(" ({})\n", describe(stall.thread));
  if (!stall.route.empty())
    text += fmt::format("    for {}\n", printable(stall.request.empty() ? stall.route : stall.request));
  if (!stall.reachedFrom.empty()) {
    text += fmt::format("    for an unknown route or job; one that reaches this code is {}\n",
                        printable(stall.reachedFrom));
  }
  const auto finding = std::ranges::find(predictions, stall.fingerprint, &Prediction::fingerprint);
  if (finding != predictions.end()) {
    text += fmt::format("    {}[{}] {}: {}\n", finding->severity, finding->rule,
                        place(finding->file, finding->line, root), printable(finding->message));
  }
  text += describeStack(stall, root);
  if (!stall.missing) return text;
  text += fmt::format("    no warning, since {}:\n", printable(stall.missing->message));
  for (const std::string_view line : source::split(stall.missing->setting, '\n'))
    text += fmt::format("      {}\n", printable(line));
  return text;
}

std::string describe(const std::vector<RouteSum>& sums) {
  if (std::ranges::all_of(sums, [](const RouteSum& sum) { return sum.route.empty(); })) return "";
  std::string text = fmt::format("{:>10}  {:>10}  {:>6}  route or job\n", "total", "longest", "stalls");
  for (const RouteSum& sum : sums) {
    text += fmt::format("{:>7.0f} ms  {:>7.0f} ms  {:>6}  {}\n", sum.totalMs, sum.maxMs, sum.stalls,
                        sum.route.empty() ? "(unknown)" : printable(sum.route));
  }
  return text + "\n";
}

std::string describeLoop(const Observation& observation) {
  const Loop loop = observation.worstLoop();
  const size_t count = observation.processes.size();
  const bool anyWorker =
      std::ranges::any_of(observation.processes, [](const Process& one) { return one.thread.id != 0; });
  const std::string_view what = !observation.command ? "profiles" : anyWorker ? "threads" : "processes";
  const std::string lag =
      loop.p99Ms ? fmt::format("p99 lag {:.1f} ms, maximum lag {:.1f} ms, ", *loop.p99Ms, loop.maxMs) : "";
  return fmt::format("Event loop{}: {}utilisation {:.0f}%.\n",
                     count > 1 ? fmt::format(", the worst of {} {}", count, what) : "", lag, loop.utilisation * 100);
}

}  // namespace

std::string toText(const Observation& observation, std::span<const Prediction> predictions, const fs::path& root) {
  std::string text = observation.command ? "\n" : "";
  const auto addSection = [&](std::string_view heading, Kind kind, bool predicted) {
    std::vector<Group> groups;
    size_t total = 0;
    for (const Stall& stall : observation.stalls) {
      if (stall.kind != kind || stall.fingerprint.empty() == predicted) continue;
      ++total;
      auto group = std::ranges::find_if(groups, [&](const Group& other) { return atOnePlace(*other.longest, stall); });
      if (group == groups.end()) group = groups.insert(group, {&stall});
      ++group->count;
    }
    if (total > 0) text += fmt::format("{} {}:\n", counted(total, "stall"), heading);
    for (const Group& group : groups) text += describe(group, predictions, root) + "\n";
    return total;
  };
  const size_t surprises = addSection("that no finding predicted", Kind::Serving, false);
  const size_t predicted = addSection("that a finding predicted", Kind::Serving, true);
  addSection("that may have been many short turns, which the exit status leaves out", Kind::Uncertain, false);
  addSection("at start-up, which the exit status leaves out", Kind::Startup, false);

  text += describe(observation.byRoute()) + describeLoop(observation);
  return text + (surprises + predicted == 0
                     ? fmt::format("No stall over {:g} ms after start-up.\n", observation.budgetMs)
                     : fmt::format("{} over {:g} ms, {} not predicted.\n", counted(surprises + predicted, "stall"),
                                   observation.budgetMs, surprises));
}

std::string noteOn(const Outcome& outcome, std::string_view program) {
  if (outcome.status == 0) return "";
  return fmt::format("The command {}: `{}` {}.\n", outcome.failed() ? "itself failed" : "was interrupted",
                     printable(program),
                     outcome.status ? fmt::format("exited with status {}", *outcome.status)
                                    : fmt::format("was ended by signal {}", outcome.signal.value_or(0)));
}

}  // namespace stallcheck::trace
