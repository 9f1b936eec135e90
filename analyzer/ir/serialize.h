// Summaries as bytes, for the cache and for stallcheck-cxx. Only the build that wrote the bytes may read them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/summary.h"

namespace stallcheck::ir {

std::string serialize(const Summary& summary);

// Empty unless `bytes` is exactly one summary whose nodes form a tree and whose indexes are all in range.
std::optional<Summary> deserialize(std::string_view bytes);

}  // namespace stallcheck::ir
