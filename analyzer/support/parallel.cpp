#include "support/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include "support/cancellation.h"
#include "support/heap.h"

namespace stallcheck {
namespace {

// Address space only: pages are committed as they are touched.
constexpr size_t kStackBytes = size_t{128} << 20;
constexpr size_t kMostTurns = 256;  // of one loop in the queue; a longer loop takes several indices in each

thread_local bool isInPool = false;

// Asio cannot give its threads a stack of our choice, so it starts none and ours attach themselves.
asio::thread_pool& poolOf(unsigned wanted) {
  // Never destroyed, since its threads wait in it until the process ends.
  static asio::thread_pool& pool = *new asio::thread_pool(0);
  static std::mutex lock;
  static unsigned threads = 0;
  const auto serve = [](void*) -> void* {
    isInPool = true;
    preferHugePages();
    pool.attach();
    return nullptr;
  };
  const std::lock_guard guard(lock);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  int error = 0;
  for (pthread_t thread{}; error == 0 && threads < wanted; threads += error == 0 ? 1 : 0)
    error = pthread_create(&thread, &attributes, serve, nullptr);
  pthread_attr_destroy(&attributes);
  if (threads == 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  return pool;
}

// Threads take its indices in turn. One that comes late finds none left, so the caller need not wait for it.
struct Loop {
  Loop(size_t count, const std::function<void(size_t)>& work) : count(count), work(work) {}

  // False when no index was left.
  bool runNext() {
    const size_t index = next++;
    if (index >= count) return false;
    try {
      throwIfCancelled();
      if (!hasFailed) work(index);
    } catch (...) {
      if (!hasFailed.exchange(true)) failure = std::current_exception();
    }
    if (++ended == count) {
      const std::lock_guard guard(mutex);
      hasEnded.notify_one();
    }
    return true;
  }

  // Not on a future or a latch. ThreadSanitizer holds back a signal that comes during their wait, such as a child's
  // end.
  void wait() {
    std::unique_lock lock(mutex);
    hasEnded.wait(lock, [&] { return ended == count; });
  }

  const size_t count;
  const std::function<void(size_t)>& work;
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::condition_variable hasEnded;
  std::atomic<size_t> ended = 0;
  std::atomic<bool> hasFailed = false;
  std::exception_ptr failure;
};

// A helper queues up again after each turn, so that a loop inside the largest piece of work is served before the rest.
void help(asio::thread_pool& pool, const std::shared_ptr<Loop>& loop) {
  asio::post(pool, [&pool, loop] {
    for (size_t left = loop->count / kMostTurns + 1; left > 0; --left) {
      if (!loop->runNext()) return;
    }
    help(pool, loop);
  });
}

}  // namespace

void parallelFor(size_t count, unsigned jobs, const std::function<void(size_t)>& work) {
  if (count == 0) return;
  const auto threads = static_cast<unsigned>(std::clamp<size_t>(jobs, 1, count));
  asio::thread_pool& pool = poolOf(threads);
  const auto loop = std::make_shared<Loop>(count, work);
  for (unsigned helper = isInPool ? 1 : 0; helper < threads; ++helper) help(pool, loop);
  while (isInPool && loop->runNext()) continue;
  loop->wait();
  if (loop->failure) std::rethrow_exception(std::exchange(loop->failure, nullptr));
}

void inParallel(unsigned jobs, std::initializer_list<std::function<void()>> tasks) {
  parallelFor(tasks.size(), jobs, [&](size_t task) { tasks.begin()[task](); });
}

void onLargeStack(const std::function<void()>& work) { inParallel(1, {work}); }

}  // namespace stallcheck
