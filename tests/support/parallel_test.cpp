#include "support/parallel.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <latch>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

namespace stallcheck {
namespace {

constexpr unsigned kJobs = 3;

TEST(Parallel, NestedWorkRunsOnceOnTheSameThreads) {
  constexpr size_t kWidth = 20;
  std::vector<std::atomic<int>> calls(kWidth * kWidth);
  std::mutex lock;
  std::set<std::thread::id> threads;
  parallelFor(kWidth, kJobs, [&](size_t outer) {
    parallelFor(kWidth, kJobs, [&](size_t inner) {
      ++calls[outer * kWidth + inner];
      const std::lock_guard guard(lock);
      threads.insert(std::this_thread::get_id());
    });
  });
  EXPECT_TRUE(std::ranges::all_of(calls, [](const std::atomic<int>& count) { return count == 1; }));
  EXPECT_LE(threads.size(), kJobs);
}

TEST(Parallel, IdleThreadsJoinNestedWork) {
  std::latch together(kJobs);
  onLargeStack([&] { parallelFor(kJobs, kJobs, [&](size_t) { together.arrive_and_wait(); }); });
  EXPECT_TRUE(together.try_wait());
}

// Work that runs a child waits for its signal, which any thread may get.
TEST(Parallel, AWaitingCallerHandlesSignals) {
  using namespace std::chrono_literals;
  static std::atomic<bool> isHandled = false;
  struct sigaction action{};
  action.sa_handler = [](int) { isHandled = true; };
  action.sa_flags = SA_RESTART;  // as libuv's has, so the wait is not interrupted
  sigaction(SIGUSR1, &action, nullptr);
  const pthread_t caller = pthread_self();
  onLargeStack([&] {
    std::this_thread::sleep_for(50ms);  // until the caller waits
    pthread_kill(caller, SIGUSR1);
    for (int turn = 0; turn < 500 && !isHandled; ++turn) std::this_thread::sleep_for(10ms);
    EXPECT_TRUE(isHandled);
  });
  std::signal(SIGUSR1, SIG_DFL);
}

TEST(Parallel, AFailureComesOutAndLeavesThePoolUsable) {
  const auto fail = [](size_t) { parallelFor(4, kJobs, [](size_t) { throw std::runtime_error("failed"); }); };
  EXPECT_THROW(parallelFor(4, kJobs, fail), std::runtime_error);
  std::atomic<size_t> sum = 0;
  parallelFor(5, kJobs, [&](size_t index) { sum += index; });
  EXPECT_EQ(sum, 10U);
}

}  // namespace
}  // namespace stallcheck
