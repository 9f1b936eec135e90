#include "support/heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <memory>
#endif

namespace stallcheck {

#ifdef __GLIBC__

// The size and alignment of a thread's heap.
constexpr int kHeapBytes = 64 << 20;

void growHeapsInLargeSteps() {
  mallopt(M_TOP_PAD, kHeapBytes);
  mallopt(M_MMAP_THRESHOLD, kHeapBytes / 4);
}

void keepHeapsTight() {
  constexpr int kStepBytes = 1 << 20;
  mallopt(M_TOP_PAD, kStepBytes);
  mallopt(M_MMAP_THRESHOLD, kStepBytes);
}

void preferHugePages() {
  // The first pages stay small, so that many threads with little to do take little memory.
  constexpr int kSmallBytes = 2 << 20;
  const auto probe = std::make_unique<char>();
  char* const heap = probe.get() - reinterpret_cast<uintptr_t>(probe.get()) % kHeapBytes;
  madvise(heap + kSmallBytes, kHeapBytes - kSmallBytes, MADV_HUGEPAGE);
}

void releaseFreeMemory() { malloc_trim(0); }

#else

void releaseFreeMemory() {}
void growHeapsInLargeSteps() {}
void keepHeapsTight() {}
void preferHugePages() {}

#endif

}  // namespace stallcheck
