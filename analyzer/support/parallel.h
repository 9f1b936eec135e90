#pragma once

#include <cstddef>
#include <functional>

namespace stallcheck {

// Calls work(index, worker) for each index below count, in rising order, on up to `jobs` threads; worker < jobs.
// The threads' stacks fit a recursive walk over the deepest tree that a front end accepts, so such walks belong here.
// The first exception is rethrown once every thread has stopped.
void parallelFor(size_t count, unsigned jobs, const std::function<void(size_t index, unsigned worker)>& work);

// Runs `work` on one such thread and waits for it.
void onLargeStack(const std::function<void()>& work);

}  // namespace stallcheck
