// Modules as bytes, for the cache and for stallcheck-cxx. Only the build that wrote the bytes may read them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/module.h"

namespace stallcheck::ir {

std::string serialize(const Module& module);
// For hashing: all but offsets, comments and problems.
std::string serializeWithoutLayout(const Module& module);

// Empty unless `bytes` is exactly one module whose nodes form a tree and whose indexes are all in range.
std::optional<Module> deserialize(std::string_view bytes);

}  // namespace stallcheck::ir
