// What results are kept under. Each key stands for all that its result depends on. `options` are the program's own.
#pragma once

#include "engine/engine.h"
#include "engine/parts.h"
#include "link/file_roles.h"

namespace stallcheck {

// Blanks and comments do not change it.
std::string outcomeKey(const Part& part, const EngineOptions& options);

// Nor does any code that the skeletons leave out, or a setting that only the rules read.
std::string solutionKey(const link::Program& program, const EngineOptions& options);
// The rest of what a solution depends on. It is stored with the solution, so that both can be had at the same time.
std::string surroundingsOf(const link::Program& program, const link::Imports& imports, const link::FileRoles& files);

// For which of these outlines are browser code.
std::string bundledKey(std::span<const ir::Unit> outlines, const ir::ImportResolver& resolve,
                       const EngineOptions& options);

}  // namespace stallcheck
