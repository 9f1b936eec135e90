#include "regex/automaton.h"

#include <algorithm>
#include <array>
#include <utility>

namespace stallcheck::regex {
namespace {

using Move = FlowNode::Move;

// What assertions need to know of the previous atom.
enum class Previous : std::uint8_t { Nothing, Word, Break, Other };
constexpr std::size_t kPreviousKinds = 4;

class AutomatonBuilder {
 public:
  AutomatonBuilder(const Pattern& pattern, const Alphabet& alphabet, Scan scan, Budget& budget)
      : pattern_(pattern),
        alphabet_(alphabet),
        scan_(scan),
        budget_(budget),
        flow_(buildFlow(pattern, alphabet, scan, budget)),
        stateIds_(flow_.nodes.size() * kPreviousKinds, kNone),
        visits_(flow_.nodes.size() * 2) {}

  Automaton build() && {
    automaton_.edges.reserve(flow_.nodes.size() * 2);
    stateAt(flow_.start, Previous::Nothing);
    for (current_ = 0; current_ < places_.size(); ++current_) addState();
    return std::move(automaton_);
  }

 private:
  struct Place {
    FlowId node;
    Previous previous;
  };
  // A run of empty moves from the current state.
  struct Path {
    Passage passage;
    FlowId node = 0;
    NodeId loop = kNoLoop;
    bool inEmptyTurn = false;
  };
  // Two ways to a node show an ambiguity as well as any number do.
  struct Visits {
    Atoms once = 0;
    Atoms twice = 0;
    std::size_t state = kNone;
  };

  StateId stateAt(FlowId node, Previous previous) {
    std::uint32_t& id = stateIds_[(node * kPreviousKinds) + static_cast<std::size_t>(previous)];
    if (id == kNone) {
      id = static_cast<std::uint32_t>(places_.size());
      places_.push_back({node, previous});
    }
    return static_cast<StateId>(id);
  }

  void addState() {
    const FlowId node = places_[current_].node;
    const bool searching = flow_.skip != kNone && node == flow_.start;
    state_ = {.firstEdge = edgeCount(), .searching = searching, .loopHead = searching};
    pending_.push_back({.node = node});
    while (!pending_.empty()) {
      Path path = pending_.back();
      pending_.pop_back();
      while (advance(path)) budget_.spend(2);
    }
    state_.endEdge = edgeCount();
    for (Edge& edge : std::span(automaton_.edges).subspan(state_.firstEdge)) {
      edge.failing = edge.label & ~state_.accepts.surely;
      if (edge.loop != kNoLoop) state_.loopHead = true;
    }
    automaton_.states.push_back(state_);
  }

  bool advance(Path& path) {
    // After a match, a repeated search goes on further along.
    if (!scan_.repeated || !state_.searching) path.passage.possibly &= ~state_.accepts.surely;
    if (!admit(path)) return false;
    const FlowNode& node = flow_.nodes[path.node];
    switch (node.move) {
      case Move::Consume:
        consume(path, node);
        return false;
      case Move::Fork:
        pending_.push_back(path);
        pending_.back().node = node.other;
        break;
      case Move::Test:
        path.passage = {path.passage.possibly & node.passage.possibly, path.passage.surely & node.passage.surely};
        break;
      case Move::LookBack:
        path.passage.possibly &= allowedAfterPrevious(pattern_[node.origin]);
        break;
      case Move::TurnStart:
        path.inEmptyTurn = true;
        break;
      case Move::TurnEnd:
        if (path.inEmptyTurn) return false;
        break;
      case Move::Turn:
        path.loop = std::max(path.loop, node.origin);
        break;
      case Move::Accept:
        state_.accepts.possibly |= path.passage.possibly;
        state_.accepts.surely |= path.passage.possibly & path.passage.surely;
        return false;
      case Move::DeadEnd:
        return false;
    }
    path.node = node.next;
    return true;
  }

  bool admit(Path& path) {
    Visits& visits = visits_[(path.node * 2) + (path.inEmptyTurn ? 1 : 0)];
    if (visits.state != current_) visits = {.state = current_};
    Atoms& atoms = path.passage.possibly;
    atoms &= ~visits.twice;
    visits.twice |= visits.once & atoms;
    visits.once |= atoms;
    return atoms != 0;
  }

