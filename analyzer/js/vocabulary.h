#pragma once

#include <cstdint>
#include <string_view>

#include "js/syntax.h"

namespace stallcheck::js {

// What becomes of one of a grammar's symbols in a Tree.
struct Meaning {
  enum class Action : uint8_t { Open, Keep, KeepAsLeaf, Drop, Token, Comment };  // Open: its children take its place
  Action action = Action::Open;
  Syntax type = Syntax::Other;
  ir::Op op = ir::Op::None;
  uint16_t marks = 0;
};

Meaning meaningOfNode(std::string_view name);
Meaning meaningOfToken(std::string_view text);
Field fieldNamed(std::string_view name);

}  // namespace stallcheck::js
