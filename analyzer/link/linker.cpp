#include "link/linker.h"

#include "link/conventions.h"
#include "link/guesses.h"

namespace stallcheck::link {

void linkProgram(Program& program, Values& values, const Imports& imports, const std::vector<bool>& entryFiles,
                 Linked& linked) {
  Constraints constraints(values, imports, linked);
  constraints.solve();
  values.solved = true;
  for (const NodeId call : constraints.callsOfOwnMethods()) program.keepReceiver(call);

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
  for (const NodeId call : constraints.callsOfOwnMethods()) program.keepReceiver(call);
  sortUnique(linked.wrappedCalls);
}

}  // namespace stallcheck::link
