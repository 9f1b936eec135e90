#include "regex/prover.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "regex/ambiguity.h"

namespace stallcheck::regex {
namespace {

// What may be spent on variations after the obvious inputs have failed, and on a higher degree once one is proved.
constexpr std::uint64_t kVariationAllowance = 400'000;
constexpr std::uint64_t kImprovementAllowance = 30'000;
constexpr std::size_t kOtherRoutes = 6;
constexpr std::size_t kOtherLetters = 2;

// Takes `preferred` wherever the word allows it.
AtomText choose(const Word& word, Atom preferred = 0) {
  AtomText text;
  text.reserve(word.size());
  for (const Atoms atoms : word) text.push_back(has(atoms, preferred) ? preferred : firstOf(atoms));
  return text;
}

// An attack in atoms, still without its suffix.
struct Draft {
  struct Part {
    AtomText prefix;
    AtomText pump;
    auto operator<=>(const Part&) const = default;
  };
  Chain chain;
  std::vector<Part> parts;
};

class Prover {
 public:
  Prover(const Claim& claim, Budget& budget)
      : claim_(claim),
        budget_(budget),
        alphabet_(claim.model, budget),
        automaton_(buildAutomaton(claim.model, alphabet_, claim.scan, budget)),
        crowds_(automaton_, alphabet_, budget),
        finder_(automaton_, crowds_, budget) {}

  std::optional<Proof> prove() && {
    try {
      const std::vector<Ambiguity> forks = finder_.exponential();
      std::vector<Chain> singles;
      singles.reserve(forks.size());
      for (const Ambiguity& fork : forks) singles.push_back({&fork});
      tryAll(singles);
      tried_.clear();
      if (best_) return std::move(best_);

      const std::vector<Ambiguity> links = finder_.polynomial();
      std::vector<Chain> chains = finder_.chains(links);
      std::erase_if(chains, [&](const Chain& chain) { return degreeOf(chain) < claim_.lowestDegree; });
      tryAll(chains);
    } catch (const PatternTooComplex&) {
      if (!best_) throw;
    }
    if (!best_ && gauge_ && alphabet_.isCoarse()) throw PatternTooComplex("it tells too many characters apart");
    return std::move(best_);
  }

 private:
  static bool isFork(const Chain& chain) { return chain[0]->from == chain[0]->to; }
  static int degreeOf(const Chain& chain) { return static_cast<int>(chain.size()) + 1; }
  [[nodiscard]] bool couldImprove(const Chain& chain) const {
    return !best_ || (!best_->growth.exponential && degreeOf(chain) > best_->growth.degree);
  }
  [[nodiscard]] bool mayGoOn(const Chain& chain) const { return couldImprove(chain) && budget_.spent() < deadline_; }

  void tryAll(const std::vector<Chain>& chains) {
    deadline_ = kNone;
    for (const Chain& chain : chains) {
      if (mayGoOn(chain)) tryEndings(draftOf(chain));
    }
    for (const Chain& chain : chains) {
      if (mayGoOn({chain[0]})) tryEndings(draftOf({chain[0]}));
    }
    if (!best_) deadline_ = budget_.spent() + kVariationAllowance;
    for (const Chain& chain : chains) {
      if (mayGoOn(chain)) tryOtherLetters(chain);
    }
    for (const Chain& chain : chains) {
      if (mayGoOn(chain)) tryOtherPumps(chain);
    }
    if (best_ || claim_.lowestDegree > 2) return;
    for (const Chain& chain : chains) {
      if (chain.size() > 1 && mayGoOn({chain[0]})) tryOtherPumps({chain[0]});
    }
    for (const Chain& chain : chains) {
      if (mayGoOn({chain[0]})) trySpellings({chain[0]});
    }
  }

  Draft draftOf(const Chain& chain) {
    Draft draft{chain};
    StateId at = kStartState;
    for (const Ambiguity* link : chain) {
      draft.parts.push_back({choose(finder_.paths(at, link->from).at(0).word), choose(link->route.word)});
      at = link->to;
    }
    return draft;
  }

  void tryOtherLetters(const Chain& chain) {
    Draft draft = draftOf(chain);
    Atoms choices = 0;
    for (const Ambiguity* link : chain) {
      for (const Atoms atoms : link->route.word) choices |= atoms & (atoms - 1);
    }
    for (std::size_t count = 0; choices != 0 && count < kOtherLetters; choices &= choices - 1, ++count) {
      for (std::size_t part = 0; part < chain.size(); ++part)
        draft.parts[part].pump = choose(chain[part]->route.word, firstOf(choices));
      tryEndings(draft);
    }
  }

  // The shortest pump may complete a match on the side, as `/*/*/` closes a comment. These avoid that.
  void tryOtherPumps(const Chain& chain) {
    const Draft plain = draftOf(chain);
    tryEndings(plain);
    for (std::size_t part = 0; part < chain.size(); ++part) {
      const Ambiguity& link = *chain[part];
      for (const CrowdId bystanders : {crowds_.of({link.from, link.to}), crowds_.of({link.to}), kNobody}) {
        if (!mayGoOn(chain)) return;
        Draft draft = plain;
        for (const Route& route : finder_.pumps(link.from, link.to, {kOtherRoutes, bystanders})) {
          draft.parts[part].pump = choose(route.word);
          tryEndings(draft);
        }
      }
    }
    if (!mayGoOn(chain)) return;
    Draft draft = plain;
    for (const Route& route : finder_.paths(kStartState, chain[0]->from, {kOtherRoutes, crowds_.of({kStartState})})) {
      draft.parts[0].prefix = choose(route.word);
      tryEndings(draft);
    }
  }

