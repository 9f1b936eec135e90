#include "analysis/caches.h"

#include "analysis/progress.h"

namespace stallcheck::analysis {
namespace {

struct Access {
  NodeId table = kNone;
  NodeId key = kNone;
};

// `table[key]` or `table.method(key, …)`.
Access accessAt(const Program& program, NodeId node) {
  if (program.is(node, Kind::Index)) return {Subscript(program, node).object, Subscript(program, node).key};
  if (!program.is(node, Kind::Call)) return {};
  const Call call(program, node);
  return {call.receiver, call.arguments.at(0)};
}

// The tests that decide whether a node runs: those of branches, and the left sides of `||` and `??`.
std::vector<NodeId> testsOf(const Code& code, NodeId node) {
  const Program& program = code.program;
  std::vector<NodeId> tests = testsBefore(code, node);
  for (; !program.is(node, Kind::Function); node = program[node].parent) {
    const NodeId parent = program[node].parent;
    if ((program[parent].op == Op::Or || program[parent].op == Op::Nullish) && node != Binary(program, parent).left)
      tests.push_back(Binary(program, parent).left);
  }
  return tests;
}

}  // namespace

NodeId missedKeyAt(const Code& code, NodeId node) {
  const Program& program = code.program;
  const std::vector<NodeId> tests = testsOf(code, node);
  NodeId key = kNone;
  program.anyOwn(program.functionAt(node).body, [&](NodeId store) {
    const models::Api* api = code.graph.apiAt(store);
    const bool adds = program.is(store, Kind::Assign) || (api != nullptr && api->adds && !api->adds->key.empty());
    const Access stored = adds && program[store].after > node
                              ? accessAt(program, api == nullptr ? Assign(program, store).target : store)
                              : Access();
    if (stored.table == kNone || stored.key == kNone) return false;
    const NodeId root = program.rootOf(stored.table);
    if (program.is(root, Kind::Variable) &&
        program.variable(program[root].variable()).function == program[node].function)
      return false;
    const auto looksUp = [&](NodeId part) {
      const Access read = accessAt(program, part);
      return program.samePlace(read.table, stored.table) && program.samePlace(read.key, stored.key);
    };
    const auto readsLookup = [&](NodeId part) {
      const std::span<const NodeId> definitions =
          program.is(part, Kind::Variable) ? program.definitions(program[part].variable()) : std::span<const NodeId>();
      return looksUp(part) || (!definitions.empty() && program.is(definitions[0], Kind::Assign) &&
                               program.anyOwn(definitions[0], looksUp));
    };
    if (std::ranges::any_of(tests, [&](NodeId test) { return program.anyOwn(test, readsLookup); })) key = stored.key;
    return key != kNone;
  });
  return key;
}

}  // namespace stallcheck::analysis
