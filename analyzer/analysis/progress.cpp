#include "analysis/progress.h"

#include <algorithm>

#include "analysis/conditions.h"

namespace stallcheck::analysis {
namespace {

constexpr int kMaxProgressSteps = 20'000;
constexpr int kMaxCallDepth = 4;

template <typename T>
bool holds(const std::vector<T>& items, T item) {
  return std::ranges::find(items, item) != items.end();
}

// Finds the places that the tests read, then whether a turn can change one of them.
class Judge {
 public:
  Judge(const Code& code, std::span<const NodeId> turn) : code_(code), program_(code.program), turn_(turn) {
    // In a cycle of calls, `turn` already holds the part of each function that runs.
    for (const NodeId root : turn) {
      if (!program_.is(root, Kind::Loop) && !program_.is(root, Kind::ForEach))
        visited_.push_back(program_[root].function);
    }
  }

  Ending judge(std::span<const NodeId> tests) {
    for (const NodeId test : tests) read(test, 0);
    if (isOpaque_) return Ending::OwnWork;
    if (std::ranges::any_of(turn_, [&](NodeId root) { return changes(root, 0); })) return Ending::OwnWork;
    if (readsClock_) return Ending::Clock;
    return variables_.empty() && fields_.empty() ? Ending::Never : Ending::OtherCode;
  }

 private:
  [[nodiscard]] bool inTurn(NodeId node) const {
    return std::ranges::any_of(turn_, [&](NodeId root) { return program_.contains(root, node); });
  }

  // A variable that each turn computes afresh stands for what it is computed from.
  void readVariable(NodeId node, int depth) {
    const VariableId id = program_[node].variable();
    if (holds(variables_, id) || holds(derived_, id)) return;
    std::vector<NodeId> values;
    for (const NodeId definition : program_.definitions(id)) {
      if (--steps_ < 0) return;
      if (!inTurn(definition) && (depth == 0 || program_[definition].function != program_[node].function)) continue;
      if (program_.is(definition, Kind::Parameter)) continue;
      const bool isFresh = program_.is(definition, Kind::Assign) && program_[definition].op == Op::None &&
                           !program_.is(program_.unwrap(Assign(program_, definition).value), Kind::Boolean) &&
                           !program_.anyOwn(Assign(program_, definition).value,
                                            [&](NodeId part) { return program_.samePlace(part, node); });
      const bool isClock =
          isFresh && program_.anyOwn(definition, [&](NodeId part) { return code_.graph.hasTrait(part, Trait::Clock); });
      if (!isFresh || (!isClock && (program_[definition].flags & ir::kDeclaration) == 0))
        return variables_.push_back(id);
      values.push_back(Assign(program_, definition).value);
    }
    (values.empty() ? variables_ : derived_).push_back(id);
    for (const NodeId value : values) read(value, depth);
  }

  void readCall(NodeId node, int depth) {
    const models::Api* api = code_.graph.apiAt(node);
    if (api != nullptr) {
      readsClock_ |= api->trait == Trait::Clock;
      const bool isPure = api->trait == Trait::Clock || api->trait == Trait::Reads ||
                          (api->makes && api->makes->type == Shape::Number && !api->work && !api->writes);
      isOpaque_ |= !isPure;
      return;
    }
    const std::span<const EdgeId> edges = code_.graph.at(node);
    isOpaque_ |= edges.empty() || depth == kMaxCallDepth;
    for (const EdgeId edge : edges) {
      if (!isOpaque_) read(program_.function(code_.graph[edge].callee).body, depth + 1);
    }
  }

  void read(NodeId root, int depth) {
    program_.anyOwn(root, [&](NodeId node) {
      isOpaque_ |= --steps_ < 0 || program_.is(node, Kind::Unknown) || program_.is(node, Kind::Yield);
      if (program_.isCall(node)) readCall(node, depth);
      if (program_.is(node, Kind::Variable) && !isCallee(program_, node)) readVariable(node, depth);
      if (program_.is(node, Kind::Member) && !isCallee(program_, node)) fields_.push_back(program_[node].name());
      if (program_.is(node, Kind::Index)) readsElements_ = true;
      return isOpaque_;
    });
  }