  // The automaton knows little of lookaround and references, so each atom is simply tried in each role.
  void trySpellings(const Chain& chain) {
    const Draft plain = draftOf(chain);
    const Word prefix = finder_.paths(kStartState, chain[0]->from).at(0).word;
    AtomText everything;
    for (Atom atom = alphabet_.size(); atom-- > 0;) everything.push_back(atom);
    tryAttack(plain, everything);
    for (Atom atom = 0; atom < alphabet_.size() && mayGoOn(chain); ++atom) {
      tryAttack(plain, {atom});
      Draft draft = plain;
      Draft::Part& part = draft.parts[0];
      part.prefix = choose(prefix, atom);
      tryEndings(draft);
      part.pump = choose(chain[0]->route.word, atom);
      tryEndings(draft);
      part.prefix = plain.parts[0].prefix;
      tryEndings(draft);
      part.pump = plain.parts[0].pump;
      part.pump.push_back(atom);
      tryEndings(draft);
    }
  }

  // First an ending that fails the slow paths; then one that fails every path, in case another is tried before them.
  void tryEndings(const Draft& draft) {
    for (const bool everyPath : {false, true}) {
      if (!mayGoOn(draft.chain)) return;
      CrowdId crowd = crowds_.of({everyPath ? kStartState : draft.chain[0]->to});
      for (const Draft::Part& part : draft.parts) {
        if (everyPath || &part != draft.parts.data()) crowd = crowds_.after(crowd, part.prefix);
        crowd = crowds_.after(crowds_.after(crowd, part.pump), part.pump);
      }
      const auto [spoiler, isNew] = spoilers_.try_emplace(crowd);
      if (isNew) spoiler->second = crowds_.spoiler(crowd);
      tryAttack(draft, spoiler->second.value_or(everyPath ? AtomText{0} : AtomText{}));
    }
  }

  void tryAttack(const Draft& draft, const AtomText& suffix) {
    budget_.spend(20 * draft.parts.size());
    if (!mayGoOn(draft.chain) || !tried_.emplace(draft.parts, suffix).second) return;
    Attack attack{.suffix = spell(suffix)};
    for (const Draft::Part& part : draft.parts) attack.parts.push_back({spell(part.prefix), spell(part.pump)});
    if (!gauge_) gauge_.emplace(claim_.measured, claim_.scan, budget_);
    std::optional<Growth> growth = measure(attack, draft.chain);
    if (!growth) return;
    if (!growth->exponential && growth->degree < (best_ ? best_->growth.degree + 1 : claim_.lowestDegree)) return;
    if (!claim_.holds) sharpen(attack, *growth, draft.chain);
    if (claim_.holds && !claim_.holds(attack)) return;

    widen(attack, draft.chain);
    if (!best_) deadline_ = budget_.spent() + kImprovementAllowance;
    const NodeId firstLoop = draft.chain.front()->route.loops[0];
    best_ = Proof{std::move(attack), *growth, firstLoop,
                  growth->exponential ? firstLoop : draft.chain.back()->route.loops[1]};
  }

  std::optional<Growth> measure(const Attack& attack, const Chain& chain) {
    return isFork(chain) ? gauge_->exponential(attack) : gauge_->polynomial(attack, degreeOf(chain));
  }

  // A pump often ends in a character that only serves to enter a `+`, and without it the same length is slower.
  void sharpen(Attack& attack, Growth& growth, const Chain& chain) {
    constexpr std::size_t kLongestWorthIt = 3;
    Attack sharper = attack;
    for (Attack::Part& part : sharper.parts) {
      if (part.pump.size() > 1 && part.pump.size() <= kLongestWorthIt && !isTrailSurrogate(part.pump.back()))
        part.pump.pop_back();
    }
    if (growth.exponential || sharper.pumpLength() == attack.pumpLength()) return;
    const std::optional<Growth> other = measure(sharper, chain);
    if (!other || other->degree != growth.degree || other->scale <= growth.scale) return;
    attack = std::move(sharper);
    growth = *other;
  }

  // On Latin-1 text V8 skips every branch that needs another character, so the witness then needs one too.
  void widen(Attack& attack, const Chain& chain) {
    const auto isWide = [](char32_t c) { return c > kLastLatin1; };
    const auto needsWide = [&](const CharSet& set) { return !set.empty() && isWide(set.ranges()[0].first); };
    if (std::ranges::none_of(claim_.model.sets, needsWide) || std::ranges::any_of(attack.pumped(1), isWide)) return;
    Attack wider = attack;
    wider.suffix += U'\u20AC';
    if (measure(wider, chain)) attack = std::move(wider);
  }

  // What is measured must be what the witness will say, and UTF-8 cannot say a lone surrogate.
  [[nodiscard]] Text spell(const AtomText& atoms) const {
    Text text = alphabet_.spell(atoms);
    if (std::ranges::none_of(text, [](char32_t c) { return isLeadSurrogate(c) || isTrailSurrogate(c); })) return text;
    return fromUtf8(toUtf8(text), claim_.model.unicode);
  }

  const Claim& claim_;
  Budget& budget_;
  Alphabet alphabet_;
  Automaton automaton_;
  Crowds crowds_;
  AmbiguityFinder finder_;
  std::optional<Gauge> gauge_;  // most patterns never need one
  std::set<std::pair<std::vector<Draft::Part>, AtomText>> tried_;
  std::map<CrowdId, std::optional<AtomText>> spoilers_;
  std::uint64_t deadline_ = kNone;  // in steps of the budget
  std::optional<Proof> best_;
};

}  // namespace

std::optional<Proof> prove(const Claim& claim, Budget& budget) { return Prover(claim, budget).prove(); }

}  // namespace stallcheck::regex
