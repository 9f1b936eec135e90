#include "analysis/repeats.h"

#include <algorithm>
#include <deque>

#include "analysis/progress.h"

namespace stallcheck::analysis {
namespace {

constexpr size_t kMaxCalls = 6;
constexpr size_t kMaxPlaces = 20'000;
constexpr size_t kMaxPlacesOffPath = 16;
constexpr size_t kMaxRepeats = 24;
constexpr ptrdiff_t kNearCalls = 3;

struct Place {
  NodeId node;
  CallChain chain;
  std::vector<EdgeId> pins;  // still to be taken, outermost first
};

bool leavesLoop(const Code& code, NodeId block) {
  const NodeId exit = exitOf(code, block);
  if (exit == kNone || code.program.is(exit, Kind::Continue)) return false;
  if (!code.program.is(exit, Kind::Break)) return true;
  NodeId target = block;
  while (code.program.is(target, Kind::Block) || code.program.is(target, Kind::If) ||
         code.program.is(target, Kind::Try))
    target = code.program[target].parent;
  return !code.program.is(target, Kind::Case);
}

// `last = last.then(next)`, also by way of `reduce`, runs its callbacks one after another.
bool waitsItsTurn(const Code& code, const Edge& edge) {
  if (edge.when != When::Microtask) return false;
  const NodeId earlier = Call(code.program, edge.site).plain(edge.model->over);
  return code.program.is(earlier, Kind::Variable) && code.program.soleValue(earlier) == kNone;
}

// `if (known.includes(item)) continue; await save(item);` does not yield for as long as the items are known.
bool canSkipYield(const Code& code, Yields& yields, NodeId loop, NodeId node) {
  const Program& program = code.program;
  if ((program[loop].flags & ir::kAwaits) != 0 ||
      (program.is(loop, Kind::Loop) && yields.within(Loop(program, loop).condition)))
    return false;
  for (const NodeId statement : program.children(program.children(loop).last())) {
    if (yields.within(statement)) return false;
    const bool skips =
        program.is(statement, Kind::If) && program.is(exitOf(code, If(program, statement).then), Kind::Continue);
    if (skips && node < program[statement].after) return true;
  }
  return false;
}

// Adds the loops of the node's own function. False when one of them yields, which ends the stretch.
bool addOwnLoops(const Code& code, Yields& yields, const Place& place, std::vector<Repeat>& repeats) {
  const Program& program = code.program;
  bool leaves = false;
  for (NodeId node = place.node; !program.is(node, Kind::Function); node = program[node].parent) {
    const NodeId parent = program[node].parent;
    leaves |= program.is(parent, Kind::Return) ||
              (program.is(parent, Kind::Block) && !program.is(program[parent].parent, Kind::Function) &&
               leavesLoop(code, parent));
    if (!program.is(parent, Kind::Loop) &&
        !(program.is(parent, Kind::ForEach) && node != ForEach(program, parent).collection))
      continue;
    if ((yields.onEachTurn(parent, place.node) && !canSkipYield(code, yields, parent, place.node)) ||
        program.anyOwn(parent, [&](NodeId inner) { return program.is(inner, Kind::Yield); }))
      return false;
    if (!std::exchange(leaves, false)) repeats.push_back({parent, place.chain});
  }
  return true;
}

}  // namespace

std::vector<Repeat> findRepeats(const Code& code, const Contexts& contexts, Yields& yields, NodeId node,
                                Across across) {
  const bool serves = contexts.serves(node);
  const size_t mostPlaces = serves ? kMaxPlaces : kMaxPlacesOffPath;
  std::vector<Repeat> repeats;
  std::deque<Place> places{{node}};
  tsl::robin_set<EdgeId> taken;
  for (; !places.empty() && repeats.size() < kMaxRepeats && taken.size() < mostPlaces; places.pop_front()) {
    const Place& place = places.front();
    if (!addOwnLoops(code, yields, place, repeats) || place.chain.size() == kMaxCalls) continue;
    if (across == Across::OneStretch && yields.before(place.node)) continue;
    const FunctionId function = code.program[place.node].function;
    const bool isPinned = !place.pins.empty() && code.graph[place.pins.back()].callee == function;
    for (const EdgeId id : isPinned ? std::span(&place.pins.back(), 1) : code.graph.into(function)) {
      if (serves && !contexts.serves(id)) continue;
      const Edge& edge = code.graph[id];
      if (taken.size() >= mostPlaces && edge.when != When::Each) continue;
      const bool isPrompt =
          edge.when <= (across == Across::Tasks ? When::Microtask : When::Each) && !waitsItsTurn(code, edge);
      if (!isPrompt || (!isPinned && !taken.insert(id).second)) continue;
      Place next{edge.site, place.chain, place.pins};
      next.chain.push_back(id);
      if (isPinned) next.pins.pop_back();
      next.pins.insert(next.pins.end(), edge.pins.begin(), edge.pins.end());
      if (edge.when == When::Each) repeats.push_back({edge.site, next.chain});
      places.push_back(std::move(next));
    }
  }
  return repeats;
}

bool isDistant(const Code& code, const Repeat& repeat) {
  return std::ranges::count_if(repeat.chain, [&](EdgeId edge) { return code.graph[edge].passesArguments; }) >
         kNearCalls;
}

bool isConditional(const Code& code, const Repeat& repeat) {
  const Program& program = code.program;
  return std::ranges::any_of(repeat.chain, [&](EdgeId id) {
    if (!code.graph[id].passesArguments) return false;
    const std::vector<NodeId> tests = testsBefore(code, code.graph[id].site);
    const bool isInLoop = program.contains(repeat.loop, code.graph[id].site);
    const auto decides = [&](NodeId test) {
      return program.is(program[test].parent, Kind::If) && (!isInLoop || program.contains(repeat.loop, test));
    };
    const auto skips = [&](NodeId node) { return node < code.graph[id].site && program.is(node, Kind::Continue); };
    return std::ranges::any_of(tests, decides) || (isInLoop && program.anyOwn(repeat.loop, skips));
  });
}

bool isUnderTest(const Code& code, const Repeat& repeat, NodeId node) {
  const Program& program = code.program;
  for (; node != repeat.loop && !program.is(node, Kind::Function); node = program[node].parent) {
    const If branch(program, program[node].parent);
    // A test of a plain value only skips what is missing.
    if (program.is(program[node].parent, Kind::If) && node != branch.condition &&
        (program.is(branch.condition, Kind::Binary) || program.isCall(branch.condition)))
      return true;
  }
  return false;
}

bool runsEachTurn(const Code& code, const Repeat& repeat, NodeId node) {
  const Program& program = code.program;
  if (node == kNone) return false;
  if (program.is(repeat.loop, Kind::ForEach) && program.contains(ForEach(program, repeat.loop).collection, node))
    return false;
  if (!program.isCall(repeat.loop) && program.contains(repeat.loop, node)) return true;
  return std::ranges::any_of(repeat.chain, [&](EdgeId edge) {
    const NodeId callee = program.function(code.graph[edge].callee).node;
    return program.contains(callee, node) && !program.contains(callee, repeat.loop);
  });
}

}  // namespace stallcheck::analysis
