// Ties a stall to the finding that predicted it. A stall with no such finding is the more useful news, so a finding
// that merely stands near the stack is not enough.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "source/text.h"
#include "trace/observation.h"

namespace stallcheck::trace {

struct Line {
  std::string file;
  uint32_t line = 1;
};

// The parts of a finding that matching and the report need.
struct Prediction {
  std::string fingerprint;
  std::string rule;
  std::string severity;
  std::string file;
  uint32_t line = 1;
  uint32_t endLine = 1;
  std::string message;
  std::string extent;  // its kind, as the JSON names it
  uint32_t extentLine = 1;
  uint32_t extentEndLine = 1;
  std::vector<Line> related;  // its labels, and the last step of its trace
};

// Empty text for a file that cannot be read.
using TextOf = std::function<const source::Text&(const std::string& file)>;

std::optional<size_t> predictionOf(const Stall& stall, std::span<const Prediction> predictions, const TextOf& textOf);

}  // namespace stallcheck::trace
