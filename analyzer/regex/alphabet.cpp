#include "regex/alphabet.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace stallcheck::regex {
namespace {

// Where a witness takes its characters from, best first. Surrogates come last, since UTF-8 cannot hold one alone.
constexpr std::array<Range, 12> kPreferred = {{{'a', 'z'},
                                               {'0', '9'},
                                               {'A', 'Z'},
                                               {'!', '~'},
                                               {' ', ' '},
                                               {'\t', '\r'},
                                               {0xC0, 0xD7FF},
                                               {1, 0xBF},
                                               {0, 0},
                                               {0xE000, kLastCodePoint},
                                               {0xD83D, 0xD83D},
                                               {0xD800, 0xDFFF}}};

struct Group {
  std::uint32_t memberships = 0;
  std::size_t rank = kPreferred.size();
  char32_t example = 0;

  void offer(Range range) {
    for (std::size_t i = 0; i < rank; ++i) {
      if (range.first > kPreferred[i].last || range.last < kPreferred[i].first) continue;
      rank = i;
      example = std::max(range.first, kPreferred[i].first);
    }
  }
};

// The stretches between the ends of all ranges.
class Intervals {
 public:
  Intervals(const std::vector<const CharSet*>& sets, char32_t last) : starts_{0, last + 1} {
    for (const CharSet* set : sets) {
      for (const Range range : set->ranges()) {
        if (range.first <= last) starts_.push_back(range.first);
        if (range.last < last) starts_.push_back(range.last + 1);
      }
    }
    std::ranges::sort(starts_);
    starts_.erase(std::ranges::unique(starts_).begin(), starts_.end());
  }

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  Range operator[](std::size_t i) const { return {starts_[i], starts_[i + 1] - 1}; }

  template <class Visit>
  void forEachIn(const CharSet& set, Visit visit) const {
    std::size_t i = 0;
    for (const Range range : set.ranges()) {
      while (i < size() && starts_[i] < range.first) ++i;
      for (; i < size() && starts_[i] <= range.last; ++i) visit(i);
    }
  }

 private:
  std::vector<char32_t> starts_;
};

}  // namespace

Alphabet::Alphabet(const Pattern& pattern, Budget& budget) {
  const CharSet* words = nullptr;
  const CharSet* breaks = nullptr;
  for (const Node& node : pattern.nodes) {
    if (node.kind == Kind::WordBoundary) words = &wordCharacters(node.folding);
    if (node.kind == Kind::LineStart || node.kind == Kind::LineEnd) breaks = &lineBreaks();
  }
  std::vector<const CharSet*> sets;
  sets.reserve(pattern.sets.size() + 2);
  for (const CharSet& set : pattern.sets) sets.push_back(&set);
  if (words != nullptr) sets.push_back(words);
  if (breaks != nullptr) sets.push_back(breaks);

  const Intervals intervals(sets, pattern.unicode ? kLastCodePoint : kLastUnit);
  budget.spend(2 * intervals.size() * sets.size());
  // Each set moves its intervals out of their groups and into new ones.
  std::vector<Group> groups(1);
  std::vector<std::uint32_t> successors(1);
  std::vector<std::uint32_t> groupOf(intervals.size());
  for (const CharSet* set : sets) {
    const std::size_t firstNew = groups.size();
    intervals.forEachIn(*set, [&](std::size_t i) {
      const std::uint32_t old = groupOf[i];
      if (successors[old] < firstNew) {
        successors[old] = static_cast<std::uint32_t>(groups.size());
        groups.push_back({.memberships = groups[old].memberships + 1});
        successors.push_back(0);
      }
      groupOf[i] = successors[old];
    });
  }

  std::vector<std::uint32_t> order;
  for (std::size_t i = 0; i < intervals.size(); ++i) {
    Group& group = groups[groupOf[i]];
    if (group.rank == kPreferred.size()) order.push_back(groupOf[i]);
    group.offer(intervals[i]);
  }
  std::ranges::sort(order, {}, [&](std::uint32_t index) {
    const Group& group = groups[index];
    const bool isSurrogate = isLeadSurrogate(group.example) || isTrailSurrogate(group.example);
    return std::tuple(isSurrogate, group.memberships, group.rank, group.example);
  });

  constexpr std::size_t kShared = 64;
  coarse_ = order.size() > kEndAtom;
  std::vector<Atom> atomOf(groups.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    atomOf[order[i]] = static_cast<Atom>(i < kEndAtom ? i : kEndAtom - 1 - (i % kShared));
    if (i < kEndAtom) examples_.push_back(groups[order[i]].example);
  }
  sets_.resize(sets.size());
  for (std::size_t s = 0; s < sets.size(); ++s) {
    intervals.forEachIn(*sets[s], [&](std::size_t i) { sets_[s] |= only(atomOf[groupOf[i]]); });
  }
  if (words != nullptr) words_ = sets_[pattern.sets.size()];
  if (breaks != nullptr) breaks_ = sets_.back();
}

Text Alphabet::spell(const AtomText& atoms) const {
  Text text;
  text.reserve(atoms.size());
  for (const Atom atom : atoms) text += examples_[atom];
  return text;
}

}  // namespace stallcheck::regex
