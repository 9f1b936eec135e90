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
  const Frame frame{subject, key, ++asked_, std::exchange(restsOn_, kSettled), provisional_.size()};
  answers_.insert({key, {kNothing, frame.number}});
  Nesting& nesting = open_[subject];
  if (nesting.count++ == 0) nesting.first = frame.number;
  return frame;
}

uint32_t Memo::keep(const Bound& bound) {
  if (bound.isKnown() && bound.size() == Size::nothing()) return kNothing;
  if (freeBounds_.empty()) {
    bounds_.push_back(bound);
    return static_cast<uint32_t>(bounds_.size() - 1);
  }
  const uint32_t index = freeBounds_.back();
  freeBounds_.pop_back();
  bounds_[index] = bound;
  return index;
}

void Memo::release(uint32_t bound) {
  if (bound == kNothing) return;
  bounds_[bound] = Size::nothing();
  freeBounds_.push_back(bound);
}

void Memo::leave(const Frame& frame, const Bound& bound) {
  if (--open_[frame.subject].count == 0) open_.erase(frame.subject);
  if (restsOn_ >= frame.number) {
    const std::span cycle = std::span(provisional_).subspan(frame.firstProvisional);
    for (const uint64_t key : cycle) {
      Answer& answer = answers_.at(key);
      answer.restsOn = kSettled;
      if (cycle.size() > kMaxCycle) continue;
      release(answer.bound);
      answers_.erase(key);
    }
    provisional_.resize(frame.firstProvisional);
    restsOn_ = kSettled;
  } else {
    provisional_.push_back(frame.key);
  }
  answers_.at(frame.key) = {keep(bound), restsOn_};
  isLastSettled_ = restsOn_ == kSettled;
  restsOn_ = std::min(restsOn_, frame.outerRestsOn);
}

}  // namespace stallcheck::summaries
