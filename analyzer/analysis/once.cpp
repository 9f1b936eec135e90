#include "analysis/once.h"

#include <algorithm>
#include "analysis/forks.h"

namespace stallcheck::analysis {
namespace {

constexpr size_t kMaxStores = 64;

bool isEmptyValue(const Program& program, NodeId node) {
  node = program.unwrap(node);
  return program.is(node, Kind::Null) || (program.is(node, Kind::Boolean) && program[node].value == 0) ||
         (program.is(node, Kind::Number) && program.number(node) <= 0) || program[node].op == Op::Void ||
         (program.is(node, Kind::String) && (program.textOf(node).empty() || program.textOf(node) == "undefined"));
}

// The place that a fact shows to be empty, or kNone.
NodeId emptyPlace(const Program& program, const Fact& fact) {
  const Node& test = program[fact.test];
  if (test.kind != Kind::Binary) return fact.holds ? kNone : fact.test;
  if (test.op != (fact.holds ? Op::Equal : Op::NotEqual)) return kNone;
  NodeId place = Binary(program, fact.test).left;
  NodeId other = Binary(program, fact.test).right;
  if (isEmptyValue(program, place)) std::swap(place, other);
  if (!isEmptyValue(program, other)) return kNone;
  return program[place].op == Op::TypeOf ? Unary(program, place).operand : program.unwrap(place);
}

// A variable of an outer function, or a field reached from one or from `this`. A keyed cache has many places.
bool lasts(const Program& program, NodeId place) {
  const FunctionId here = program[place].function;
  while (program.is(place, Kind::Member)) place = program.unwrap(Member(program, place).object);
  if (!program.is(place, Kind::Variable))
    return program.is(place, Kind::This) || program.is(place, Kind::Exports) || program.is(place, Kind::Global);
  const FunctionId owner = program.variable(program[place].variable()).function;
  return owner != here && (owner == kNone || program.parameterRead(place) == kNone);
}

// What can return before the place is filled runs again on the next call.
NodeId afterEarlyReturns(const Program& program, NodeId from, NodeId filling) {
  for (NodeId node = from; node < filling;
       node = program.is(node, Kind::Function) ? program[node].after : node.next()) {
    if (program.is(node, Kind::Return) && !program.contains(node, filling)) from = program[node].after;
  }
  return from;
}

class OnceFinder {
 public:
  explicit OnceFinder(const Code& code) : program_(code.program) {
    link::Index<NodeId>::Pairs stores;
    for (const NodeId node : program_.all(Kind::Assign)) {
      if (program_.is(Assign(program_, node).target, Kind::Member))
        stores.emplace_back(program_[Assign(program_, node).target].name(), node);
    }
    memberStores_ = link::Index<NodeId>(program_.nameCount(), stores);
  }

  // The first assignment within [from, to) that fills the place, when nothing empties it again; or kNone.
  [[nodiscard]] NodeId soleFilling(NodeId place, NodeId from, NodeId to) const {
    const bool isVariable = program_.is(place, Kind::Variable);
    if ((!isVariable && !program_.is(place, Kind::Member)) || !lasts(program_, place)) return kNone;
    std::span<const NodeId> stores =
        isVariable ? program_.definitions(program_[place].variable()) : memberStores_[program_[place].name()];
    if (!isVariable) {
      const NodeId file = program_.function(program_.topLevel(program_.fileOf(place))).node;
      stores = {std::ranges::lower_bound(stores, file), std::ranges::lower_bound(stores, program_[file].after)};
    }
    NodeId filling = kNone;
    for (const NodeId store : stores.first(std::min(stores.size(), kMaxStores))) {
      if (!program_.is(store, Kind::Assign) || !program_.samePlace(Assign(program_, store).target, place)) continue;
      const bool inside = from <= store && store < to;
      if (!isEmptyValue(program_, Assign(program_, store).value)) {
        if (inside && !isRaisedOnlySometimes(store, from)) filling = std::min(filling, store);
      } else if (!isInitialiser(store) && (!inside || releasesLock(store, stores))) {
        return kNone;
      }
    }
    return filling;
  }

 private:
  [[nodiscard]] bool isInitialiser(NodeId store) const {
    const link::Function& function = program_.functionAt(store);
    return (program_[store].flags & (ir::kDeclaration | ir::kOnce)) != 0 || function.parent == kNone ||
           (function.flags & ir::kConstructor) != 0;
  }

  // `if (isFull) return; …; if (length > max) isFull = true;` runs until then.
  [[nodiscard]] bool isRaisedOnlySometimes(NodeId store, NodeId from) const {
    if (!program_.is(Assign(program_, store).value, Kind::Boolean)) return false;
    for (NodeId node = program_[store].parent; node >= from && !program_.is(node, Kind::Function);
         node = program_[node].parent) {
      if (program_.is(node, Kind::If) && If(program_, node).otherwise == kNone) return true;
    }
    return false;
  }