  [[nodiscard]] Atoms allowedAfterPrevious(const Node& assertion) const {
    const Previous previous = places_[current_].previous;
    if (assertion.kind == Kind::WordBoundary) {
      return (previous == Previous::Word) != assertion.negated ? ~alphabet_.words() : alphabet_.words();
    }
    const bool holds =
        previous == Previous::Nothing || (assertion.kind == Kind::LineStart && previous == Previous::Break);
    return holds ? kAllAtoms : 0;
  }

  void consume(const Path& path, const FlowNode& node) {
    Atoms label = path.passage.possibly & node.passage.possibly;
    if (path.node != flow_.skip) label &= ~state_.accepts.surely;
    const Atoms words = alphabet_.words();
    const Atoms breaks = alphabet_.breaks();
    // Where a set can follow, nothing looks back, and one state serves for every previous atom.
    if (flow_.nodes[node.next].move == Move::Consume) {
      addEdge(label, node.next, Previous::Other, path.loop);
      return;
    }
    addEdge(label & ~words & ~breaks, node.next, Previous::Other, path.loop);
    addEdge(label & words, node.next, Previous::Word, path.loop);
    addEdge(label & breaks, node.next, Previous::Break, path.loop);
  }

  void addEdge(Atoms label, FlowId node, Previous previous, NodeId loop) {
    if (label == 0) return;
    const StateId to = stateAt(node, previous);
    if (edgeCount() > state_.firstEdge) {
      Edge& last = automaton_.edges.back();
      if (last.to == to && last.loop == loop && (last.label & label) == 0) {
        last.label |= label;
        return;
      }
    }
    budget_.spend(8);
    automaton_.edges.push_back({.label = label, .to = to, .loop = loop});
  }

  [[nodiscard]] std::uint32_t edgeCount() const { return static_cast<std::uint32_t>(automaton_.edges.size()); }

  const Pattern& pattern_;
  const Alphabet& alphabet_;
  Scan scan_;
  Budget& budget_;
  Flow flow_;
  Automaton automaton_;
  std::vector<Place> places_;  // by state
  std::vector<std::uint32_t> stateIds_;
  std::vector<Visits> visits_;
  std::vector<Path> pending_;
  std::size_t current_ = 0;
  State state_;
};

}  // namespace

Automaton buildAutomaton(const Pattern& pattern, const Alphabet& alphabet, Scan scan, Budget& budget) {
  return AutomatonBuilder(pattern, alphabet, scan, budget).build();
}

// Tarjan's algorithm, with a stack of its own.
Components findComponents(const Automaton& automaton, Atoms Edge::* atoms) {
  struct Frame {
    StateId state;
    std::uint32_t nextEdge;
    std::uint32_t order;
  };
  const std::size_t size = automaton.states.size();
  Components result{.of = std::vector<std::uint32_t>(size, kNone)};
  std::vector<std::uint32_t> lowest(size, kNone);
  std::vector<StateId> open;
  std::vector<Frame> frames;
  std::uint32_t entered = 0;
  std::uint32_t closed = 0;
  const auto enter = [&](StateId state) {
    lowest[state] = entered;
    frames.push_back({state, automaton.states[state].firstEdge, entered++});
    open.push_back(state);
  };
  for (std::size_t root = 0; root < size; ++root) {
    if (lowest[root] == kNone) enter(static_cast<StateId>(root));
    while (!frames.empty()) {
      Frame& frame = frames.back();
      if (frame.nextEdge == automaton.states[frame.state].endEdge) {
        if (lowest[frame.state] == frame.order) {
          for (; result.of[frame.state] == kNone; open.pop_back()) result.of[open.back()] = closed;
          ++closed;
        }
        frames.pop_back();
        continue;
      }
      const Edge& edge = automaton.edges[frame.nextEdge];
      const bool follows = edge.*atoms != 0 && result.of[edge.to] == kNone;
      if (follows && lowest[edge.to] == kNone) {
        enter(edge.to);
        continue;
      }
      if (follows) lowest[frame.state] = std::min(lowest[frame.state], lowest[edge.to]);
      ++frame.nextEdge;
    }
  }
  result.cycleAtoms.resize(closed);
  for (std::size_t state = 0; state < size; ++state) {
    for (const Edge& edge : automaton.from(static_cast<StateId>(state))) {
      if (result.of[edge.to] == result.of[state]) result.cycleAtoms[result.of[state]] |= edge.*atoms;
    }
  }
  return result;
}

}  // namespace stallcheck::regex
