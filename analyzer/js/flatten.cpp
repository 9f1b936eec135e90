#include "js/flatten.h"

#include <ranges>
#include <utility>

#include "js/precedence.h"

namespace stallcheck::js {
namespace {

using Action = Meaning::Action;

class Flattener {
 public:
  Flattener(const Grammar& grammar, const ParseTree& parsed) : grammar_(grammar), parsed_(parsed.nodes) {
    tree_.errorCost = parsed.errorCost;
    tree_.nodes.reserve(parsed_.size() / 3);
  }

  Tree run() && {
    const ParseNode& root = parsed_.back();
    keep(root, root.symbol == ts_builtin_sym_error ? Syntax::Error : Syntax::Program, Field::None);
    openLast(root);
    while (!pending_.empty()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      if (next.node == nullptr) {
        close(next.parent);
      } else {
        visit(*next.node, next.slot, next.parent);
      }
    }
    return std::move(tree_);
  }

 private:
  struct Pending {
    const ParseNode* node = nullptr;  // null at the end of `parent`
    Grammar::Slot slot;
    uint32_t parent = 0;  // in the tree
  };

  void visit(const ParseNode& node, Grammar::Slot slot, uint32_t parent) {
    const Meaning meaning = grammar_.meaning(slot.alias != 0 ? slot.alias : node.symbol);
    if (tree_.errorCost != 0 && noteError(node, meaning)) return;
    switch (meaning.action) {
      case Action::Open:
        open(node, parent, slot.field);
        break;
      case Action::Keep:
        keep(node, meaning.type, slot.field);
        if (node.childCount > 0) {
          openLast(node);
        } else if (slot.alias != 0) {  // a keyword that the grammar has accepted as a name
          tree_.nodes.back().marks = grammar_.meaning(node.symbol).marks & kAwaitMark;
        }
        break;
      case Action::KeepAsLeaf:
        keep(node, meaning.type, slot.field);
        break;
      case Action::Token:
        mark(tree_.nodes[parent], node, meaning, slot.field);
        break;
      case Action::Comment:
        tree_.comments.push_back(node.span);
        break;
      case Action::Drop:
        break;
    }
  }

  // True for a token that the parser made up, which is left out.
  bool noteError(const ParseNode& node, const Meaning& meaning) {
    const bool unopened = meaning.action != Action::Open && meaning.action != Action::Keep;
    if (node.isMissing || meaning.type == Syntax::Error || (unopened && node.hasError))
      tree_.errors.push_back(node.span);
    return node.isMissing;
  }

  void mark(Node& parent, const ParseNode& token, const Meaning& meaning, Field field) {
    parent.marks |= meaning.marks;
    if (field == Field::Operator) parent.op = meaning.op;
    if (meaning.type == Syntax::Comma && parent.is(Syntax::ArrayPattern)) keep(token, Syntax::Comma, Field::None);
  }

  void keep(const ParseNode& node, Syntax type, Field field) {
    tree_.nodes.push_back({.type = type, .field = field, .span = node.span});
  }

  // Its children go to `parent`. Those without a field of their own inherit `field`.
  void open(const ParseNode& node, uint32_t parent, Field field) {
    const ParseNode* child = &parsed_[node.lastChild];
    for (uint32_t left = node.childCount; left > 0; --left, child = &parsed_[child->below])
      pending_.push_back({child, {.field = child->isExtra ? Field::None : field}, parent});
    const Grammar::Slot* slot = grammar_.slots(node.production);
    if (slot == nullptr) return;
    for (Pending& next : std::span(pending_).last(node.childCount) | std::views::reverse) {
      if (next.node->isExtra) continue;
      next.slot = {slot->alias, slot->field == Field::None ? field : slot->field};
      ++slot;
    }
  }

  // Its children go to the node that was kept last.
  void openLast(const ParseNode& node) {
    const auto index = static_cast<uint32_t>(tree_.nodes.size() - 1);
    pending_.push_back({.parent = index});
    open(node, index, Field::None);
  }

  void close(uint32_t index) {
    Node& node = tree_.nodes[index];
    node.size = static_cast<uint32_t>(tree_.nodes.size()) - index;
    mendPrecedence(&node, movesLeft_);
  }

  const Grammar& grammar_;
  std::span<const ParseNode> parsed_;
  Tree tree_;
  std::vector<Pending> pending_;
  int64_t movesLeft_ = kMovesPerFile;
};

}  // namespace

Tree flatten(const Grammar& grammar, const ParseTree& parsed) { return Flattener(grammar, parsed).run(); }

}  // namespace stallcheck::js
