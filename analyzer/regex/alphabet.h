// An atom is a largest group of characters that no set of the pattern tells apart. The analysis reads atoms.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "regex/budget.h"
#include "regex/pattern.h"

namespace stallcheck::regex {

using Atom = std::uint8_t;
__extension__ using Atoms = unsigned __int128;  // one bit for each atom
using AtomText = std::vector<Atom>;

inline constexpr Atom kEndAtom = 127;  // stands for the end of the text
inline constexpr Atoms kAllAtoms = ~Atoms{0};
constexpr Atoms only(Atom atom) { return Atoms{1} << atom; }
constexpr bool has(Atoms atoms, Atom atom) { return (atoms & only(atom)) != 0; }

inline Atom firstOf(Atoms atoms) {
  const auto low = static_cast<std::uint64_t>(atoms);
  return static_cast<Atom>(low != 0 ? std::countr_zero(low)
                                    : 64 + std::countr_zero(static_cast<std::uint64_t>(atoms >> 64U)));
}

// Atoms are numbered from the one in fewest sets, so the first of several is the least likely to complete a match.
class Alphabet {
 public:
  Alphabet(const Pattern& pattern, Budget& budget);

  [[nodiscard]] Atom size() const { return static_cast<Atom>(examples_.size()); }
  [[nodiscard]] Atoms all() const { return only(size()) - 1; }
  [[nodiscard]] Atoms ofSet(std::uint32_t index) const { return sets_[index]; }
  // Each of these two is empty unless an assertion of the pattern looks at it.
  [[nodiscard]] Atoms words() const { return words_; }
  [[nodiscard]] Atoms breaks() const { return breaks_; }
  // There were too many atoms, and some now share a number.
  [[nodiscard]] bool isCoarse() const { return coarse_; }

  // Picks a readable character for each atom.
  [[nodiscard]] Text spell(const AtomText& atoms) const;

 private:
  std::vector<Atoms> sets_;
  std::vector<char32_t> examples_;
  Atoms words_ = 0;
  Atoms breaks_ = 0;
  bool coarse_ = false;
};

}  // namespace stallcheck::regex
