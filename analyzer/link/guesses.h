// What is tied together by a name, where values tell nothing.
#pragma once

#include "link/constraints.h"

namespace stallcheck::link {

class Guesses {
 public:
  explicit Guesses(Constraints& constraints);

  // Ties each `emit` to the listeners of its event.
  void matchEvents();
  // `table.users`, in a table that was filled by computed names, and `container.resolve("users")`.
  void lookUpByName();
  // `fire("name")`, in a program that loads plug-ins, calls the exports of that name.
  void matchHooks(const Imports& imports);
  // A call whose callee holds nothing goes to the project's one method of that name.
  void matchMethods();

 private:
  void hear(const Call& emit, const Call& listen, Guess guess, bool passesArguments);
  void lookUpInTables();
  void lookUpInContainers();
  void lookUpBindings();
  [[nodiscard]] bool shareProcess(NodeId left, NodeId right) const;

  Constraints& constraints_;
  const Values& values_;
  const Program& program_;
  Heap& heap_;
  Linked& linked_;
};

}  // namespace stallcheck::link
