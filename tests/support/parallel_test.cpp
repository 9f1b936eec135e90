#include "support/parallel.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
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

TEST(Parallel, AFailureComesOutAndLeavesThePoolUsable) {
  const auto fail = [](size_t) { parallelFor(4, kJobs, [](size_t) { throw std::runtime_error("failed"); }); };
  EXPECT_THROW(parallelFor(4, kJobs, fail), std::runtime_error);
  std::atomic<size_t> sum = 0;
  parallelFor(5, kJobs, [&](size_t index) { sum += index; });
  EXPECT_EQ(sum, 10U);
}

}  // namespace
}  // namespace stallcheck
