#include "workspace/demand.h"

#include <algorithm>

#include "js/outline.h"
#include "link/index.h"
#include "support/parallel.h"

namespace stallcheck::workspace {
namespace {

using Depth = Program::Depth;

std::vector<bool> findBundledOutlines(const Program& program, const modules::Resolver& resolver, ImportTable& imports,
                                      const EngineOptions& options) {
  const auto empty = std::make_shared<const ir::Module>(js::outline(""));
  std::vector<ir::Unit> units(program.files.size());
  parallelFor(units.size(), options.jobs, [&](size_t index) {
    const auto file = static_cast<uint32_t>(index);
    const bool isOutlined = program.files[file].depth == Depth::Outlined;
    units[file] = {.path = program.files[file].unit.path,
                   .module = isOutlined ? program.files[file].unit.module : empty};
    resolver.describe(file, units[file]);
    ir::eachImport(*units[file].module, [&](std::string_view specifier, auto&) { imports.resolve(file, specifier); });
  });
  return findBundled(units, std::bind_front(&ImportTable::resolve, &imports), options);
}

}  // namespace

uint32_t ImportTable::resolve(uint32_t from, std::string_view specifier) {
  auto& targets = targets_[from];
  const auto known = targets.find(specifier);
  return (known != targets.end() ? known : targets.emplace(specifier, resolver_.resolve(from, specifier)).first)
      ->second;
}

void parseWithImports(Program& program, std::vector<uint32_t> needed, ImportTable& imports, unsigned jobs,
                      const Completion& complete) {
  while (!needed.empty()) {
    complete(program, needed);
    std::vector<std::vector<uint32_t>> found(needed.size());
    parallelFor(needed.size(), jobs, [&](size_t index) {
      ir::eachImport(*program.files[needed[index]].unit.module, [&](std::string_view specifier, const ir::Node& node) {
        const uint32_t target = imports.resolve(needed[index], specifier);
        if (target == ir::kNone) return;
        const bool isTypeOnly = (node.flags & ir::kTypeOnly) != 0;
        // A server may take its types from a file that only a browser loads.
        const Depth depth = program.files[target].depth;
        if (depth == Depth::Unread ||
            (depth == Depth::Outlined && isTypeOnly && !program.files[needed[index]].isBundled))
          found[index].push_back(target);
      });
    });
    needed.clear();
    for (const std::vector<uint32_t>& targets : found) needed.insert(needed.end(), targets.begin(), targets.end());
    link::sortUnique(needed);
  }
}

void parseWhatIsNeeded(Program& program, const modules::Resolver& resolver, ImportTable& imports,
                       const EngineOptions& options, const Completion& complete) {
  if (std::ranges::count(program.files, Depth::Outlined, &Program::File::depth) == 0) return;
  const std::vector<bool> isBundled = findBundledOutlines(program, resolver, imports, options);
  if (options.onStageEnd) options.onStageEnd("roles");
  std::vector<uint32_t> needed;
  for (uint32_t file = 0; file < program.files.size(); ++file) {
    Program::File& at = program.files[file];
    at.isBundled = isBundled[file];
    if (at.depth == Depth::Outlined && (at.isAskedFor || !at.isBundled)) needed.push_back(file);
  }
  parseWithImports(program, std::move(needed), imports, options.jobs, complete);
  if (options.onStageEnd) options.onStageEnd("parse");
}

}  // namespace stallcheck::workspace
