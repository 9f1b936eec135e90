#pragma once

#include <span>
#include <string>

#include "trace/command.h"
#include "trace/match.h"
#include "trace/recording.h"

namespace stallcheck::trace {

// The stalls must be in the report's order already.
std::string toText(const Recording& recording, std::span<const Prediction> predictions, const TraceOptions& options);

// Empty when the command succeeded.
std::string noteOnEnding(const Recording& recording, const TraceOptions& options);

}  // namespace stallcheck::trace
