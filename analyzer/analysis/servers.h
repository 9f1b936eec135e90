// Servers that share a library are linked as one program, but each is a process of its own: none runs what only another
// loads, or sees its data.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/code.h"

namespace stallcheck::analysis {

class Servers {
 public:
  using Set = uint64_t;  // a bit for each server
  using Serves = std::function<bool(const Edge&)>;

  explicit Servers(const Code& code);

  // Those that may run this code. Any may run what none of them imports, such as a plug-in.
  [[nodiscard]] Set around(NodeId node) const {
    return byFile_.empty() || node == kNone ? kAll : byFile_[program_.fileOf(node)];
  }
  // Follows each server from its own entry points. False when there is only one.
  bool follow(std::span<const EntryId> entries, const Serves& serves);
  // Whether every server that runs the call's own function lacks its callee.
  [[nodiscard]] bool isCrossing(const Edge& edge) const;
  // How the first of these servers comes to a function. Both are kNone when it does not.
  struct Step {
    EntryId entry = kNone;
    EdgeId edge = kNone;
  };
  [[nodiscard]] Step stepInto(FunctionId function, Set servers) const;

 private:
  static constexpr Set kAll = ~Set{0};

  const Program& program_;
  const link::CallGraph& graph_;
  std::vector<Set> byFile_;               // empty unless there are several
  std::vector<Set> runners_;              // by function
  std::vector<std::vector<Step>> steps_;  // by server and function
};

}  // namespace stallcheck::analysis
