#pragma once

#include <string_view>

namespace stallcheck {

// Lets a table whose keys are strings be searched with a view.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
};

}  // namespace stallcheck
