#include "regex/flow.h"

#include <algorithm>
#include <utility>

#include "regex/counts.h"

namespace stallcheck::regex {
namespace {

using Move = FlowNode::Move;
constexpr std::size_t kMostNodes = 15'000;
constexpr Passage kUncertain{.surely = 0};

class FlowBuilder {
 public:
  FlowBuilder(const Pattern& pattern, const Alphabet& alphabet, Budget& budget)
      : pattern_(pattern), alphabet_(alphabet), budget_(budget) {}

  Flow build(Scan scan) && {
    FlowId accept = add({.move = Move::Accept});
    if (scan.toEnd) accept = test({only(kEndAtom), only(kEndAtom)}, accept);
    flow_.start = translate(pattern_.root, accept, !scan.anchored);
    if (!scan.anchored) {
      flow_.skip = add({.move = Move::Consume, .passage = {alphabet_.all()}});
      flow_.start = fork(flow_.start, flow_.skip);
      flow_.nodes[flow_.skip].next = flow_.start;
    }
    return std::move(flow_);
  }

 private:
  FlowId add(const FlowNode& node) {
    if (flow_.nodes.size() == kMostNodes) throw PatternTooComplex("it is too large, with its counts written out");
    flow_.nodes.push_back(node);
    return static_cast<FlowId>(flow_.nodes.size() - 1);
  }
  FlowId fork(FlowId first, FlowId second) { return add({.move = Move::Fork, .next = first, .other = second}); }
  FlowId test(Passage passage, FlowId next) { return add({.move = Move::Test, .next = next, .passage = passage}); }

  // `leads` says that only the search loop comes before this node.
  FlowId translate(NodeId id, FlowId next, bool leads = false) {
    budget_.spend(1);
    const Node& node = pattern_[id];
    switch (node.kind) {
      case Kind::Set:
        return add({.move = Move::Consume, .next = next, .passage = {alphabet_.ofSet(node.index)}});
      case Kind::Sequence:
        for (std::size_t size = node.children.size(), i = size; i-- > 0;) {
          next = translate(node.children[backward_ ? size - 1 - i : i], next, leads && i == 0);
        }
        return next;
      case Kind::Choice: {
        FlowId rest = translate(node.children.back(), next, leads);
        for (std::size_t i = node.children.size() - 1; i-- > 0;)
          rest = fork(translate(node.children[i], next, leads), rest);
        return rest;
      }
      case Kind::Repeat:
        return repeat(id, next);
      case Kind::Capture:
      case Kind::Atomic:
        return translate(node.children[0], next, leads);
      case Kind::Lookahead:
      case Kind::Lookbehind:
        return lookaround(node, next, leads);
      case Kind::Reference:
        return reference(node, next);
      case Kind::TextEnd:
      case Kind::LineEnd:
        return copying_ ? next : test(passageOf(id, {}), next);
      default:
        return copying_ ? next : add({.move = Move::LookBack, .next = next, .origin = id});
    }
  }

  FlowId repeat(NodeId id, FlowId next) {
    const Node& node = pattern_[id];
    const NodeId body = node.children[0];
    const bool nullable = pattern_[body].nullable;
    const auto optionalTurn = [&](FlowId after) {
      if (!nullable) return translate(body, after);
      const FlowId inside = translate(body, add({.move = Move::TurnEnd, .next = after}));
      return add({.move = Move::TurnStart, .next = inside});
    };
    const auto offer = [&](FlowId turn) {
      return FlowNode{.move = Move::Fork, .next = node.lazy ? next : turn, .other = node.lazy ? turn : next};
    };

    FlowId entry = next;
    std::uint32_t required = node.min;
    if (isLoop(node)) {
      entry = add({});
      const FlowId turn = optionalTurn(entry);
      const FlowId round = add({.move = Move::Turn, .next = turn, .origin = id});
      flow_.nodes[entry] = offer(round);
      // The last required turn shares the loop's nodes, or nested loops would double at each level.
      if (required > 0 && !nullable) {
        entry = turn;
        --required;
      }
    } else {
      for (std::uint32_t count = node.min; count < node.max; ++count) entry = add(offer(optionalTurn(entry)));
    }
    for (; required > 0; --required) entry = translate(body, entry);
    return entry;
  }

  FlowId lookaround(const Node& node, FlowId next, bool leads) {
    if (copying_) return next;
    const NodeId body = node.children[0];
    Passage passage = kUncertain;
    if (node.kind == Kind::Lookahead) {
      passage = passageOf(body, {});
      if (node.negated) passage = {~passage.surely, ~passage.possibly};
    }
    FlowId entry = test(passage, next);
    if (containsLoop(body)) {
      const bool outer = std::exchange(backward_, node.kind == Kind::Lookbehind);
      entry = fork(translate(body, add({.move = Move::DeadEnd})), entry);
      backward_ = outer;
    }
    // Reading what a leading lookbehind asks for gives the same inputs as looking back at it.
    if (leads && node.kind == Kind::Lookbehind && !node.negated && !containsLoop(body)) entry = translate(body, entry);
    return entry;
  }

  FlowId reference(const Node& node, FlowId next) {
    next = test(kUncertain, next);
    if (copying_) return next;
    copying_ = true;
    const FlowId copy = translate(node.children[0], next);
    copying_ = false;
    return copy;
  }

  bool containsLoop(NodeId id) {
    budget_.spend(1);
    const Node& node = pattern_[id];
    if (node.kind == Kind::Reference) return false;
    return isLoop(node) || std::ranges::any_of(node.children, [&](NodeId child) { return containsLoop(child); });
  }

  // Before which atoms the node matches, when `rest` must match after it.
  Passage passageOf(NodeId id, Passage rest) {
    budget_.spend(1);
    const Node& node = pattern_[id];
    switch (node.kind) {
      case Kind::Set: {
        const Atoms atoms = alphabet_.ofSet(node.index);
        return {atoms, rest.surely == kAllAtoms ? atoms : 0};
      }
      case Kind::Sequence:
      case Kind::Capture:
        for (std::size_t i = node.children.size(); i-- > 0;) rest = passageOf(node.children[i], rest);
        return rest;
      case Kind::Choice:
      case Kind::Repeat: {
        Passage total = node.kind == Kind::Repeat && node.min == 0 ? rest : Passage{0, 0};
        for (const NodeId child : node.children) {
          const Passage one = passageOf(child, rest);
          total.possibly |= one.possibly;
          if (node.kind == Kind::Choice || (node.min <= 1 && node.max > 0)) total.surely |= one.surely;
        }
        return total;
      }
      case Kind::TextEnd:
      case Kind::LineEnd: {
        const Atoms ends = only(kEndAtom) | (node.kind == Kind::LineEnd ? alphabet_.breaks() : 0);
        return {rest.possibly & ends, rest.surely & ends};
      }
      default:
        return kUncertain;
    }
  }

  const Pattern& pattern_;
  const Alphabet& alphabet_;
  Budget& budget_;
  Flow flow_;
  bool backward_ = false;  // in a lookbehind, whose body is read from its end
  bool copying_ = false;   // a group for a reference, which repeats its text but not its assertions
};

}  // namespace

Flow buildFlow(const Pattern& pattern, const Alphabet& alphabet, Scan scan, Budget& budget) {
  return FlowBuilder(pattern, alphabet, budget).build(scan);
}

}  // namespace stallcheck::regex
