// The part of a module that linking reads. Control flow, tests, arithmetic and counters move no object, so linking
// passes over them, and an edit to them leaves its solution as it was.
//
// A node is left out when nothing uses its value and it has no effect on objects. What lies below it may still be kept,
// such as the calls in a branch.
#pragma once

#include <string>
#include <vector>

#include "ir/module.h"

namespace stallcheck::link {

struct Skeleton {
  std::vector<uint8_t> keeps;     // by node
  uint32_t size = 0;              // the nodes that it keeps
  std::vector<uint32_t> strings;  // those that they use, in order of first use
};

Skeleton skeletonOf(const ir::Module& module);

// The same for two modules only if linking cannot tell them apart.
std::string canonicalForm(const ir::Module& module, const Skeleton& skeleton);

}  // namespace stallcheck::link
