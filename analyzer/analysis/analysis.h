#pragma once

#include <functional>

#include "analysis/body_limits.h"
#include "analysis/flags.h"
#include "analysis/guards.h"
#include "analysis/schemas.h"
#include "analysis/stored_files.h"
#include "analysis/tables.h"

namespace stallcheck::analysis {

// The maximum that the project declares for a variable or field of this name, in this file.
using DeclaredMax = std::function<std::optional<double>(Name name, FileId file)>;

// What is worked out once for the whole program. It does not change afterwards, so threads share it.
struct Analysis {
  Analysis(const Code& code, const std::vector<bool>& focus, const ExposureOptions& exposure, DeclaredMax declaredMax,
           const Tables::Declared& tableSizes, std::vector<TableDefinition> definitions)
      : code(code),
        facts(findFacts(code)),
        flags(code, facts),
        contexts(code, facts, flags, focus, exposure),
        guards(code, facts),
        schemas(code),
        bodyLimits(code, contexts),
        storedFiles(code, contexts),
        tables(code, contexts, facts, tableSizes, std::move(definitions)),
        declaredMax(std::move(declaredMax)) {}

  const Code& code;
  const std::vector<Fact> facts;
  const Flags flags;
  const Contexts contexts;
  const Guards guards;
  const Schemas schemas;
  const BodyLimits bodyLimits;
  const StoredFiles storedFiles;
  const Tables tables;
  const DeclaredMax declaredMax;  // may be empty
};

}  // namespace stallcheck::analysis
