#include "harness/commands.h"

#include "support/error.h"

namespace stallcheck::harness {

int runMeasure(const MeasureOptions& /*options*/) { throw UserError("`measure` is not built yet"); }

std::string measuredCostOf(std::string_view /*rule*/) { return {}; }

int runTrace(const TraceOptions& /*options*/) { throw UserError("`trace` is not built yet"); }

}  // namespace stallcheck::harness
