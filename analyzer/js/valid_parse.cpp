#include "js/valid_parse.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include "js/lexer.h"

namespace stallcheck::js {
namespace {

constexpr size_t kSpareBytes = 1000;  // that each text counts as longer by
constexpr size_t kStepsPerByte = 50;
constexpr size_t kNodesPerByte = 8;
constexpr size_t kMaxHeads = 32;

// `f<T>` means as little to us as `x satisfies T`, and so has the same Syntax.
bool isInstantiation(Syntax type, uint32_t children) { return type == Syntax::Satisfies && children == 2; }

// Each conflict forks the stack. A *head* is the top of one fork, and heads that reach the same state at the same place
// are merged again.
class ValidParser {
 public:
  ValidParser(const Grammar& grammar, std::string_view text)
      : grammar_(grammar), lexer_(grammar, text), bytes_(text.size() + kSpareBytes) {
    nodes_.reserve(text.size() / 2);
    nodes_.push_back({.state = 1});
  }

  std::optional<ParseTree> run() && {
    while (!heads_.empty()) {
      uint32_t offset = UINT32_MAX;
      for (const uint32_t head : heads_) offset = std::min(offset, nodes_[head].span.end);
      for (size_t index = 0; index < heads_.size() && !isExhausted(); ++index) {
        const uint32_t head = heads_[index];
        if (nodes_[head].span.end != offset) continue;
        const uint32_t shifted = advance(head);
        heads_[index] = shifted;
      }
      if (isExhausted()) return std::nullopt;
      if (heads_.size() > 1 || heads_[0] == kDead) mergeHeads();
    }
    if (accepted_ == kDead || isExhausted()) return std::nullopt;
    addRoot();
    return ParseTree{std::move(nodes_)};
  }

 private:
  static constexpr uint32_t kDead = UINT32_MAX;

  [[nodiscard]] bool isExhausted() const {
    return steps_ + lexer_.bytesRead() > bytes_ * kStepsPerByte || nodes_.size() > bytes_ * kNodesPerByte ||
           heads_.size() > kMaxHeads;
  }

  uint32_t push(const ParseNode& node) {
    nodes_.emplace_back() = node;
    return static_cast<uint32_t>(nodes_.size() - 1);
  }

  // Reduces until the next token is shifted. Forks are added to the heads, and read that token for themselves.
  uint32_t advance(uint32_t top) {
    std::optional<Lexer::Lookahead> token = lexer_.tokenAt(nodes_[top].span.end, nodes_[top].state);
    while (token) {
      const TSStateId state = nodes_[top].state;
      uint32_t reduced = kDead;
      for (const TSParseAction& action : grammar_.actions(state, token->symbol)) {
        if (action.type == TSParseActionTypeAccept) return accept(top, token->span);
        if (action.type == TSParseActionTypeShift && action.shift.repetition) continue;
        if (action.type == TSParseActionTypeReduce && isMisreadComparison(action, token->symbol)) continue;
        if (reduced != kDead) heads_.push_back(reduced);
        if (action.type == TSParseActionTypeShift) {
          return push({.below = top,
                       .isExtra = action.shift.extra,
                       .span = token->span,
                       .symbol = token->symbol,
                       .state = action.shift.extra ? state : action.shift.state});
        }
        reduced = reduce(top, action);
      }
      if (reduced != kDead) {
        top = reduced;
      } else if (std::exchange(token->isKeyword, false) && !grammar_.isReserved(state, token->symbol)) {
        token->symbol = grammar_.language().keyword_capture_token;
      } else {
        break;
      }
    }
    return kDead;
  }

  // No sign follows type arguments, so `f(i < n, j > -1)` has two comparisons.
  [[nodiscard]] bool isMisreadComparison(const TSParseAction& action, TSSymbol next) const {
    if (!isInstantiation(grammar_.meaning(action.reduce.symbol).type, action.reduce.child_count)) return false;
    return grammar_.meaning(next).op == ir::Op::Add || grammar_.meaning(next).op == ir::Op::Subtract;
  }

  uint32_t reduce(uint32_t top, const TSParseAction& action) {
    const uint32_t end = nodes_[top].span.end;
    ParseNode parent{.below = top,
                     .span = {end, end},
                     .symbol = action.reduce.symbol,
                     .production = action.reduce.production_id,
                     .precedence = static_cast<uint16_t>(action.reduce.dynamic_precedence)};
    uint32_t children = 0;
    for (uint32_t left = action.reduce.child_count; left > 0; ++steps_) {
      const uint32_t index = parent.below;
      if (nodes_[index].alternative != 0) forkAtAlternative(top, index, action);
      const ParseNode& child = nodes_[index];
      parent.below = child.below;
      if (children == 0 && child.isExtra) continue;
      if (children++ == 0) std::tie(parent.lastChild, parent.span.end) = std::pair(index, child.span.end);
      parent.span.begin = child.span.begin;
      parent.precedence += child.precedence;
      left -= child.isExtra ? 0 : 1;
    }
    parent.childCount = children;
    parent.state = grammar_.stateAfter(nodes_[parent.below].state, parent.symbol);
    if (children == 0 || parent.lastChild == top) return push(parent);
    if (isExhausted()) return kDead;
    // Comments after the last child stay outside.
    const uint32_t pushed = push(parent);
    const uint32_t last = copyOnto(pushed, top, parent.lastChild);
    for (ParseNode& extra : std::span(nodes_).subspan(pushed)) extra.state = parent.state;
    return last;
  }

