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
      right.test = Binary(program, fact.test).right;
      split(program, right, facts);
    } else if (test.kind == Kind::Binary && test.op == Op::And &&
               !isComparison(program[Binary(program, fact.test).left]) &&
               isComparison(program[Binary(program, fact.test).right]) &&
               program.samePlace(program.rootOf(Binary(program, Binary(program, fact.test).right).left),
                                 program.rootOf(Binary(program, fact.test).left))) {
      // `x && x.length > N` is false: x is absent or short.
      fact.test = Binary(program, fact.test).right;
      continue;
    } else {
      facts.push_back(fact);
      return;
    }
    fact.test = program.firstChild(fact.test);
  }
}

// `if (n > max) n = max` leaves n as a guard that returns would.
bool clamps(const Code& code, NodeId test, NodeId branch) {
  const Program& program = code.program;
  if (program.is(branch, Kind::Block)) branch = program.children(branch).last();
  if (!program.is(branch, Kind::Assign) || program[branch].op != Op::None || !isComparison(program[test])) return false;
  const NodeId subject = measured(code, Binary(program, test).left);
  return program.samePlace(Assign(program, branch).target, Binary(program, test).left) ||
         (subject != kNone && program.samePlace(Assign(program, branch).target, subject));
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
    const Name name = program[node].name();
    if (name != program.names().length && name != program.names().size && program.text(name) != "byteLength")
      return kNone;
    const models::Api* api = code.graph.apiAt(Member(program, node).object);
    const bool listsKeys = api != nullptr && api->work && api->work->kind == models::Work::Kind::Copy &&
                           Call(program, Member(program, node).object).receiver != kNone &&
                           program.is(Call(program, Member(program, node).object).receiver, Kind::Global) && api->makes;
    const NodeId source = listsKeys ? Call(program, Member(program, node).object).plain(api->makes->count) : kNone;
    return source != kNone ? source : Member(program, node).object;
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
      if (const NodeId exit = exitWithin(code, If(code.program, statement).then, depth - 1); exit != kNone)
        return exitWithin(code, If(code.program, statement).otherwise, depth - 1) == kNone ? kNone : exit;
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
    const NodeId then = If(program, node).then;
    const NodeId otherwise = If(program, node).otherwise;
    split(program, {If(program, node).condition, true, then, program[then].after}, facts);
    if (otherwise != kNone)
      split(program, {If(program, node).condition, false, otherwise, program[otherwise].after}, facts);
    // In an else-if chain whose earlier branches leave, the facts reach as far as the chain's.
    NodeId statement = node;
    for (int depth = 0; depth < 16; ++depth) {
      const NodeId parent = program[statement].parent;
      if (!program.is(parent, Kind::If) || statement != If(program, parent).otherwise ||
          exitOf(code, If(program, parent).then) == kNone)
        break;
      statement = parent;
    }
    const NodeId exit = exitOf(code, then);
    if (exit != kNone || clamps(code, If(program, node).condition, then)) {
      split(program, {If(program, node).condition, false, program[node].after, endOfReach(program, statement), exit},
            facts);
    } else if (const NodeId other = exitOf(code, otherwise); other != kNone) {
      split(program, {If(program, node).condition, true, program[node].after, endOfReach(program, statement), other},
            facts);
    }
  }
  for (const NodeId node : program.all(Kind::Binary)) {
    const Op op = program[node].op;
    if (op != Op::And && op != Op::Or && op != Op::Nullish) continue;
    // Only the nearest test of a long chain, which would otherwise give a fact for each pair.
    const auto isLink = [&](NodeId part) { return program.is(part, Kind::Binary) && program[part].op == op; };
    const Binary sides(program, node);
    const Binary earlier(program, sides.left);
    const NodeId test = isLink(sides.left) && isLink(earlier.left) ? earlier.right : sides.left;
    split(program, {test, op == Op::And, sides.right, program[node].after}, facts);
  }
  for (const link::ApiUse& use : code.graph.uses()) {
    const NodeId test =
        use.api->trait == Trait::Asserts && program.isCall(use.node) ? CallSite(program, use.node).argument(0) : kNone;
    if (test != kNone)
      split(program, {test, true, program[use.node].after, endOfReach(program, use.node), use.node}, facts);
  }
  return facts;
}

}  // namespace stallcheck::analysis
