#include "workspace/demand.h"

#include <algorithm>

#include "js/outline.h"
#include "link/index.h"
#include "support/parallel.h"

namespace stallcheck::workspace {
namespace {

using Depth = Program::Depth;

void eachImport(const Program& program, ImportTable& imports, uint32_t file, const auto& visit) {
  const ir::Module& module = *program.files[file].unit.module;
  for (const ir::Node& node : module.nodes) {
    if (node.kind != ir::Kind::Import || node.value == ir::kNone) continue;
    if (const uint32_t target = imports.resolve(file, module.text(node.value)); target != ir::kNone)
      visit(target, (node.flags & ir::kTypeOnly) != 0);
  }
}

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
    if (isOutlined) eachImport(program, imports, file, [](uint32_t, bool) {});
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
      eachImport(program, imports, needed[index], [&](uint32_t target, bool isTypeOnly) {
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
