// Which conditions are known to hold where: inside a branch, or after one that leaves.
#pragma once

#include <vector>

#include "analysis/code.h"

namespace stallcheck::analysis {

// `test` is `holds` for the nodes in [from, to).
struct Fact {
  NodeId test;
  bool holds;
  NodeId from;
  NodeId to;
  NodeId exit = kNone;  // for code after a branch: the statement by which the branch leaves

  [[nodiscard]] bool covers(NodeId node) const { return from <= node && node < to; }
};

// Facts about single tests: `a && !b` gives one for `a` and one for `b`.
std::vector<Fact> findFacts(const Code& code);

// Appends the single tests that one fact implies.
void splitFact(const Program& program, const Fact& fact, std::vector<Fact>& facts);

// The Return, Throw, Break, Continue or exiting call that ends every path through a statement, or kNone.
NodeId exitOf(const Code& code, NodeId statement);

bool isComparison(const Node& node);

// The collection or text whose length an expression reads (`x.length`, `x.size()`), or kNone.
NodeId measured(const Code& code, NodeId node);

}  // namespace stallcheck::analysis
