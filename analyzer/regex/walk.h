// Breadth-first search for words on which up to three paths through an automaton run side by side.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <unordered_set>
#include <vector>

#include "regex/crowds.h"

namespace stallcheck::regex {

using Word = std::vector<Atoms>;  // the atoms allowed at each place
using Trio = std::array<StateId, 3>;
using Loops = std::array<NodeId, 2>;

struct Route {
  Word word;
  Loops loops{};  // the outermost that two of the paths went round
};

struct WalkOptions {
  std::size_t routes = 1;        // how many to find; they differ in their last step or in the bystanders' fate
  CrowdId bystanders = kNobody;  // other paths on the same word, of which none may be sure to accept
};

class Walk {
 public:
  Walk(Crowds& crowds, Budget& budget, WalkOptions options) : crowds_(crowds), budget_(budget), options_(options) {}

  // `expand(trio)` calls step() for each move from `trio`.
  template <class Expand>
  std::vector<Route> find(Trio start, Trio goal, Expand expand) {
    // With bystanders the search only looks for a better word than one already known, so it may give up.
    constexpr std::size_t kMostVisitsWithBystanders = 400;
    goal_ = goal;
    visits_.push_back({.place = {start, options_.bystanders}});
    seen_.insert(std::bit_cast<std::uint64_t>(visits_[0].place));
    for (current_ = 0; current_ < visits_.size() && routes_.size() < options_.routes; ++current_) {
      if (options_.bystanders != kNobody && current_ == kMostVisitsWithBystanders) break;
      expand(Trio(visits_[current_].place.trio));
    }
    return std::move(routes_);
  }

  void step(Atoms atoms, Trio to, Loops loops = {}) {
    if (atoms == 0) return;
    const CrowdId crowd = visits_[current_].place.crowd;
    if (crowd == kNobody) {
      arrive(atoms, {to, kNobody}, loops);
      return;
    }
    for (atoms &= ~crowds_.accepts(crowd).surely; atoms != 0; atoms &= atoms - 1) {
      const CrowdId next = crowds_.after(crowd, firstOf(atoms));
      if (crowds_.accepts(next).surely != kAllAtoms) arrive(only(firstOf(atoms)), {to, next}, loops);
    }
  }

 private:
  struct Place {
    Trio trio;
    CrowdId crowd;
  };
  struct Visit {
    Atoms atoms = 0;
    Place place{};
    std::size_t parent = 0;
    Loops loops{};
  };

  void arrive(Atoms atoms, Place place, Loops loops) {
    budget_.spend(6);
    const bool isGoal = place.trio == goal_;
    const bool isNew = seen_.insert(std::bit_cast<std::uint64_t>(place)).second;
    if (!isNew && (!isGoal || options_.bystanders != kNobody)) return;
    const Loops before = visits_[current_].loops;
    loops = {std::max(before[0], loops[0]), std::max(before[1], loops[1])};
    if (isNew) visits_.push_back({atoms, place, current_, loops});
    if (!isGoal || routes_.size() == options_.routes) return;
    Word word{atoms};
    for (std::size_t i = current_; i != 0; i = visits_[i].parent) word.push_back(visits_[i].atoms);
    std::ranges::reverse(word);
    routes_.push_back({std::move(word), loops});
  }

  Crowds& crowds_;
  Budget& budget_;
  WalkOptions options_;
  Trio goal_{};
  std::size_t current_ = 0;
  std::vector<Route> routes_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::vector<Visit> visits_{&memory_};
  std::pmr::unordered_set<std::uint64_t> seen_{&memory_};
};

}  // namespace stallcheck::regex
