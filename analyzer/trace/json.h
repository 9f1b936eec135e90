#pragma once

#include <string>

#include "report/json_values.h"
#include "trace/observation.h"

namespace stallcheck::trace {

// `findings` are as `check` gives them.
std::string toJson(const Observation& observation, report::Json findings);

}  // namespace stallcheck::trace
