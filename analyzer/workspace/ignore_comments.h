#pragma once

#include <span>
#include <string>

#include "report/report.h"
#include "workspace/loader.h"

namespace stallcheck::workspace {

struct RuleSets {
  std::vector<std::string> known;
  std::vector<std::string> running;
};

// Takes out the findings that `stallcheck-ignore` comments silence, and lists faulty and idle comments as problems.
void applyIgnoreComments(const Program& program, const RuleSets& rules, report::Report& report);

}  // namespace stallcheck::workspace