  void forkAtAlternative(uint32_t top, uint32_t index, const TSParseAction& action) {
    heads_.push_back(kDead);
    if (isExhausted()) return;
    const size_t fork = heads_.size() - 1;
    const uint32_t reduced = reduce(copyOnto(nodes_[index].alternative, top, index), action);
    heads_[fork] = reduced;
  }

  // Stacks on `base` a copy of the entries from `top` down to just above `end`, and returns its top.
  uint32_t copyOnto(uint32_t base, uint32_t top, uint32_t end) {
    walked_.clear();
    for (uint32_t index = top; index != end; index = nodes_[index].below) walked_.push_back(index);
    for (const uint32_t index : walked_ | std::views::reverse) {
      ParseNode copy = nodes_[index];
      copy.below = base;
      copy.alternative = 0;
      base = push(copy);
    }
    return base;
  }

  [[nodiscard]] bool canMerge(uint32_t one, uint32_t other) const {
    return nodes_[one].state == nodes_[other].state && nodes_[one].span.end == nodes_[other].span.end;
  }

  void mergeHeads() {
    size_t kept = 0;
    for (const uint32_t head : heads_) {
      if (head == kDead) continue;
      const std::span earlier(heads_.data(), kept);
      const auto twin = std::ranges::find_if(earlier, [&](uint32_t other) { return canMerge(other, head); });
      if (twin == earlier.end()) {
        heads_[kept++] = head;
      } else {
        merge(*twin, head);
      }
    }
    heads_.resize(kept);
  }

  // Gives `kept` the ways that lead to `other`.
  void merge(uint32_t kept, uint32_t other) {
    for (unmerged_ = {{kept, other}}; !unmerged_.empty();) {
      std::tie(kept, other) = unmerged_.back();
      unmerged_.pop_back();
      for (; other != 0 && other != kept && !isExhausted(); other = nodes_[other].alternative) addWay(kept, other);
    }
  }

  void addWay(uint32_t kept, uint32_t added) {
    ParseNode way = nodes_[added];
    for (uint32_t index = kept;; index = nodes_[index].alternative) {
      ++steps_;
      ParseNode& known = nodes_[index];
      if (known.isExtra == way.isExtra && canMerge(known.below, way.below)) {
        unmerged_.emplace_back(known.below, std::exchange(way.below, known.below));
        way.alternative = known.alternative;
        if (way.lastChild != known.lastChild && isBetter(way, known)) known = way;
        return;
      }
      if (known.alternative != 0) continue;
      way.alternative = 0;
      const uint32_t pushed = push(way);
      nodes_[index].alternative = pushed;
      return;
    }
  }

  // Of two readings of the same text: the higher precedence, and then the earlier rule in the grammar. But a cast's
  // type goes as far as it can, so that `x as a.b.C` is no member of `x as a.b`.
  bool isBetter(const ParseNode& one, const ParseNode& other) {
    if (one.precedence != other.precedence) return static_cast<int16_t>(one.precedence - other.precedence) > 0;
    const auto rankOf = [&](const ParseNode& node) {
      const Syntax type = grammar_.meaning(node.symbol).type;
      const bool isCast = (type == Syntax::As || type == Syntax::Satisfies) && !isInstantiation(type, node.childCount);
      return std::tuple(!isCast, node.symbol, uint32_t{node.childCount});
    };
    std::vector<std::pair<const ParseNode*, const ParseNode*>> pairs{{&one, &other}};
    for (; !pairs.empty(); ++steps_) {
      const auto [left, right] = pairs.back();
      pairs.pop_back();
      if (rankOf(*left) != rankOf(*right)) return rankOf(*left) < rankOf(*right);
      uint32_t leftChild = left->lastChild;
      uint32_t rightChild = right->lastChild;
      for (uint32_t count = left->childCount; count > 0 && leftChild != rightChild; --count) {
        pairs.emplace_back(&nodes_[leftChild], &nodes_[rightChild]);
        leftChild = nodes_[leftChild].below;
        rightChild = nodes_[rightChild].below;
      }
    }
    return false;
  }

  uint32_t accept(uint32_t top, ir::Span end) {
    const uint32_t last = push({.below = top, .span = end});
    if (accepted_ == kDead) {
      accepted_ = last;
    } else {
      merge(accepted_, last);
    }
    return kDead;
  }

  // The root takes in the comments around the start rule, and the end of the text.
  void addRoot() {
    ParseNode root{.lastChild = accepted_, .span = nodes_[accepted_].span};
    for (uint32_t index = accepted_; index != 0; index = nodes_[index].below) {
      ParseNode& child = nodes_[index];
      ++root.childCount;
      if (!child.isExtra && index != accepted_) root.symbol = std::exchange(child.symbol, ts_builtin_sym_end);
      if (child.isExtra || child.childCount > 0) root.span.begin = child.span.begin;
    }
    push(root);
  }

  const Grammar& grammar_;
  Lexer lexer_;
  size_t bytes_;
  size_t steps_ = 0;
  std::vector<ParseNode> nodes_;  // the first is the bottom of the stack
  std::vector<uint32_t> heads_{0};
  std::vector<uint32_t> walked_;
  std::vector<std::pair<uint32_t, uint32_t>> unmerged_;
  uint32_t accepted_ = kDead;
};

}  // namespace

std::optional<ParseTree> parseValid(const Grammar& grammar, std::string_view text) {
  return ValidParser(grammar, text).run();
}

}  // namespace stallcheck::js
