#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "source/files.h"

namespace stallcheck::cli {

using namespace std::chrono_literals;

ProgressLine::ProgressLine() : drawer_([this] { draw(); }) {}

ProgressLine::~ProgressLine() {
  {
    const std::lock_guard lock(lock_);
    stopped_ = true;
  }
  stopping_.notify_one();
  drawer_.join();
}

void ProgressLine::count(size_t done, size_t total) {
  const std::lock_guard lock(lock_);
  done_ = total == total_ ? std::max(done_, done) : done;
  total_ = total;
}

void ProgressLine::draw() {
  constexpr std::string_view kWipe = "\r\x1b[K";
  const auto start = std::chrono::steady_clock::now();
  const auto isStopped = [this] { return stopped_; };
  std::unique_lock lock(lock_);
  if (stopping_.wait_for(lock, 1s, isStopped)) return;
  do {
    const std::string work = done_ < total_ ? fmt::format("reading {} of {} files", done_, total_) : "analysing";
    const auto seconds = (std::chrono::steady_clock::now() - start) / 1s;
    source::writeAll(STDERR_FILENO, fmt::format("{}stallcheck: {} ({} s)", kWipe, work, seconds));
  } while (!stopping_.wait_for(lock, 200ms, isStopped));
  source::writeAll(STDERR_FILENO, kWipe);
}

void Timings::endStage(std::string_view name) { moments_.push_back({.stage = std::string(name)}); }

std::string Timings::render() const {
  const auto row = [](std::string_view name, const Moment& from, const Moment& to) {
    const double processorMs = 1000.0 * static_cast<double>(to.processor - from.processor) / CLOCKS_PER_SEC;
    // Not a long double, for some of which fmt ignores the precision.
    const std::chrono::duration<double, std::milli> wall = to.wall - from.wall;
    return fmt::format("{:<24}{:>9.1f}{:>9.1f}\n", name, wall.count(), processorMs);
  };
  std::string text = fmt::format("{:<24}{:>9}{:>9}\n", "stage", "wall ms", "CPU ms");
  for (size_t index = 1; index < moments_.size(); ++index) {
    text += row(moments_[index].stage, moments_[index - 1], moments_[index]);
  }
  return text + row("total", moments_.front(), moments_.back());
}

}  // namespace stallcheck::cli