  // Whether an expression names something that the tests read, or an object that holds it.
  [[nodiscard]] bool isWatched(NodeId node) const {
    node = program_.unwrap(node);
    if (program_.is(node, Kind::Index)) return isWatched(Subscript(program_, node).object);
    if (program_.is(node, Kind::Member)) return holds(fields_, program_[node].name());
    return program_.is(node, Kind::Variable) && holds(variables_, program_[node].variable());
  }

  // A call may also fill a variable that the turn declares, as `memcpy(&next, …)` does.
  [[nodiscard]] bool isRead(NodeId node) const {
    node = program_.unwrap(node);
    return isWatched(node) || (program_.is(node, Kind::Variable) && holds(derived_, program_[node].variable()));
  }

  bool callChanges(NodeId node, int depth) {
    const Call call(program_, node);
    const models::Api* api = code_.graph.apiAt(node);
    if (api != nullptr && api->writes && isRead(call.plain(api->writes->to))) return true;
    if (api != nullptr &&
        (api->trait == Trait::Clock || api->trait == Trait::Reads || (api->makes && api->makes->type == Shape::Number)))
      return false;
    const std::span<const EdgeId> edges = code_.graph.at(node);
    const bool isOwn = std::ranges::any_of(edges, [&](EdgeId edge) { return code_.graph[edge].passesArguments; });
    const bool isHarmless =
        api != nullptr && api->yieldsWith && !api->adds && !api->work && api->returns.empty() && !api->writes;
    if (!isOwn && (!isHarmless || !api->calls.empty() || (!fields_.empty() && measuredByTests()))) {
      if (isWatched(call.receiver)) return true;
      for (const NodeId argument : call.arguments) {
        if (isWatched(argument) && api == nullptr) return true;
      }
    }
    // A library that is not modelled may run the project's callbacks, as a nested event loop does.
    if (!isOwn && api == nullptr && !readsClock_) return true;
    for (const NodeId argument : call.arguments) {
      if (isOwn && isWatched(argument) && (readsElements_ || program_.languageOf(node) == ir::Language::Cxx) &&
          !readsClock_)
        return true;
    }
    return std::ranges::any_of(edges, [&](EdgeId id) {
      const Edge& edge = code_.graph[id];
      if (edge.when > When::Microtask || holds(visited_, edge.callee)) return false;
      visited_.push_back(edge.callee);
      return depth == kMaxCallDepth ? !readsClock_ : changes(program_.function(edge.callee).body, depth + 1);
    });
  }

  [[nodiscard]] bool measuredByTests() const {
    return holds(fields_, program_.names().length) || holds(fields_, program_.names().size);
  }

  // In C, a pointer into a list stands for the list, so `first->next->prev = …` changes it.
  [[nodiscard]] bool isFieldOfWatched(NodeId target) const {
    const NodeId object = program_.is(target, Kind::Variable) ? program_.unwrap(program_.firstChild(target)) : kNone;
    if (!program_.is(object, Kind::Variable)) return false;
    return std::ranges::any_of(program_.definitions(program_[object].variable()), [&](NodeId definition) {
      return program_.is(definition, Kind::Assign) && inTurn(definition) &&
             isWatched(Assign(program_, definition).value);
    });
  }

  bool changes(NodeId root, int depth) {
    return program_.anyOwn(root, [&](NodeId node) {
      if (--steps_ < 0) return true;
      if (program_[node].op == Op::Delete) return isWatched(Unary(program_, node).operand);
      if (program_.is(node, Kind::Assign)) {
        const NodeId target = Assign(program_, node).target;
        return isWatched(target) || isFieldOfWatched(target);
      }
      return program_.isCall(node) && callChanges(node, depth);
    });
  }

