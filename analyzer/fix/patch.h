#pragma once

#include <string>
#include <string_view>

#include "fix/rounds.h"

namespace stallcheck::fix {

// For `git apply` and `patch -p1`.
std::string unifiedDiff(std::string_view name, const Change& change);

}  // namespace stallcheck::fix
