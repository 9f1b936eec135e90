// Names the request and the route or job behind a stall.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/report.h"
#include "trace/recording.h"

namespace stallcheck::trace {

// The answer of `stallcheck why`.
using Why = std::function<std::optional<report::Why>(const std::string& file, uint32_t line)>;

class Naming {
 public:
  Naming(std::vector<std::string> declaredRoutes, const std::vector<report::Entry>& entries, Why why);

  // The stall with its `request`, `route` and `reachedFrom`.
  Stall named(const RecordedStall& recorded);

 private:
  // An entry point that reaches a line; no name when none does.
  struct Reach {
    std::string entry;
    bool isHandler = false;  // the line is in the entry point's own function
  };

  const std::string& routeOf(const Request& request);
  [[nodiscard]] std::string findRoute(const Request& request) const;
  [[nodiscard]] Reach reachOf(const Frame& frame) const;

  std::vector<std::string> declaredRoutes_;
  std::vector<std::string> analysedRoutes_;
  Why why_;
  std::map<std::string, std::string> routes_;
};

}  // namespace stallcheck::trace
