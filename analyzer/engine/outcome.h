// What the analysis of one part gives, and its form in the cache.
#pragma once

#include "engine/engine.h"
#include "engine/parts.h"

namespace stallcheck {

// Files are known by their index in the part.
struct Outcome {
  // A specifier that was only worked out while linking. The outcome holds as long as it names the same file.
  struct LateImport {
    uint32_t from;
    std::string specifier;
    uint32_t file;
  };

  std::vector<Finding> findings;
  std::vector<EngineProblem> problems;
  std::vector<EntryPoint> entryPoints;
  std::vector<RouteCost> routeCosts;
  std::vector<LateImport> lateImports;
  size_t unresolvedCalls = 0;
  std::vector<FileReach> reach;
  std::vector<bool> usedModels;  // by the project's own model

  // Visits every location in it.
  void eachLocation(const std::function<void(Location&)>& visit);
};

std::string encode(const Outcome& outcome);
std::optional<Outcome> decodeOutcome(std::string_view bytes, const Part& part);

}  // namespace stallcheck
