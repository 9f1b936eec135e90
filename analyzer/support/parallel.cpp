#include "support/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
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

thread_local bool isInPool = false;

struct Batch {
  size_t count;
  unsigned jobs;
  const std::function<void(size_t)>& work;
  std::atomic<size_t> next = 0;
  unsigned workers = 0;
  std::exception_ptr failure;
};

class Pool {
 public:
  void run(Batch& batch) {
    std::unique_lock lock(mutex_);
    const size_t wanted = std::min<size_t>(batch.count, batch.jobs);
    growTo(isInPool ? std::min<size_t>(busy_ + wanted - 1, batch.jobs) : busy_ + wanted);
    batches_.push_back(&batch);
    if (!isInPool || wanted > 1) hasWork_.notify_all();
    if (isInPool) drain(batch, lock);
    hasEnded_.wait(lock, [&] { return batch.next >= batch.count && batch.workers == 0; });
    std::erase(batches_, &batch);
  }

 private:
  void growTo(size_t threads) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    int error = 0;
    for (pthread_t thread{}; error == 0 && threads_ < threads; threads_ += error == 0 ? 1 : 0)
      error = pthread_create(&thread, &attributes, serve, this);
    pthread_attr_destroy(&attributes);
    if (threads_ == 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }

  static void* serve(void* self) {
    Pool& pool = *static_cast<Pool*>(self);
    isInPool = true;
    preferHugePages();
    const auto hasRoom = [](const Batch* batch) { return batch->next < batch->count && batch->workers < batch->jobs; };
    for (std::unique_lock lock(pool.mutex_);;) {
      // The newest first, since a thread waits for it in the midst of an older one.
      const auto found = std::find_if(pool.batches_.rbegin(), pool.batches_.rend(), hasRoom);
      if (found == pool.batches_.rend()) {
        pool.hasWork_.wait(lock);
        continue;
      }
      ++pool.busy_;
      pool.drain(**found, lock);
      --pool.busy_;
    }
  }

  void drain(Batch& batch, std::unique_lock<std::mutex>& lock) {
    ++batch.workers;
    lock.unlock();
    std::exception_ptr failure;
    try {
      for (size_t index = batch.next++; index < batch.count; index = batch.next++) {
        throwIfCancelled();
        batch.work(index);
      }
    } catch (...) {
      batch.next = batch.count;
      failure = std::current_exception();
    }
    lock.lock();
    if (!batch.failure) batch.failure = std::move(failure);
    if (--batch.workers == 0) hasEnded_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable hasWork_;
  std::condition_variable hasEnded_;
  std::vector<Batch*> batches_;
  size_t threads_ = 0;
  size_t busy_ = 0;
};

}  // namespace

void parallelFor(size_t count, unsigned jobs, const std::function<void(size_t)>& work) {
  // Never destroyed, since its threads wait in it until the process ends.
  static Pool& pool = *new Pool;
  if (count == 0) return;
  Batch batch{count, std::max(jobs, 1U), work};
  pool.run(batch);
  if (batch.failure) std::rethrow_exception(batch.failure);
}

void inParallel(unsigned jobs, std::initializer_list<std::function<void()>> tasks) {
  parallelFor(tasks.size(), jobs, [&](size_t task) { tasks.begin()[task](); });
}

void onLargeStack(const std::function<void()>& work) { inParallel(1, {work}); }

}  // namespace stallcheck
