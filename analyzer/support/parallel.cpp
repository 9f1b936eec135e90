#include "support/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <vector>

#include "support/cancellation.h"
#include "support/heap.h"

namespace stallcheck {
namespace {

// Address space only: pages are committed as they are touched.
constexpr size_t kStackBytes = size_t{128} << 20;

struct Batch {
  size_t count;
  const std::function<void(size_t, unsigned)>& work;
  std::atomic<size_t> nextIndex = 0;
  std::atomic<unsigned> nextWorker = 0;
  std::mutex failureLock;
  std::exception_ptr failure;
};

void* drain(void* argument) {
  auto& batch = *static_cast<Batch*>(argument);
  const unsigned worker = batch.nextWorker++;
  try {
    preferHugePages();
    for (size_t index = batch.nextIndex++; index < batch.count; index = batch.nextIndex++) {
      throwIfCancelled();
      batch.work(index, worker);
    }
  } catch (...) {
    batch.nextIndex = batch.count;
    const std::lock_guard lock(batch.failureLock);
    if (!batch.failure) batch.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void parallelFor(size_t count, unsigned jobs, const std::function<void(size_t, unsigned)>& work) {
  Batch batch{count, work};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  std::vector<pthread_t> threads;
  int error = 0;
  while (error == 0 && threads.size() < std::min<size_t>(count, std::max(jobs, 1U))) {
    pthread_t thread{};
    error = pthread_create(&thread, &attributes, drain, &batch);
    if (error == 0) threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (error != 0 && threads.empty()) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  if (batch.failure) std::rethrow_exception(batch.failure);
}

void onLargeStack(const std::function<void()>& work) {
  parallelFor(1, 1, [&](size_t, unsigned) { work(); });
}

}  // namespace stallcheck
