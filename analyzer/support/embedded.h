#pragma once

#include <span>
#include <string_view>

namespace stallcheck {

// A text file compiled into the program by stallcheck_embed() in cmake/Stages.cmake.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

}  // namespace stallcheck
