#include "analysis/forks.h"

#include <algorithm>

namespace stallcheck::analysis {
namespace {

constexpr int kMaxForkDepth = 6;

bool isResultOfFork(const Code& code, NodeId node, int depth) {
  const Program& program = code.program;
  node = program.unwrap(node);
  if (node == kNone || depth == 0) return false;
  const auto isOne = [&](NodeId value) { return isResultOfFork(code, value, depth - 1); };
  switch (program[node].kind) {
    case Kind::Assign:
      return isOne(Assign(program, node).value);
    case Kind::Block:
      return isOne(program.children(node).last());
    case Kind::Variable:
      return program.variable(program[node].variable()).function != kNone &&
             std::ranges::any_of(program.definitions(program[node].variable()), [&](NodeId definition) {
               return program.is(definition, Kind::Assign) && isOne(definition);
             });
    case Kind::Call:
      if (const models::Api* api = code.graph.apiAt(node)) return api->starts == models::Starts::Process;
      return std::ranges::any_of(code.graph.at(node), [&](EdgeId edge) {
        return std::ranges::any_of(program.returns(code.graph[edge].callee), isOne);
      });
    default:
      return false;
  }
}

}  // namespace

std::vector<Regions::Range> findForkedRanges(const Code& code, std::span<const Fact> facts) {
  const Program& program = code.program;
  std::vector<Regions::Range> ranges;
  const auto forks = [&](const link::ApiUse& use) {
    return use.api->starts == models::Starts::Process && program.languageOf(use.node) == ir::Language::Cxx;
  };
  if (std::ranges::none_of(code.graph.uses(), forks)) return ranges;
  for (const Fact& fact : facts) {
    const Binary test(program, fact.test);
    const bool isZero = isComparison(program[fact.test])
                            ? program[fact.test].op == (fact.holds ? Op::Equal : Op::NotEqual) &&
                                  code.values.number(test.right) == 0.0 &&
                                  isResultOfFork(code, test.left, kMaxForkDepth)
                            : !fact.holds && isResultOfFork(code, fact.test, kMaxForkDepth);
    if (isZero) ranges.emplace_back(fact.from, fact.to);
  }
  for (NodeId node{0}; node < program.nodeCount(); ++node) {
    if (program.is(node, Kind::Case) && code.values.number(program.firstChild(node)) == 0.0 &&
        isResultOfFork(code, program.firstChild(program[node].parent), kMaxForkDepth))
      ranges.emplace_back(node, program[node].after);
  }
  std::erase_if(ranges, [&](const Regions::Range& range) {
    return std::ranges::any_of(code.graph.entries(), [&](const Entry& entry) {
      return range.first <= entry.loop && entry.loop < range.second;
    });
  });
  return ranges;
}

}  // namespace stallcheck::analysis
