#pragma once

#include <string>
#include <string_view>

namespace stallcheck::fix {

// For `git apply` and `patch -p1`.
std::string unifiedDiff(std::string_view name, std::string_view before, std::string_view after);

}  // namespace stallcheck::fix
