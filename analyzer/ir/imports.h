// What the front end and import resolution say to each other, and to the models, through an Import node.
#pragma once

#include <cstdint>
#include <string_view>

#include "ir/module.h"

namespace stallcheck::ir {

// A flag of an Import that is a `require()`. It is not printed, so that compiled code reads the same as its source.
inline constexpr uint16_t kRequire = 1U << 15U;

// A library that is imported under an alias has the specifier: as written, this mark, and its real name.
inline constexpr std::string_view kAliasMark = "@npm:";

// Calls visit(specifier, node) for each Import whose specifier is a constant.
void eachImport(const Module& module, const auto& visit) {
  for (const Node& node : module.nodes) {
    if (node.kind == Kind::Import && node.value != kNone) visit(module.text(node.value), node);
  }
}

}  // namespace stallcheck::ir
