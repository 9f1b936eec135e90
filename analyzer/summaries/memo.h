// Keeps the bounds that have been worked out, and ends recursion.
//
// A question that comes up again while it is being answered counts as nothing, the least bound. Answers that rest on
// that are forgotten once the first question of the cycle is done, so none depends on where the cycle was entered.
#pragma once

#include <tsl/robin_map.h>

#include <deque>

#include "summaries/bound.h"

namespace stallcheck::summaries {

class Memo {
 public:
  // What a question is about, beside its node.
  enum class Topic : uint8_t { Call, Definition, Result, Constructed, Input, Added, Turns, File };

  template <typename Compute>
  Bound ask(Topic topic, NodeId node, const Query& query, const Compute& compute) {
    const uint64_t subject = link::pairKey(node, static_cast<uint32_t>(topic));
    const uint64_t key = subject * 0xD6E8FEB86659FD93ULL + query.hash();
    if (std::optional<Bound> known = recall(subject, key)) return std::move(*known);
    const Frame frame = enter(subject, key);
    Bound bound = compute();
    leave(frame, bound);
    return bound;
  }
  // Whether the last answer rests on no open question, and so stays.
  [[nodiscard]] bool isLastSettled() const { return isLastSettled_; }

 private:
  static constexpr uint32_t kSettled = UINT32_MAX;
  static constexpr uint32_t kNothing = 0;  // the commonest bound, which all such answers share

  struct Answer {
    uint32_t bound;    // index into bounds_, which keeps the table small
    uint32_t restsOn;  // the number of the earliest open question that it depends on
  };
  struct Nesting {
    uint32_t first = 0;
    uint32_t count = 0;
  };
  struct Frame {
    uint64_t subject;
    uint64_t key;
    uint32_t number;
    uint32_t outerRestsOn;
    size_t firstProvisional;
  };

  std::optional<Bound> recall(uint64_t subject, uint64_t key);
  Frame enter(uint64_t subject, uint64_t key);
  uint32_t keep(const Bound& bound);
  void release(uint32_t bound);
  void leave(const Frame& frame, const Bound& bound);

  tsl::robin_map<uint64_t, Answer, link::MixedHash> answers_;
  tsl::robin_map<uint64_t, Nesting, link::MixedHash> open_;  // by subject
  std::deque<Bound> bounds_{Size::nothing()};
  std::vector<uint32_t> freeBounds_;
  std::vector<uint64_t> provisional_;
  uint32_t asked_ = 0;
  uint32_t restsOn_ = kSettled;
  bool isLastSettled_ = true;
};

}  // namespace stallcheck::summaries
