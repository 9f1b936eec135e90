// The places that do work in proportion to the size of a collection.
#pragma once

#include <vector>

#include "analysis/sizes.h"

namespace stallcheck::analysis {

struct Work {
  NodeId node;
  models::Work::Kind kind;
  std::string_view cost;                // a key of costs.toml
  const models::Work* model = nullptr;  // null for a loop or a spread

  // The expression that it goes through, or kNone.
  [[nodiscard]] NodeId subject(const Program& program) const;
  Size size(Sizes& sizes, const Program& program, const CallChain& chain = {}) const;
};

// Loops, spreads and modelled calls, in source order.
std::vector<Work> findWork(const Code& code);

// Whether the function around an expression treats it as a list anywhere, which tells a list's `includes` from a
// string's.
bool isHandledAsList(const Code& code, NodeId node);

}  // namespace stallcheck::analysis
