// The process's one pool of threads. Their stacks fit a recursive walk over the deepest tree that a front end accepts,
// so such walks belong here.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>

namespace stallcheck {

// Calls work(index) for each index below count, in rising order, on up to `jobs` threads. Work may call this in turn,
// and then shares those threads. The first exception is rethrown once every call has ended.
void parallelFor(size_t count, unsigned jobs, const std::function<void(size_t index)>& work);

void inParallel(unsigned jobs, std::initializer_list<std::function<void()>> tasks);

// Runs `work` on one such thread and waits for it.
void onLargeStack(const std::function<void()>& work);

}  // namespace stallcheck
