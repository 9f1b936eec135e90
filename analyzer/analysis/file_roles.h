#pragma once

#include <vector>

#include "analysis/code.h"

namespace stallcheck::analysis {

using link::Role;

// What each file is for: as linking took it to be, or a worker's file.
std::vector<Role> findRoles(const Code& code);

}  // namespace stallcheck::analysis
