// The executables of a C or C++ project, by what each `main` reaches. They may share files.
#pragma once

#include <span>
#include <vector>

#include "ir/unit.h"

namespace stallcheck {

// Each is a rising list of indices into `units`. Files that no `main` reaches go with the largest, as plug-ins and
// objects that register themselves would.
std::vector<std::vector<uint32_t>> findExecutables(std::span<const ir::Unit> units);

}  // namespace stallcheck
