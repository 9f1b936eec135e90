#include "regex/char_set.h"

#include <algorithm>
#include <utility>

namespace stallcheck::regex {

CharSet::CharSet(std::vector<Range> ranges) : ranges_(std::move(ranges)) {
  std::ranges::sort(ranges_, {}, &Range::first);
  std::size_t kept = 0;
  for (const Range range : ranges_) {
    if (kept > 0 && range.first <= ranges_[kept - 1].last + 1) {
      ranges_[kept - 1].last = std::max(ranges_[kept - 1].last, range.last);
    } else {
      ranges_[kept++] = range;
    }
  }
  ranges_.resize(kept);
}

bool CharSet::contains(char32_t c) const {
  const auto range = std::ranges::lower_bound(ranges_, c, {}, &Range::last);
  return range != ranges_.end() && range->first <= c;
}

CharSet CharSet::complement() const {
  CharSet result;
  result.ranges_.reserve(ranges_.size() + 1);
  char32_t next = 0;
  for (const Range range : ranges_) {
    if (range.first > next) result.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= kLastCodePoint) result.ranges_.push_back({next, kLastCodePoint});
  return result;
}

CharSet CharSet::unite(const CharSet& other) const {
  std::vector<Range> both = ranges_;
  both.insert(both.end(), other.ranges_.begin(), other.ranges_.end());
  return CharSet(std::move(both));
}

CharSet CharSet::intersect(const CharSet& other) const { return complement().unite(other.complement()).complement(); }

const CharSet& digits() {
  static const CharSet kSet{{'0', '9'}};
  return kSet;
}

const CharSet& wordCharacters() {
  static const CharSet kSet{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  return kSet;
}

const CharSet& whiteSpace() {
  static const CharSet kSet{{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
                            {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
  return kSet;
}

const CharSet& lineBreaks() {
  static const CharSet kSet{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};
  return kSet;
}

const CharSet& anyCharacter() {
  static const CharSet kSet{{0, kLastCodePoint}};
  return kSet;
}

}  // namespace stallcheck::regex
