#pragma once

#include <string>
#include <string_view>

namespace stallcheck {

// As fnmatch() with no flags, so `*` matches `/` too.
bool matchesWildcard(const std::string& pattern, std::string_view text);

}  // namespace stallcheck
