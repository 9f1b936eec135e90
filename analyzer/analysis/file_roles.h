#pragma once

#include <vector>

#include "analysis/code.h"

namespace stallcheck::analysis {

// Browser code may also be rendered on the server. Bundled code is imported by browser code alone.
enum class Role : uint8_t { Server, Test, Browser, Bundled, Script, Worker };

// What each file is for, by its path and by what it uses.
std::vector<Role> findRoles(const Code& code);

}  // namespace stallcheck::analysis
