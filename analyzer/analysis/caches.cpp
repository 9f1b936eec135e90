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

// It reads no parameter, also by way of variables and of fields that are set once.
bool isFixed(const Code& code, NodeId value, int depth) {
  const Program& program = code.program;
  return depth > 0 && !program.anyOwn(value, [&](NodeId node) {
    if (program.is(node, Kind::Await) || (program.isCall(node) && !code.graph.at(node).empty())) return true;
    const bool isField = program.is(node, Kind::Member) && program.is(Member(program, node).object, Kind::This);
    if (!isField && (!program.is(node, Kind::Variable) ||
                     program.function(program.variable(program[node].variable()).function).parent == kNone))
      return false;
    const NodeId source = code.values.resolve(node);
    return source == node || !isFixed(code, source, depth - 1);
  });
}

}  // namespace

bool createsFixedPath(const Code& code, NodeId call) {
  constexpr int kMaxDepth = 4;
  const Program& program = code.program;
  const NodeId path =
      program.languageOf(call) == ir::Language::JavaScript ? CallSite(program, call).argument(0) : kNone;
  NodeId branch = program[call].parent;
  if (program.is(branch, Kind::Block)) branch = program[branch].parent;
  if (path == kNone || !program.is(branch, Kind::If) || !program.contains(If(program, branch).then, call)) return false;
  const NodeId test = If(program, branch).condition;
  const NodeId check = program[test].op == Op::Not ? Unary(program, test).operand : kNone;
  const models::Api* api = code.graph.apiAt(check);
  return api != nullptr && api->blocks && api->blocks->kind == models::Blocks::Kind::Metadata &&
         program.samePlace(CallSite(program, check).argument(0), path) && isFixed(code, path, kMaxDepth);
}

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
