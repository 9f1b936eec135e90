#pragma once

#include <string>

#include "link/call_graph.h"

namespace stallcheck::link {

// Fills in the `name` template of a model: "{NAME} {arg0}" becomes "GET /api/report".
class EntryNames {
 public:
  EntryNames(const Values& values, const CallGraph& graph);

  [[nodiscard]] std::string registered(const Call& call, const models::Callback& model, FunctionId function) const;
  [[nodiscard]] std::string unregistered(const Unregistered& entry) const;

 private:
  struct Subject {
    const Call* call = nullptr;
    FunctionId function = kNone;
    std::string_view name;
    std::string_view file;
    std::string classPrefix;
  };
  struct Mount {
    NodeId parent;
    std::string prefix;
    bool ambiguous = false;
  };

  [[nodiscard]] std::string fill(std::string_view pattern, const Subject& subject) const;
  [[nodiscard]] std::string placeholder(std::string_view key, const Subject& subject) const;
  [[nodiscard]] bool holds(NodeId value, FunctionId function, int depth) const;
  [[nodiscard]] NodeId besideHandler(models::Operand operand, const Subject& subject) const;
  [[nodiscard]] std::string prefixOf(NodeId router, int depth = 0) const;

  const Values& values_;
  const Program& program_;
  tsl::robin_map<ObjectId, Mount> mounts_;
  tsl::robin_map<ObjectId, std::string> ownPrefixes_;
  tsl::robin_map<uint32_t, std::string> classPrefixes_;  // by the class's variable
};

}  // namespace stallcheck::link
