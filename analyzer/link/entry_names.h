#pragma once

#include <string>

#include "link/route_prefixes.h"

namespace stallcheck::link {

// Fills in the `name` template of a model: "{NAME} {arg0}" becomes "GET /api/report".
class EntryNames {
 public:
  EntryNames(const Values& values, const CallGraph& graph);

  [[nodiscard]] std::string registered(const Call& call, const models::Callback& model, FunctionId function,
                                       CallStack& stack) const;
  [[nodiscard]] std::string unregistered(const Unregistered& entry) const;

 private:
  struct Subject {
    const Call* call = nullptr;
    FunctionId function = kNone;
    std::string_view name;
    std::string_view file;
    std::string classPrefix;
    CallStack* stack = nullptr;
  };

  [[nodiscard]] std::string fill(std::string_view pattern, const Subject& subject) const;
  [[nodiscard]] std::string placeholder(std::string_view key, const Subject& subject) const;
  [[nodiscard]] bool holds(NodeId value, FunctionId function, int depth) const;
  [[nodiscard]] NodeId besideHandler(models::Operand operand, const Subject& subject) const;

  const Values& values_;
  const Program& program_;
  const CallGraph& graph_;
  RoutePrefixes prefixes_;
  tsl::robin_map<uint32_t, std::string> classPrefixes_;  // by the class's variable
};

std::string upper(std::string_view text);
// Drops the doubled spaces and slashes that empty placeholders leave.
std::string tidy(std::string_view text);
// `Class.method`, or the function's own name.
std::string methodName(const Program& program, FunctionId function);

}  // namespace stallcheck::link
