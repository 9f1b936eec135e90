#pragma once

#include <span>
#include <vector>

#include "analysis/conditions.h"

namespace stallcheck::analysis {

// A set of nodes, given as ranges.
class Regions {
 public:
  using Range = std::pair<NodeId, NodeId>;

  Regions() = default;
  explicit Regions(std::vector<Range> ranges);
  [[nodiscard]] bool contains(NodeId node) const { return node < holds_.size() && holds_[node]; }
  [[nodiscard]] bool empty() const { return holds_.empty(); }

 private:
  std::vector<bool> holds_;  // by node, up to the last
};

// Code that runs once however often it is reached: it fills a lasting place that is tested first and never emptied.
Regions findOnceRegions(const Code& code, std::span<const Fact> facts);

// Code that is certain to be followed by the end of the process.
Regions findExitRegions(const Code& code);

// Code that runs only where `isMainThread` is false, or in a forked child.
Regions findWorkerRegions(const Code& code, std::span<const Fact> facts);

}  // namespace stallcheck::analysis
