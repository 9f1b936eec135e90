// The results that the last analysis made or used. Unsaved text changes with each keystroke and would only fill the
// cache, so its results are kept here.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "cache/cache.h"

namespace stallcheck::workspace {

class RecentResults {
 public:
  // These two may be called from several threads.
  std::optional<std::string> load(cache::Key key) {
    const std::lock_guard guard(lock_);
    const auto found = results_.find({key.high, key.low});
    if (found == results_.end()) return std::nullopt;
    found->second.isUsed = true;
    return found->second.bytes;
  }
  void store(cache::Key key, std::string_view bytes) {
    const std::lock_guard guard(lock_);
    results_[{key.high, key.low}] = {std::string(bytes), true};
  }

  // Drops what has not been used since the last call.
  void sweep() {
    for (auto next = results_.begin(); next != results_.end();)
      next = std::exchange(next->second.isUsed, false) ? std::next(next) : results_.erase(next);
  }

 private:
  struct Result {
    std::string bytes;
    bool isUsed;
  };

  std::mutex lock_;
  std::map<std::pair<uint64_t, uint64_t>, Result> results_;
};

}  // namespace stallcheck::workspace
