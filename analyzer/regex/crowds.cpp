#include "regex/crowds.h"

#include <algorithm>
#include <utility>

namespace stallcheck::regex {

Crowds::Crowds(const Automaton& automaton, const Alphabet& alphabet, Budget& budget)
    : automaton_(automaton), alphabet_(alphabet), budget_(budget) {
  of({});
}

CrowdId Crowds::of(std::vector<StateId> states) {
  std::ranges::sort(states);
  states.erase(std::ranges::unique(states).begin(), states.end());
  const auto [entry, isNew] = ids_.try_emplace(std::move(states), static_cast<CrowdId>(crowds_.size()));
  if (!isNew) return entry->second;
  // At this price the budget runs out before the ids do.
  budget_.spend(100);
  Crowd crowd{&entry->first, {0, 0}, 0};
  for (const StateId state : entry->first) {
    crowd.accepts.possibly |= automaton_.states[state].accepts.possibly;
    crowd.accepts.surely |= automaton_.states[state].accepts.surely;
    for (const Edge& edge : automaton_.from(state)) crowd.readable |= edge.label;
  }
  crowds_.push_back(crowd);
  successors_.resize(successors_.size() + alphabet_.size(), kNone);
  return entry->second;
}

CrowdId Crowds::after(CrowdId crowd, Atom atom) {
  if (!has(crowds_[crowd].readable, atom)) return kNobody;
  const std::size_t slot = (std::size_t{crowd} * alphabet_.size()) + atom;
  if (successors_[slot] == kNone) {
    std::vector<StateId> states;
    for (const StateId state : *crowds_[crowd].states) {
      budget_.spend(automaton_.from(state).size());
      for (const Edge& edge : automaton_.from(state)) {
        if (has(edge.label, atom)) states.push_back(edge.to);
      }
    }
    budget_.spend(20 + (4 * states.size()));
    const CrowdId successor = of(std::move(states));
    successors_[slot] = successor;
  }
  return static_cast<CrowdId>(successors_[slot]);
}

CrowdId Crowds::after(CrowdId crowd, const AtomText& text) {
  for (const Atom atom : text) crowd = after(crowd, atom);
  return crowd;
}

std::optional<AtomText> Crowds::spoiler(CrowdId start) {
  constexpr std::size_t kMostCrowds = 48;
  const auto spoiled = [&](CrowdId crowd) { return !has(accepts(crowd).possibly, kEndAtom); };
  if (spoiled(start)) return AtomText();
  std::vector<std::pair<CrowdId, AtomText>> queue{{start, {}}};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    budget_.spend(alphabet_.size());
    for (Atoms left = alphabet_.all() & ~accepts(queue[i].first).possibly; left != 0; left &= left - 1) {
      const CrowdId next = after(queue[i].first, firstOf(left));
      if (std::ranges::any_of(queue, [&](const auto& seen) { return seen.first == next; })) continue;
      AtomText text = queue[i].second;
      text.push_back(firstOf(left));
      if (spoiled(next)) return text;
      if (queue.size() < kMostCrowds) queue.emplace_back(next, std::move(text));
    }
  }
  return std::nullopt;
}

}  // namespace stallcheck::regex
