#pragma once

#include <functional>
#include <memory>

#include "analysis/body_limits.h"
#include "analysis/flags.h"
#include "analysis/guards.h"
#include "analysis/schemas.h"
#include "analysis/stored_files.h"
#include "analysis/tables.h"

namespace stallcheck::analysis {

// The maximum that the project declares for a variable or field of this name, in this file.
using DeclaredMax = std::function<std::optional<double>(Name name, FileId file)>;

struct AnalysisOptions {
  const std::vector<bool>& focus;  // by file, and empty for all
  ExposureOptions exposure;
  DeclaredMax declaredMax;
  Tables::Declared tableSizes;
  std::vector<TableDefinition> tables;  // those that no code defines
  unsigned jobs = 1;
};

// What is worked out once for the whole program. It does not change afterwards, so threads share it.
class Analysis {
  // These are made side by side, where they do not need each other.
  struct Parts;
  std::unique_ptr<const Parts> parts_;

 public:
  Analysis(const Code& code, const AnalysisOptions& options);
  ~Analysis();

  const Code& code;
  const std::vector<Fact>& facts;
  const Flags& flags;
  const Contexts& contexts;
  const Guards& guards;
  const Schemas& schemas;
  const BodyLimits& bodyLimits;
  const StoredFiles& storedFiles;
  const Tables& tables;
  const DeclaredMax declaredMax;  // may be empty
};

}  // namespace stallcheck::analysis
