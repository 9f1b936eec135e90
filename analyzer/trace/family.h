// The processes that a traced command has started. They stay in our process group, so that they keep the terminal and
// its Ctrl-C and Ctrl-Z. But the group may hold others too, such as the rest of a pipeline, so it is never signalled
// whole.
#pragma once

#include <set>
#include <string>
#include <utility>

namespace stallcheck::trace {

class Family {
 public:
  // `mark` is in the environment of the command, and so tells a process whose parent has gone.
  explicit Family(std::string mark) : mark_(std::move(mark)) {}

  // A signal that asks for an end goes to all of them, and any other to `child` alone.
  void passOn(int signal, int child);

  // After such a signal, waits for them to end. Past a time of grace, or at another signal, it kills them.
  void awaitEnd(int signal);

 private:
  // Those that are running.
  const std::set<int>& members();

  std::string mark_;
  std::set<int> members_;
};

}  // namespace stallcheck::trace
