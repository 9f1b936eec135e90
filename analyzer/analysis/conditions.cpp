#include "analysis/conditions.h"

namespace stallcheck::analysis {
namespace {

void split(const Program& program, Fact fact, std::vector<Fact>& facts) {
  while (true) {
    fact.test = program.unwrap(fact.test);
    const Node& test = program[fact.test];
    if (test.kind == Kind::Unary && test.op == Op::Not) {
      fact.holds = !fact.holds;
    } else if (test.kind == Kind::Binary && test.op == (fact.holds ? Op::And : Op::Or)) {
      Fact right = fact;
      right.test = program.second(fact.test);
      split(program, right, facts);
    } else if (test.kind == Kind::Binary && test.op == Op::And && !isComparison(program[fact.test + 1]) &&
               isComparison(program[program.second(fact.test)]) &&
               program.samePlace(program.rootOf(program.second(fact.test) + 1), program.rootOf(fact.test + 1))) {
      // `x && x.length > N` is false: x is absent or short.
      fact.test = program.second(fact.test);
      continue;
    } else {
      facts.push_back(fact);
      return;
    }
    ++fact.test;
  }
}

// `if (n > max) n = max` leaves n as a guard that returns would.
bool clamps(const Code& code, NodeId test, NodeId branch) {
  const Program& program = code.program;
  if (program.is(branch, Kind::Block)) branch = program.children(branch).last();
  if (!program.is(branch, Kind::Assign) || program[branch].op != Op::None || !isComparison(program[test])) return false;
  const NodeId subject = measured(code, test + 1);
  return program.samePlace(branch + 1, test + 1) || (subject != kNone && program.samePlace(branch + 1, subject));
}

// A statement's effect lasts to the end of its block, and of the `try` or plain blocks that the block closes.
NodeId endOfReach(const Program& program, NodeId statement) {
  NodeId block = program[statement].parent;
  if (!program.is(block, Kind::Block) && !program.is(block, Kind::Case)) return program[statement].after;
  while (program.is(program[block].parent, Kind::Block)) block = program[block].parent;
  return program[block].after;
}

}  // namespace

void splitFact(const Program& program, const Fact& fact, std::vector<Fact>& facts) { split(program, fact, facts); }

bool isComparison(const Node& node) {
  return node.kind == Kind::Binary && node.op >= Op::Less && node.op <= Op::NotEqual;
}

NodeId measured(const Code& code, NodeId node) {
  const Program& program = code.program;
  node = program.unwrap(node);
  if (program.is(node, Kind::Member)) {
    const Name name = program[node].value;
    if (name != program.names().length && name != program.names().size && program.text(name) != "byteLength")
      return kNone;
    const models::Api* api = code.graph.apiAt(node + 1);
    const bool listsKeys = api != nullptr && api->work && api->work->kind == models::Work::Kind::Copy &&
                           Call(program, node + 1).receiver != kNone &&
                           program.is(Call(program, node + 1).receiver, Kind::Global) && api->makes;
    const NodeId source = listsKeys ? Call(program, node + 1).plain(api->makes->count) : kNone;
    return source != kNone ? source : node + 1;
  }
  const models::Api* api = code.graph.apiAt(node);
  return api != nullptr && api->makes ? Call(program, node).plain(api->makes->measures) : kNone;
}

// The depth is counted because every statement of a deep nest is asked in turn.
static NodeId exitWithin(const Code& code, NodeId statement, int depth) {
  if (statement == kNone || depth == 0) return kNone;
  switch (code.program[statement].kind) {
    case Kind::Return:
    case Kind::Throw:
    case Kind::Break:
    case Kind::Continue:
      return statement;
    case Kind::Block:
      return exitWithin(code, code.program.children(statement).last(), depth - 1);
    case Kind::If:
      if (const NodeId exit = exitWithin(code, code.program.second(statement), depth - 1); exit != kNone)
        return exitWithin(code, code.program.child(statement, 2), depth - 1) == kNone ? kNone : exit;
      return kNone;
    case Kind::Call:
      return code.graph.hasTrait(statement, Trait::Exits) || code.graph.hasTrait(statement, Trait::Throws) ? statement
                                                                                                           : kNone;
    default:
      return kNone;
  }
}

NodeId exitOf(const Code& code, NodeId statement) {
  constexpr int kMaxDepth = 100;
  return exitWithin(code, statement, kMaxDepth);
}

std::vector<Fact> findFacts(const Code& code) {
  const Program& program = code.program;
  std::vector<Fact> facts;
  for (const NodeId node : program.all(Kind::If)) {
    const NodeId then = program.second(node);
    const NodeId otherwise = program.child(node, 2);
    split(program, {node + 1, true, then, program[then].after}, facts);
    if (otherwise != kNone) split(program, {node + 1, false, otherwise, program[otherwise].after}, facts);
    // In an else-if chain whose earlier branches leave, the facts reach as far as the chain's.
    NodeId statement = node;
    for (int depth = 0; depth < 16; ++depth) {
      const NodeId parent = program[statement].parent;
      if (!program.is(parent, Kind::If) || statement != program.child(parent, 2) ||
          exitOf(code, program.second(parent)) == kNone)
        break;
      statement = parent;
    }
    const NodeId exit = exitOf(code, then);
    if (exit != kNone || clamps(code, node + 1, then)) {
      split(program, {node + 1, false, program[node].after, endOfReach(program, statement), exit}, facts);
    } else if (const NodeId other = exitOf(code, otherwise); other != kNone) {
      split(program, {node + 1, true, program[node].after, endOfReach(program, statement), other}, facts);
    }
  }
  for (const NodeId node : program.all(Kind::Binary)) {
    const Op op = program[node].op;
    if (op != Op::And && op != Op::Or && op != Op::Nullish) continue;
    // Only the nearest test of a long chain, which would otherwise give a fact for each pair.
    const bool chains = program.is(node + 1, Kind::Binary) && program[node + 1].op == op &&
                        program.is(node + 2, Kind::Binary) && program[node + 2].op == op;
    split(program,
          {chains ? program.second(node + 1) : node + 1, op == Op::And, program.second(node), program[node].after},
          facts);
  }
  for (const link::ApiUse& use : code.graph.uses()) {
    const NodeId test =
        use.api->trait == Trait::Asserts && program.isCall(use.node) ? program.child(use.node, 1) : kNone;
    if (test != kNone)
      split(program, {test, true, program[use.node].after, endOfReach(program, use.node), use.node}, facts);
  }
  return facts;
}

}  // namespace stallcheck::analysis
