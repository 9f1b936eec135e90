#include "trace/family.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <sstream>
#include <thread>

#include "source/files.h"

namespace stallcheck::trace {
namespace {

namespace fs = std::filesystem;

constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr std::chrono::seconds kGrace{10};
constexpr std::chrono::milliseconds kPause{20};

std::atomic<bool> signalledAgain = false;

bool asksForEnd(int signal) { return std::ranges::count(kEndingSignals, signal) > 0; }

// The parent of each other living process in our group. Empty on a system with no /proc.
std::map<int, int> parentsInOurGroup() {
  std::map<int, int> parents;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc", ignored)) {
    int pid = 0;
    if (!(std::istringstream(entry.path().filename()) >> pid) || pid == getpid()) continue;
    // "PID (NAME) STATE PARENT GROUP", where the name may hold anything.
    const std::string line = source::readFile(entry.path() / "stat").bytes;
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    char state = 0;
    int parent = 0;
    int group = 0;
    if (fields >> state >> parent >> group && group == getpgrp() && state != 'Z') parents[pid] = parent;
  }
  return parents;
}

}  // namespace

const std::set<int>& Family::members() {
  const std::map<int, int> parents = parentsInOurGroup();
  std::erase_if(members_, [&](int pid) { return !parents.contains(pid); });
  for (const auto& [pid, _] : parents) {
    if (source::readFile(fmt::format("/proc/{}/environ", pid)).bytes.find(mark_) != std::string::npos)
      members_.insert(pid);
  }
  for (bool grew = true; grew;) {
    grew = false;
    for (const auto& [pid, parent] : parents) {
      if (parent == getpid() || members_.contains(parent)) grew |= members_.insert(pid).second;
    }
  }
  return members_;
}

void Family::passOn(int signal, int child) {
  // They are listed while they still have their parents. The child comes first, or a shell would go on to its next
  // command.
  const std::set<int> all = asksForEnd(signal) ? members() : std::set<int>();
  kill(child, signal);
  for (const int pid : all) {
    if (pid != child) kill(pid, signal);
  }
}

void Family::awaitEnd(int signal) {
  if (!asksForEnd(signal)) return;
  for (const int ending : kEndingSignals) std::signal(ending, [](int) { signalledAgain = true; });
  const auto deadline = std::chrono::steady_clock::now() + kGrace;
  while (!members().empty() && !signalledAgain && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(kPause);
  }
  for (const int pid : members()) {
    fmt::print(stderr, "stallcheck: process {} did not end when it was asked to, and was killed\n", pid);
    kill(pid, SIGKILL);
  }
  for (const int ending : kEndingSignals) std::signal(ending, SIG_DFL);
}

}  // namespace stallcheck::trace
