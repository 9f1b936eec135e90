#pragma once

#include <map>
#include <mutex>

namespace stallcheck {

// The results of a pure function that several threads call. It runs outside the lock, so two may both run it.
template <typename Key, typename Value>
class SharedMemo {
 public:
  template <typename Compute>
  const Value& get(const Key& key, const Compute& compute) const {
    std::unique_lock lock(mutex_);
    if (const auto known = values_.find(key); known != values_.end()) return known->second;
    lock.unlock();
    Value value = compute();
    lock.lock();
    return values_.try_emplace(key, std::move(value)).first->second;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<Key, Value> values_;
};

}  // namespace stallcheck
