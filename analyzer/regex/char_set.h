#pragma once

#include <compare>
#include <initializer_list>
#include <span>
#include <vector>

namespace stallcheck::regex {

inline constexpr char32_t kLastAscii = 0x7F;
inline constexpr char32_t kLastLatin1 = 0xFF;
inline constexpr char32_t kLastUnit = 0xFFFF;
inline constexpr char32_t kLastCodePoint = 0x10FFFF;

struct Range {
  char32_t first;
  char32_t last;
  auto operator<=>(const Range&) const = default;
};

// A set of characters as sorted ranges that neither overlap nor touch.
class CharSet {
 public:
  CharSet() = default;
  explicit CharSet(char32_t c) : ranges_{{c, c}} {}
  explicit CharSet(std::vector<Range> ranges);
  CharSet(std::initializer_list<Range> ranges) : CharSet(std::vector<Range>(ranges)) {}

  [[nodiscard]] std::span<const Range> ranges() const { return ranges_; }
  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] bool contains(char32_t c) const;
  [[nodiscard]] CharSet complement() const;
  [[nodiscard]] CharSet unite(const CharSet& other) const;
  [[nodiscard]] CharSet intersect(const CharSet& other) const;

  auto operator<=>(const CharSet&) const = default;

 private:
  std::vector<Range> ranges_;
};

const CharSet& digits();
const CharSet& wordCharacters();
const CharSet& whiteSpace();
const CharSet& lineBreaks();
const CharSet& anyCharacter();

}  // namespace stallcheck::regex
