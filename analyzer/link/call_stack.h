// Reads the expressions of a wrapper as one chain of its callers fills them in.
#pragma once

#include <optional>
#include <string>

#include "link/call_graph.h"

namespace stallcheck::link {

class CallStack {
 public:
  // In a table of routes, the row that holds `handler` is read.
  CallStack(const Values& values, const CallGraph& graph, FunctionId handler = kNone)
      : values_(values), program_(values.program), graph_(graph), handler_(handler) {}

  // The expression that `node` stands for, through parameters, constants and the fields of literals.
  NodeId follow(NodeId node);
  // With "…" for each unknown part. Nothing when no part is known.
  std::optional<std::string> text(NodeId node);
  NodeId property(NodeId node, std::string_view name);
  // The outermost call, or else `inner`.
  [[nodiscard]] NodeId site(NodeId inner) const { return calls.empty() ? inner : graph_[calls.back()].site; }

  std::vector<EdgeId> calls;  // innermost first
  FunctionId wanted = kNone;  // a function whose parameter was read, and whose caller is not on the stack

 private:
  NodeId follow(NodeId node, int depth);
  NodeId property(NodeId node, std::string_view name, int depth);
  NodeId argument(NodeId parameter, size_t offset);
  NodeId rowOf(NodeId holder) const;
  std::optional<std::string> text(NodeId node, int depth);

  const Values& values_;
  const Program& program_;
  const CallGraph& graph_;
  FunctionId handler_;
};

// Appends the functions that an expression is, or that the literal that it stands for holds.
void addFunctionsIn(const Values& values, NodeId node, std::vector<FunctionId>& functions, int depth = 4);

}  // namespace stallcheck::link