  const Code& code_;
  const Program& program_;
  std::span<const NodeId> turn_;
  std::vector<VariableId> variables_;
  std::vector<VariableId> derived_;
  std::vector<Name> fields_;
  std::vector<FunctionId> visited_;
  bool readsClock_ = false;
  bool readsElements_ = false;
  bool isOpaque_ = false;
  int steps_ = kMaxProgressSteps;
};

void addEnclosingTests(const Program& program, NodeId node, NodeId top, std::vector<NodeId>& tests) {
  for (; node != top; node = program[node].parent) {
    const NodeId parent = program[node].parent;
    const bool branches = program.is(parent, Kind::If) || program.is(parent, Kind::Switch) ||
                          program.is(parent, Kind::Loop) || program[parent].op == Op::And ||
                          program[parent].op == Op::Or;
    if (branches && node != program.firstChild(parent) && parent != top) tests.push_back(program.firstChild(parent));
    if (program.is(parent, Kind::ForEach) && parent != top) tests.push_back(ForEach(program, parent).collection);
    // Leaving by way of `try` depends on whatever may throw there.
    if (program.is(parent, Kind::Try)) tests.push_back(Try(program, parent).body);
  }
}

}  // namespace

std::vector<NodeId> exitTests(const Program& program, NodeId loop) {
  std::vector<NodeId> tests;
  if (program.is(loop, Kind::Loop)) tests.push_back(Loop(program, loop).condition);
  const NodeId body = program.children(loop).last();
  program.eachOwn(body, [&](NodeId node) {
    const bool isFar = (program[node].flags & ir::kFar) != 0;
    if (!program.is(node, Kind::Return) && !program.is(node, Kind::Throw) && !program.is(node, Kind::Break) &&
        !program.is(node, Kind::Continue))
      return;
    // A `continue` decides whether the exits after it are reached.
    if (program.is(node, Kind::Continue) && !isFar && program.is(Loop(program, loop).condition, Kind::Variable)) return;
    addEnclosingTests(program, node, loop, tests);
  });
  return tests;
}

std::vector<NodeId> testsBefore(const Code& code, NodeId node) {
  const Program& program = code.program;
  std::vector<NodeId> tests;
  const NodeId body = program.functionAt(node).body;
  if (!program.contains(body, node)) return tests;
  addEnclosingTests(program, node, body, tests);
  program.anyOwn(body, [&](NodeId earlier) {
    if (program.contains(earlier, node)) return earlier == node;
    if (program.is(earlier, Kind::Return) || program.is(earlier, Kind::Throw))
      addEnclosingTests(program, earlier, body, tests);
    return false;
  });
  return tests;
}

std::vector<NodeId> turnThrough(const Code& code, NodeId node) {
  const Program& program = code.program;
  const auto branches = [&](NodeId at) {
    return program.is(at, Kind::Block) || program.is(at, Kind::If) || program.is(at, Kind::Function);
  };
  std::vector<NodeId> turn{node};
  bool hasLeft = false;
  for (; !program.is(program[node].parent, Kind::Function); node = program[node].parent) {
    const NodeId parent = program[node].parent;
    hasLeft |= program.is(parent, Kind::Return);
    if (!branches(parent)) turn.push_back(parent);
    if (program.is(parent, Kind::If)) turn.push_back(If(program, parent).condition);
    if (!program.is(parent, Kind::Block)) continue;
    for (const NodeId other : program.children(parent)) {
      if (other == node || (other > node && hasLeft)) continue;
      const bool turnsAway = other < node && program.is(other, Kind::If) && If(program, other).otherwise == kNone &&
                             exitOf(code, If(program, other).then) != kNone;
      turn.push_back(turnsAway ? If(program, other).condition : other);
      hasLeft |= other > node && exitOf(code, other) != kNone;
    }
  }
  return turn;
}

Ending endingOf(const Code& code, std::span<const NodeId> tests, std::span<const NodeId> turn) {
  return Judge(code, turn).judge(tests);
}

}  // namespace stallcheck::analysis
