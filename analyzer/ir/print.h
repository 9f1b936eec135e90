#pragma once

#include <string>

#include "ir/module.h"

namespace stallcheck::ir {

struct PrintOptions {
  bool indent = true;  // one statement or property a line; otherwise all on one line
  bool spans = false;  // `@begin-end` after each node
};

// The subtree of `node` as an S-expression: `(Assign:declaration a (Call (Member "f" $JSON) 1 "text"))`.
// A variable is its name, with `'n` added when n earlier ones share it; a hidden one is `%n`; a Global starts with `$`.
std::string print(const Module& module, uint32_t node = 0, PrintOptions options = {});

}  // namespace stallcheck::ir
