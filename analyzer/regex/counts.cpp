#include "regex/counts.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace stallcheck::regex {
namespace {

constexpr std::uint32_t kUselessBound = 5000;
constexpr std::uint32_t kSmallCount = 8;
constexpr std::uint32_t kShrunkSpread = 2;
constexpr double kManyWays = 10'000;

bool isCounted(const Node& node) { return node.kind == Kind::Repeat && node.max > 1 && !isLoop(node); }

// An upper bound on the paths through the pattern, with every loop taken as two.
double countWays(const Pattern& pattern) {
  std::vector<double> ways(pattern.nodes.size(), 1);
  for (NodeId id = 0; id < ways.size(); ++id) {
    const Node& node = pattern[id];
    if (node.kind == Kind::Reference) continue;
    double total = node.kind == Kind::Choice ? 0 : 1;
    for (const NodeId child : node.children)
      total = node.kind == Kind::Choice ? total + ways[child] : total * ways[child];
    if (node.kind == Kind::Repeat) {
      total = isLoop(node) ? 2 * total : (node.max - node.min + 1.0) * std::pow(total, node.max);
    }
    ways[id] = std::min(total, kManyWays);
  }
  return ways[pattern.root];
}

}  // namespace

bool isLoop(const Node& node) { return node.kind == Kind::Repeat && node.max - node.min >= kUselessBound; }

bool hasLoop(const Pattern& pattern) { return std::ranges::any_of(pattern.nodes, isLoop); }

std::optional<ShrunkPattern> withSmallCounts(const Pattern& pattern) {
  const auto isWide = [](const Node& node) { return isCounted(node) && node.max - node.min > kSmallCount; };
  if (std::ranges::none_of(pattern.nodes, isWide)) return std::nullopt;
  ShrunkPattern shrunk{pattern, 0};
  for (Node& node : shrunk.pattern.nodes) {
    if (!isWide(node)) continue;
    shrunk.largestBound = std::max(shrunk.largestBound, node.max);
    node.max = node.min + kShrunkSpread;
  }
  return shrunk;
}

std::optional<Pattern> withOpenCounts(const Pattern& pattern) {
  if (std::ranges::none_of(pattern.nodes, isCounted) || countWays(pattern) < kManyWays) return std::nullopt;
  std::optional<Pattern> opened;
  // How many turns the counted repeats in each node allow when they multiply.
  std::vector<double> turns(pattern.nodes.size(), 1);
  for (NodeId id = 0; id < turns.size(); ++id) {
    const Node& node = pattern[id];
    if (node.kind == Kind::Reference) continue;
    for (const NodeId child : node.children) turns[id] = std::max(turns[id], turns[child]);
    if (!isCounted(node)) continue;
    turns[id] *= node.max;
    const bool isFixedRun = node.min == node.max && pattern[node.children[0]].kind == Kind::Set;
    if (isFixedRun || (node.max <= kSmallCount && turns[id] < kSmallCount * kSmallCount)) continue;
    if (!opened) opened = pattern;
    opened->nodes[id].min = std::min(node.min, 1U);
    opened->nodes[id].max = kUnbounded;
  }
  return opened;
}

}  // namespace stallcheck::regex
