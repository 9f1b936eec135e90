// Upper bounds that tests put on lengths and numbers, and where they hold.
#pragma once

#include <span>
#include <vector>

#include "analysis/size.h"

namespace stallcheck::analysis {

struct Guard {
  VariableId root;  // kNone for `this`
  Steps steps;      // from the root to the value
  bool onLength;
  NodeId limit;
  NodeId test;
  NodeId from;
  NodeId to;
  bool isEqual = false;       // the value is exactly as large as `limit`
  bool countsChunks = false;  // it bounds all the chunks of a stream together
};

class Guards {
 public:
  Guards(const Code& code, std::span<const Fact> facts);

  // The guards that hold at a Variable, This or Member node for the value that `steps` lead to from it.
  void at(NodeId node, Steps steps, Measure measure, std::vector<const Guard*>& out) const;
  // Those on a function's first parameter that hold when it has finished, as a middleware's do.
  void onExit(FunctionId function, Steps steps, Measure measure, std::vector<const Guard*>& out) const;
  // One that counts the chunks of a stream, anywhere in a function; or null.
  [[nodiscard]] const Guard* onChunksIn(FunctionId function) const;
  // One on the Content-Length header that holds at a node or, for a parameter, from some point of its function on; or
  // null.
  [[nodiscard]] const Guard* onContentLength(NodeId node) const;
  // Whether some code takes single entries out of this collection, so that it holds only those in use.
  [[nodiscard]] bool isPruned(ObjectId collection) const { return pruned_.contains(collection); }
  // The expression that some test compares this collection's length with, to keep it from growing; or kNone.
  [[nodiscard]] NodeId capOn(ObjectId collection) const;

 private:
  void addFact(const Fact& fact);
  void addPredicate(const Fact& fact);
  void add(NodeId subject, Guard guard);
  void addChunkGuards(NodeId total, Guard guard);
  void addCallerGuards(const Guard& guard);
  void findCaps();
  void findRemovals();
  [[nodiscard]] bool isReassigned(const Guard& guard, NodeId use) const;
  // Prepends the members of `node` to `steps`. False when it does not start at a variable or `this`.
  bool locate(NodeId node, VariableId& root, Steps& steps) const;
  [[nodiscard]] std::span<const Guard> on(VariableId root) const;

  const Code& code_;
  const Program& program_;
  std::vector<Guard> guards_;  // sorted by root
  std::vector<Guard> chunkGuards_;
  std::vector<Guard> headerGuards_;
  std::vector<bool> isGuarded_;  // by variable
  tsl::robin_map<ObjectId, NodeId> caps_;
  tsl::robin_set<ObjectId> pruned_;
};

}  // namespace stallcheck::analysis
