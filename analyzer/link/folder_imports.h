#pragma once

#include <vector>

#include "link/program.h"

namespace stallcheck::link {

// The files that a call such as `requireDirectory(__dirname)` loads: it is named like a loader and is given a folder.
std::vector<FileId> folderImports(const Program& program, NodeId call);

}  // namespace stallcheck::link
