#pragma once

#include <vector>

#include "js/dense_language.h"
#include "js/syntax.h"
#include "js/vocabulary.h"

struct TSLanguage;
struct TSTree;

namespace stallcheck::js {

// One tree-sitter grammar, with its symbols and fields translated once.
class Grammar {
 public:
  explicit Grammar(const TSLanguage* language);

  [[nodiscard]] const TSLanguage* language() const { return dense_.get(); }

  // Takes time in proportion to the tree, and no stack.
  [[nodiscard]] Tree flatten(const TSTree& tree) const;

 private:
  class Flattener;

  // What a production says about one of its children.
  struct Slot {
    uint16_t alias = 0;
    Field field = Field::None;
  };

  const TSLanguage* language_;
  DenseLanguage dense_;
  std::vector<Meaning> meanings_;  // by symbol
  std::vector<Slot> slots_;        // by production, then by child
};

}  // namespace stallcheck::js
