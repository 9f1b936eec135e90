#pragma once

#include <vector>

#include "analysis/code.h"

namespace stallcheck::analysis {

enum class Role : uint8_t { Server, Test, Browser, Script, Worker };

// What each file is for, by its path and by what it uses.
std::vector<Role> findRoles(const Code& code);

}  // namespace stallcheck::analysis
