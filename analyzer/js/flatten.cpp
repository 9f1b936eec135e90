// Reads the runtime's own subtrees, which is several times quicker than its cursor. Its version is pinned in grammars/.
#include "js/flatten.h"

#include <src/language.h>
#include <src/tree.h>

#include <span>
#include <utility>

#include "js/precedence.h"

namespace stallcheck::js {
using Action = Meaning::Action;

class Grammar::Flattener {
 public:
  explicit Flattener(const Grammar& grammar) : grammar_(grammar) {}

  Tree run(Subtree root) && {
    tree_.errorCost = ts_subtree_error_cost(root);
    tree_.nodes.reserve(ts_subtree_visible_descendant_count(root) * 2 / 3 + 1);
    keep(root, ts_subtree_symbol(root) == ts_builtin_sym_error ? Syntax::Error : Syntax::Program, Field::None);
    if (ts_subtree_child_count(root) > 0) open(root, 0, Field::None, true);
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.next == frame.end) {
        if (frame.closes) close(frame.parent);
        frames_.pop_back();
        continue;
      }
      const Subtree child = *frame.next++;
      if (ts_subtree_extra(child)) {
        visit(child, {}, frame.parent);
        continue;
      }
      Slot slot = frame.slot == nullptr ? Slot{} : *frame.slot++;
      if (slot.field == Field::None) slot.field = frame.field;
      visit(child, slot, frame.parent);
    }
    return std::move(tree_);
  }

 private:
  struct Frame {
    const Subtree* next;
    const Subtree* end;
    const Slot* slot;  // of `next`, or null when the production names none of its children
    uint32_t parent;   // the node that receives the children
    Field field;       // which they inherit from a hidden subtree
    bool closes;       // the subtree is `parent` itself
  };

  void visit(Subtree subtree, Slot slot, uint32_t parent) {
    const TSSymbol symbol = slot.alias != 0 ? slot.alias : ts_subtree_symbol(subtree);
    const Meaning meaning = symbol < grammar_.meanings_.size() ? grammar_.meanings_[symbol]
                            : symbol == ts_builtin_sym_error   ? Meaning{Action::Keep, Syntax::Error}
                                                               : Meaning{};
    const bool isLeaf = ts_subtree_child_count(subtree) == 0;
    if (tree_.errorCost != 0 && noteError(subtree, meaning)) return;
    switch (meaning.action) {
      case Action::Open:
        if (isLeaf) break;
        open(subtree, parent, slot.field, false);
        return;
      case Action::Keep:
        keep(subtree, meaning.type, slot.field);
        if (isLeaf && slot.alias != 0) tree_.nodes.back().marks = keywordMarks(subtree);
        if (isLeaf) break;
        open(subtree, static_cast<uint32_t>(tree_.nodes.size() - 1), Field::None, true);
        return;
      case Action::KeepAsLeaf:
        keep(subtree, meaning.type, slot.field);
        break;
      case Action::Token:
        mark(tree_.nodes[parent], subtree, meaning, slot.field);
        break;
      case Action::Comment:
        tree_.comments.push_back(spanOf(subtree));
        break;
      case Action::Drop:
        break;
    }
    offset_ += ts_subtree_padding(subtree).bytes + ts_subtree_size(subtree).bytes;
  }

  // Of a keyword that the grammar has accepted as a name.
  [[nodiscard]] uint16_t keywordMarks(Subtree token) const {
    const TSSymbol symbol = ts_subtree_symbol(token);
    return symbol < grammar_.meanings_.size() ? grammar_.meanings_[symbol].marks & kAwaitMark : 0;
  }

  // True for a token that the parser made up, which is left out.
  bool noteError(Subtree subtree, const Meaning& meaning) {
    const bool missing = ts_subtree_missing(subtree);
    const bool unopened = meaning.action != Action::Open && meaning.action != Action::Keep;
    if (missing || meaning.type == Syntax::Error || (unopened && ts_subtree_error_cost(subtree) != 0)) {
      tree_.errors.push_back(spanOf(subtree));
    }
    if (missing) offset_ += ts_subtree_padding(subtree).bytes;
    return missing;
  }

  void mark(Node& parent, Subtree token, const Meaning& meaning, Field field) {
    parent.marks |= meaning.marks;
    if (field == Field::Operator) parent.op = meaning.op;
    if (meaning.type == Syntax::Comma && parent.is(Syntax::ArrayPattern)) keep(token, Syntax::Comma, Field::None);
  }

  [[nodiscard]] ir::Span spanOf(Subtree subtree) const {
    const uint32_t begin = offset_ + ts_subtree_padding(subtree).bytes;
    return {begin, begin + ts_subtree_size(subtree).bytes};
  }

  void keep(Subtree subtree, Syntax type, Field field) {
    tree_.nodes.push_back({.type = type, .field = field, .span = spanOf(subtree)});
  }

  void open(Subtree subtree, uint32_t parent, Field field, bool closes) {
    const Subtree* children = ts_subtree_children(subtree);
    const size_t row = size_t{subtree.ptr->production_id} * grammar_.language_->max_alias_sequence_length;
    frames_.push_back({children, children + subtree.ptr->child_count, row == 0 ? nullptr : &grammar_.slots_[row],
                       parent, field, closes});
  }

  void close(uint32_t index) {
    Node& node = tree_.nodes[index];
    node.size = static_cast<uint32_t>(tree_.nodes.size()) - index;
    mendPrecedence(&node, movesLeft_);
  }

  const Grammar& grammar_;
  Tree tree_;
  std::vector<Frame> frames_;
  int64_t movesLeft_ = kMovesPerFile;
  uint32_t offset_ = 0;  // the end of the last leaf
};

Grammar::Grammar(const TSLanguage* language) : language_(language), dense_(*language) {
  for (uint32_t symbol = 0; symbol < language->symbol_count + language->alias_count; ++symbol) {
    const TSSymbolMetadata& symbolIs = language->symbol_metadata[symbol];
    const char* name = language->symbol_names[symbol];
    meanings_.push_back(!symbolIs.visible ? Meaning{} : symbolIs.named ? meaningOfNode(name) : meaningOfToken(name));
  }

  std::vector<Field> fields{Field::None};
  for (uint32_t field = 1; field <= language->field_count; ++field) {
    fields.push_back(fieldNamed(language->field_names[field]));
  }
  const size_t width = language->max_alias_sequence_length;
  slots_.resize(language->production_id_count * width);
  for (size_t slot = 0; slot < slots_.size(); ++slot) slots_[slot].alias = language->alias_sequences[slot];
  for (size_t production = 0; production < language->production_id_count; ++production) {
    const TSMapSlice slice = language->field_map_slices[production];
    for (const TSFieldMapEntry& entry : std::span(language->field_map_entries + slice.index, slice.length)) {
      if (!entry.inherited) slots_[production * width + entry.child_index].field = fields[entry.field_id];
    }
  }
}

Tree Grammar::flatten(const TSTree& tree) const { return Flattener(*this).run(tree.root); }

}  // namespace stallcheck::js
