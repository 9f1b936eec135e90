#pragma once

#include <functional>
#include <thread>

namespace stallcheck::process {

// While it exists, SIGINT, SIGTERM and SIGHUP first run `clean` on another thread, and then end the program as they
// would have. Only one may exist at a time.
class CleanupOnSignal {
 public:
  explicit CleanupOnSignal(std::function<void()> clean);
  CleanupOnSignal(const CleanupOnSignal&) = delete;
  CleanupOnSignal& operator=(const CleanupOnSignal&) = delete;
  // Does not return once a signal has come.
  ~CleanupOnSignal();

 private:
  std::thread watcher_;
};

}  // namespace stallcheck::process
