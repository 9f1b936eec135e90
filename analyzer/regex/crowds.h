// A crowd is the set of states that all ways of reading some text are in: a state of the subset automaton, built
// lazily.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "regex/automaton.h"

namespace stallcheck::regex {

using CrowdId = std::uint16_t;
inline constexpr CrowdId kNobody = 0;

class Crowds {
 public:
  Crowds(const Automaton& automaton, const Alphabet& alphabet, Budget& budget);

  CrowdId of(std::vector<StateId> states);
  CrowdId after(CrowdId crowd, Atom atom);
  CrowdId after(CrowdId crowd, const AtomText& text);
  [[nodiscard]] Passage accepts(CrowdId crowd) const { return crowds_[crowd].accepts; }
  // A short ending during and after which nobody in the crowd can accept.
  std::optional<AtomText> spoiler(CrowdId start);

 private:
  struct Crowd {
    const std::vector<StateId>* states;  // a key of ids_
    Passage accepts;
    Atoms readable;
  };

  const Automaton& automaton_;
  const Alphabet& alphabet_;
  Budget& budget_;
  std::map<std::vector<StateId>, CrowdId> ids_;
  std::vector<Crowd> crowds_;
  std::vector<std::uint32_t> successors_;  // by crowd, then atom
};

}  // namespace stallcheck::regex
