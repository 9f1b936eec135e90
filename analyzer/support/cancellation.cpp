#include "support/cancellation.h"

#include <atomic>

namespace stallcheck {
namespace {

std::atomic<bool> cancelled = false;

}  // namespace

void setCancelled(bool isCancelled) { cancelled = isCancelled; }

void throwIfCancelled() {
  if (cancelled.load(std::memory_order_relaxed)) throw Cancelled();
}

}  // namespace stallcheck
