#include "analysis/analysis.h"

#include "support/parallel.h"

namespace stallcheck::analysis {

struct Analysis::Parts {
  Parts(const Code& code, const AnalysisOptions& options) : facts(findFacts(code)), flags(code, facts) {
    std::vector<TableDefinition> definitions = options.tables;
    inParallel(options.jobs, {[&] { contexts.emplace(code, facts, flags, options.focus, options.exposure); },
                              [&] {
                                guards.emplace(code, facts);
                                schemas.emplace(code);
                                std::ranges::move(findTableDefinitions(code), std::back_inserter(definitions));
                              }});
    inParallel(options.jobs,
               {[&] { tables.emplace(code, *contexts, facts, options.tableSizes, std::move(definitions)); },
                [&] {
                  bodyLimits.emplace(code, *contexts);
                  storedFiles.emplace(code, *contexts);
                }});
  }

  std::vector<Fact> facts;
  Flags flags;
  std::optional<Contexts> contexts;
  std::optional<Guards> guards;
  std::optional<Schemas> schemas;
  std::optional<BodyLimits> bodyLimits;
  std::optional<StoredFiles> storedFiles;
  std::optional<Tables> tables;
};

Analysis::Analysis(const Code& code, const AnalysisOptions& options)
    : parts_(std::make_unique<Parts>(code, options)),
      code(code),
      facts(parts_->facts),
      flags(parts_->flags),
      contexts(*parts_->contexts),
      guards(*parts_->guards),
      schemas(*parts_->schemas),
      bodyLimits(*parts_->bodyLimits),
      storedFiles(*parts_->storedFiles),
      tables(*parts_->tables),
      declaredMax(options.declaredMax) {}

Analysis::~Analysis() = default;

}  // namespace stallcheck::analysis
