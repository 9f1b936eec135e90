#include "link/linker.h"

#include "link/conventions.h"
#include "link/guesses.h"

namespace stallcheck::link {
namespace {

void prepare(Values& values, Linked& linked) {
  values.heap.setApart(linked.files.apart());
  linked.anyMembers.assign(values.program.nameCount(), models::kNoPath);
  for (const auto& [text, path] : values.library[values.library.any()].members) {
    if (const Name name = values.program.find(text); name != kNone) linked.anyMembers[name] = path;
  }
}

// A variable holds the same in a test, which the skeleton leaves out, as where it is defined.
void shareVariableSlots(Values& values) {
  const Program& program = values.program;
  std::vector<Slot> slots(program.variableCount(), kNone);
  for (VariableId variable{0}; variable < slots.size(); ++variable) {
    for (const NodeId definition : program.definitions(variable)) {
      slots[variable] = values.slots[program.is(definition, Kind::Parameter) ? definition : definition.next()];
      if (slots[variable] != kNone) break;
    }
  }
  for (NodeId node{0}; node < program.nodeCount(); ++node) {
    if (program.inSkeleton()[node] == 0 && program.is(node, Kind::Variable))
      values.slots[node] = slots[program[node].variable()];
  }
}

}  // namespace

void linkProgram(Program& program, Values& values, const Imports& imports, const std::vector<bool>& entryFiles,
                 Linked& linked) {
  prepare(values, linked);
  Constraints constraints(values, imports, linked);
  const auto keepReceivers = [&] {
    for (const NodeId call : constraints.callsOfOwnMethods())
      program.keepReceiver(linked.keptReceivers.emplace_back(call));
  };
  constraints.solve();
  values.solved = true;
  keepReceivers();

  Conventions conventions(constraints);
  Guesses guesses(constraints);
  conventions.applyDecorators();
  conventions.applyExports(entryFiles);
  guesses.matchEvents();
  constraints.solve();
  conventions.applyShapes();
  guesses.lookUpByName();
  guesses.matchHooks(imports);
  constraints.solve();
  guesses.matchMethods();
  constraints.solve();
  guesses.matchEvents();
  linked.complete = constraints.solve();
  keepReceivers();
  sortUnique(linked.wrappedCalls);
  shareVariableSlots(values);
}

void restoreProgram(Program& program, Values& values, Linked& linked) {
  prepare(values, linked);
  values.solved = true;
  for (const NodeId call : linked.keptReceivers) program.keepReceiver(call);
  shareVariableSlots(values);
}

}  // namespace stallcheck::link