  // `busy = true; …; busy = false` is a lock, while `found = true` or else `found = false` is a cached answer.
  [[nodiscard]] bool releasesLock(NodeId store, std::span<const NodeId> stores) const {
    return std::ranges::any_of(stores, [&](NodeId earlier) {
      return earlier < store && program_.is(earlier, Kind::Assign) &&
             !isEmptyValue(program_, Assign(program_, earlier).value) &&
             program_.contains(program_[earlier].parent, store);
    });
  }

  const Program& program_;
  link::Index<NodeId> memberStores_;
};

}  // namespace

Regions::Regions(std::vector<Range> ranges) {
  std::ranges::sort(ranges);
  for (const auto& [from, to] : ranges) {
    if (from >= to || to <= holds_.size()) continue;
    if (from > holds_.size()) holds_.resize(from, false);
    holds_.resize(to, true);
  }
}

// Functions written inside a region are left out: the edges that lead to them say how often they run.
static void addOwnCode(const Program& program, NodeId from, NodeId to, std::vector<Regions::Range>& ranges) {
  for (NodeId node = from; node < to; node = std::max(node.next(), from)) {
    if (!program.is(node, Kind::Function)) continue;
    ranges.emplace_back(from, node);
    from = program[node].after;
  }
  ranges.emplace_back(from, to);
}

Regions findOnceRegions(const Code& code, std::span<const Fact> facts) {
  const Program& program = code.program;
  const OnceFinder finder(code);
  std::vector<Regions::Range> ranges;
  for (const Fact& fact : facts) {
    const NodeId place = emptyPlace(program, fact);
    const NodeId filling = place == kNone ? kNone : finder.soleFilling(place, fact.from, fact.to);
    if (filling != kNone) addOwnCode(program, afterEarlyReturns(program, fact.from, filling), fact.to, ranges);
  }
  for (const NodeId node : program.all(Kind::Assign)) {
    const Node& assign = program[node];
    const bool fillsIfEmpty = assign.op == Op::Nullish || assign.op == Op::Or;
    const NodeId value = Assign(program, node).value;
    const bool keepsOwnValue = program.is(value, Kind::Binary) &&
                               (program[value].op == Op::Or || program[value].op == Op::Nullish) &&
                               program.samePlace(Assign(program, node).target, Binary(program, value).left);
    if ((assign.flags & ir::kOnce) != 0 ||
        ((fillsIfEmpty || keepsOwnValue) &&
         finder.soleFilling(Assign(program, node).target, node, assign.after) != kNone)) {
      addOwnCode(program, node, assign.after, ranges);
    }
  }
  return Regions(std::move(ranges));
}

Regions findWorkerRegions(const Code& code, std::span<const Fact> facts) {
  const Program& program = code.program;
  const Name flag = program.find("isMainThread");
  std::vector<Regions::Range> ranges = findForkedRanges(code, facts);
  for (const Fact& fact : flag == kNone ? std::span<const Fact>() : facts) {
    const Node& test = program[fact.test];
    const Name name = test.kind == Kind::Variable ? program.variable(test.variable()).name
                      : test.kind == Kind::Member ? test.name()
                                                  : kNone;
    if (!fact.holds && name == flag) ranges.emplace_back(fact.from, fact.to);
  }
  return Regions(std::move(ranges));
}

Regions findExitRegions(const Code& code) {
  const Program& program = code.program;
  std::vector<Regions::Range> ranges;
  for (const link::ApiUse& use : code.graph.uses()) {
    const NodeId exit = program.is(program[use.node].parent, Kind::Throw) ? program[use.node].parent : use.node;
    const NodeId block = program[exit].parent;
    if (use.api->trait != Trait::Exits || (!program.is(block, Kind::Block) && !program.is(block, Kind::Case))) continue;
    NodeId from = program.firstChild(block);
    for (NodeId statement = from; statement != exit; statement = program[statement].after) {
      const bool mayLeave = program.anyOwn(statement, [&](NodeId node) {
        return program.is(node, Kind::Return) || program.is(node, Kind::Loop) || program.is(node, Kind::Await) ||
               program.is(node, Kind::Continue) || (program[node].flags & ir::kFar) != 0;
      });
      if (mayLeave) from = program[statement].after;
    }
    addOwnCode(program, from, use.node, ranges);
  }
  // A branch that returns from a hand-written event loop ends the serving.
  for (const Entry& entry : code.graph.entries()) {
    if (entry.loop == kNone || entry.kind != "callback") continue;
    program.eachOwn(entry.loop, [&](NodeId node) {
      const NodeId exit = program.is(node, Kind::If) ? exitOf(code, If(program, node).then) : kNone;
      if (program.is(exit, Kind::Return)) addOwnCode(program, If(program, node).then, exit, ranges);
    });
  }
  return Regions(std::move(ranges));
}

}  // namespace stallcheck::analysis
