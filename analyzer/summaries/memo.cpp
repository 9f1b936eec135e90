#include "summaries/memo.h"

namespace stallcheck::summaries {
namespace {

// `node = node.next` asks about ever longer paths, so a subject may be open with only this many queries at once.
constexpr uint32_t kMaxNesting = 2;

// Asking again takes time in the square of a cycle's size, so a larger cycle keeps the answers of its first round.
constexpr size_t kMaxCycle = 5000;

}  // namespace

std::optional<Bound> Memo::recall(uint64_t subject, uint64_t key) {
  if (const auto known = answers_.find(key); known != answers_.end()) {
    restsOn_ = std::min(restsOn_, known->second.restsOn);
    isLastSettled_ = known->second.restsOn == kSettled;
    return bounds_[known->second.bound];
  }
  const auto open = open_.find(subject);
  if (open == open_.end() || open->second.count < kMaxNesting) return std::nullopt;
  restsOn_ = std::min(restsOn_, open->second.first);
  isLastSettled_ = false;
  return Size::nothing();
}

Memo::Frame Memo::enter(uint64_t subject, uint64_t key) {
  if (freeBounds_.empty()) {
    freeBounds_.push_back(static_cast<uint32_t>(bounds_.size()));
    bounds_.emplace_back(Size::nothing());
  }
  const Frame frame{subject, key, ++asked_, freeBounds_.back(), std::exchange(restsOn_, kSettled), provisional_.size()};
  freeBounds_.pop_back();
  answers_.insert({key, {frame.bound, frame.number}});
  Nesting& nesting = open_[subject];
  if (nesting.count++ == 0) nesting.first = frame.number;
  return frame;
}

void Memo::leave(const Frame& frame, const Bound& bound) {
  if (--open_[frame.subject].count == 0) open_.erase(frame.subject);
  if (restsOn_ >= frame.number) {
    const std::span cycle = std::span(provisional_).subspan(frame.firstProvisional);
    for (const uint64_t key : cycle) {
      Answer& answer = answers_.at(key);
      answer.restsOn = kSettled;
      if (cycle.size() > kMaxCycle) continue;
      bounds_[answer.bound] = Size::nothing();
      freeBounds_.push_back(answer.bound);
      answers_.erase(key);
    }
    provisional_.resize(frame.firstProvisional);
    restsOn_ = kSettled;
  } else {
    provisional_.push_back(frame.key);
  }
  bounds_[frame.bound] = bound;
  answers_.at(frame.key).restsOn = restsOn_;
  isLastSettled_ = restsOn_ == kSettled;
  restsOn_ = std::min(restsOn_, frame.outerRestsOn);
}

}  // namespace stallcheck::summaries
