// Works out the fix of each finding from its rule, its place and the text of its file.
#pragma once

#include <span>

#include "report/report.h"
#include "workspace/workspace.h"

namespace stallcheck::fix {

// Sets `fix` for those at or above `lowest`. They are sorted by file, and only their files are parsed.
// Several findings may get one and the same fix. Different fixes may overlap, but declare no name twice.
// A `workspace` lends its threads, its cache and the trees that it has kept.
void attachFixes(std::span<report::Finding> findings, Severity lowest, const workspace::Workspace* workspace);

}  // namespace stallcheck::fix
