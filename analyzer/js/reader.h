#pragma once

#include <optional>
#include <string_view>

#include "js/parser.h"

namespace stallcheck::js {

struct Reading {
  Tree tree;  // always has a root, and its spans are offsets into the text as given
  std::optional<ir::Problem> problem;
};

// The best tree that can be had for a file as people save it. Valid code is parsed once.
Reading read(Dialect dialect, std::string_view text);

}  // namespace stallcheck::js
