// A warm run spends a quarter of its time in page faults on fresh memory. These calls are only advice to glibc and
// Linux, and do nothing elsewhere.
#pragma once

namespace stallcheck {

// Call once, before any thread starts.
void growHeapsInLargeSteps();

// Undoes that, for a process that lives long. Each thread's heap would keep the room of its largest task.
void keepHeapsTight();

// For the calling thread's heap.
void preferHugePages();

// Gives freed memory back to the system, for a process that lives long.
void releaseFreeMemory();

}  // namespace stallcheck
