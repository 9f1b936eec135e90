// What a part's results are kept under. Each key stands for all that its result depends on. `options` are the part's
// own.
#pragma once

#include "engine/engine.h"
#include "engine/parts.h"
#include "link/file_roles.h"

namespace stallcheck {

// Blanks and comments do not change it.
std::string outcomeKey(const Part& part, const EngineOptions& options);

// Nor does any code that the skeletons leave out, or a setting that only the rules read.
std::string solutionKey(const link::Program& program, const link::Imports& imports, const link::FileRoles& files,
                        const EngineOptions& options);

}  // namespace stallcheck
