#include "engine/keys.h"

#include <utility>

#include "cache/cache.h"
#include "ir/imports.h"
#include "ir/serialize.h"
#include "support/bytes.h"
#include "support/parallel.h"

namespace stallcheck {
namespace {

void writeFlags(ByteWriter& key, const std::vector<bool>& flags) {
  key.array(std::vector<uint8_t>(flags.begin(), flags.end()));
}

void writeTexts(ByteWriter& key, const std::vector<std::string>& texts) {
  key.records(texts, [&](const std::string& text) { key.array(text); });
}

// The files, as `describe` gives each of them, and the settings that linking reads.
void writeProgram(ByteWriter& key, std::span<const ir::Unit> units, const EngineOptions& options,
                  const std::function<std::string(size_t unit)>& describe) {
  std::vector<cache::Key> files(units.size());
  parallelFor(units.size(), options.jobs, [&](size_t unit) {
    files[unit] = cache::keyOf({units[unit].path, units[unit].packageFolder, describe(unit)});
  });
  key.array(files);
  const std::vector<std::string>* last = nullptr;
  for (const ir::Unit& unit : units) {
    const bool isNewList = std::exchange(last, unit.dependencies.get()) != unit.dependencies.get();
    key.value(isNewList);
    if (isNewList) writeTexts(key, last != nullptr ? *last : std::vector<std::string>());
  }
  writeFlags(key, options.entryFiles);
  key.records(options.models, [&](const NamedText& model) { key.array(model.text); });
}

}  // namespace

std::string outcomeKey(const Part& part, const EngineOptions& options) {
  std::string bytes = "outcome ";
  ByteWriter key(bytes);
  writeProgram(key, part.units, options, [&](size_t unit) {
    std::string form = ir::serializeWithoutLayout(*part.units[unit].module);
    ByteWriter writer(form);
    for (const auto& [specifier, file] : part.imports[unit]) {
      writer.array(specifier);
      writer.value(file);
    }
    return form;
  });
  key.value(options.budgetMs);
  key.value(options.listsCosts);
  key.value(options.isDevelopmentTool);
  writeTexts(key, options.rules);
  writeTexts(key, options.quietEntryKinds);
  writeFlags(key, options.focus);
  key.array(options.costs ? options.costs->text : "");
  key.records(options.prismaSchemas, [&](const NamedText& schema) { key.array(schema.text); });
  key.records(options.tables, [&](const TableSize& table) {
    key.array(table.name);
    key.value(table.rows);
  });
  key.records(options.exposures, [&](const ExposurePattern& exposure) {
    key.array(exposure.pattern);
    key.value(exposure.exposure);
  });
  key.records(options.declaredSizes, [&](const DeclaredSize& declared) {
    key.array(declared.name);
    key.value(declared.max);
    for (const ir::Unit& unit : part.units) key.value(!declared.appliesTo || declared.appliesTo(unit.path));
  });
  return bytes;
}

std::string solutionKey(const link::Program& program, const EngineOptions& options) {
  std::string bytes = "solution ";
  ByteWriter key(bytes);
  writeProgram(key, program.units(), options, [&](size_t unit) {
    return link::canonicalForm(*program.units()[unit].module, program.skeleton(link::FileId(unit)));
  });
  return bytes;
}

std::string surroundingsOf(const link::Program& program, const link::Imports& imports, const link::FileRoles& files) {
  std::string bytes;
  ByteWriter key(bytes);
  key.array(files.roles());
  writeFlags(key, files.apart());
  for (const link::NodeId import : program.all(link::Kind::Import)) key.array(imports.targets(import));
  return cache::toHex(cache::keyOf({bytes}));
}

std::string bundledKey(std::span<const ir::Unit> outlines, const ir::ImportResolver& resolve,
                       const EngineOptions& options) {
  std::string bytes = "bundled ";
  ByteWriter key(bytes);
  writeProgram(key, outlines, options, [&](size_t unit) {
    std::string form = ir::serializeWithoutLayout(*outlines[unit].module);
    ByteWriter writer(form);
    ir::eachImport(*outlines[unit].module, [&](std::string_view specifier, auto&) {
      writer.value(resolve(static_cast<uint32_t>(unit), specifier));
    });
    return form;
  });
  return bytes;
}

}  // namespace stallcheck
