#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "trace/match.h"
#include "trace/observation.h"

namespace stallcheck::trace {

std::string toText(const Observation& observation, std::span<const Prediction> predictions,
                   const std::filesystem::path& root);

// Empty when the command succeeded.
std::string noteOn(const Outcome& outcome, std::string_view program);

}  // namespace stallcheck::trace
