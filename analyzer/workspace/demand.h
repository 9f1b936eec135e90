// Which scripts are worth parsing. Tests and browser code are half of many a project, and no server runs them.
#pragma once

#include <functional>
#include <map>

#include "engine/engine.h"
#include "modules/resolver.h"
#include "workspace/loader.h"

namespace stallcheck::workspace {

// Parses these files of the program.
using Completion = std::function<void(Program&, std::span<const uint32_t> files)>;

// Resolves each of a file's specifiers once.
class ImportTable {
 public:
  ImportTable(const modules::Resolver& resolver, size_t files) : resolver_(resolver), targets_(files) {}

  // One thread at a time may ask about one file.
  uint32_t resolve(uint32_t from, std::string_view specifier);

 private:
  const modules::Resolver& resolver_;
  std::vector<std::map<std::string, uint32_t, std::less<>>> targets_;
};

// Parses these files, the tests that they import, and the files that they take types from.
void parseWithImports(Program& program, std::vector<uint32_t> needed, ImportTable& imports, unsigned jobs,
                      const Completion& complete);

// Parses all but the tests that nothing else imports, and the files that only browser code loads.
void parseWhatIsNeeded(Program& program, const modules::Resolver& resolver, ImportTable& imports,
                       const EngineOptions& options, const Completion& complete);

}  // namespace stallcheck::workspace
