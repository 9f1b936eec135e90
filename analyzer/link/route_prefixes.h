// The path below which each router is served.
#pragma once

#include <string>

#include "link/call_stack.h"

namespace stallcheck::link {

class RoutePrefixes {
 public:
  RoutePrefixes(const Values& values, const CallGraph& graph);

  // `registration` is where the router is given a route. Its class tells apart the routers that one base class makes.
  [[nodiscard]] std::string of(NodeId router, NodeId registration, int depth = 0) const;

 private:
  struct Mount {
    NodeId parent;
    NodeId site;
    std::string prefix;
    NodeId owner = kNone;  // the class of `x`, where `x.router` is mounted
  };

  void addMount(const ApiUse& use, CallStack& stack);

  const Values& values_;
  const Program& program_;
  const CallGraph& graph_;
  tsl::robin_map<ObjectId, std::vector<Mount>> mounts_;
  tsl::robin_map<ObjectId, std::string> ownPrefixes_;
};

}  // namespace stallcheck::link
