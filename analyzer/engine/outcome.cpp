#include "engine/outcome.h"

#include <algorithm>
#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace stallcheck {

void serialize(auto& archive, Anchor& it) { archive(it.node, it.cover, it.part.begin, it.part.end); }
void serialize(auto& archive, Location& it) { archive(it.file, it.anchor); }
void serialize(auto& archive, Step& it) { archive(it.location, it.message); }
void serialize(auto& archive, EntryPoint& it) { archive(it.kind, it.name, it.framework, it.location, it.exposure); }
void serialize(auto& archive, Extent& it) { archive(it.kind, it.place); }
void serialize(auto& archive, Evidence& it) { archive(it.path, it.size); }
void serialize(auto& archive, RouteCost::Factor& it) { archive(it.size, it.power, it.log); }
void serialize(auto& archive, RouteCost::Term& it) { archive(it.location, it.ns, it.factors, it.ms, it.trace); }
void serialize(auto& archive, RouteCost::Size& it) {
  archive(it.name, it.origin, it.unit, it.expected, it.max, it.judgedAt, it.source);
}
void serialize(auto& archive, RouteCost& it) {
  archive(it.entry, it.stallMs, it.growth, it.formula, it.budgetReachedAt, it.unit, it.sizes, it.terms);
}
void serialize(auto& archive, Cost& it) { archive(it.growth, it.budgetReachedAt, it.unit); }
void serialize(auto& archive, Witness::Pump& it) { archive(it.prefix, it.pump); }
void serialize(auto& archive, Witness& it) { archive(it.pumps, it.suffix); }
void serialize(auto& archive, EngineProblem& it) { archive(it.location, it.message, it.failsStrict); }
void serialize(auto& archive, FileReach& it) { archive(it.place, it.functions, it.reached, it.serving, it.unreached); }
void serialize(auto& archive, Outcome::LateImport& it) { archive(it.from, it.specifier, it.file); }
void serialize(auto& archive, Finding& it) {
  archive(it.rule, it.severity, it.location, it.message, it.help, it.labels, it.entry, it.trace, it.cost, it.witness,
          it.extent, it.evidence, it.lowered, it.stallMs, it.cause, it.api, it.function, it.shape, it.weightMs,
          it.cheap, it.inFocus, it.scansArray);
}
void serialize(auto& archive, Outcome& it) {
  archive(it.findings, it.problems, it.entryPoints, it.routeCosts, it.lateImports, it.unresolvedCalls, it.reach,
          it.usedModels);
}

void Outcome::eachLocation(const std::function<void(Location&)>& visit) {
  for (Finding& finding : findings) {
    visit(finding.location);
    visit(finding.extent.place);
    if (finding.entry) visit(finding.entry->location);
    if (finding.cause) visit(*finding.cause);
    for (Step& step : finding.labels) visit(step.location);
    for (Step& step : finding.trace) visit(step.location);
  }
  for (RouteCost& route : routeCosts) {
    visit(route.entry.location);
    for (RouteCost::Size& size : route.sizes) visit(size.source);
    for (RouteCost::Term& term : route.terms) {
      visit(term.location);
      for (Step& step : term.trace) visit(step.location);
    }
  }
  for (FileReach& file : reach) {
    visit(file.place);
    for (Location& function : file.serving) visit(function);
    for (Step& function : file.unreached) visit(function.location);
  }
  for (EntryPoint& entry : entryPoints) visit(entry.location);
  for (EngineProblem& problem : problems) {
    if (problem.location.anchor.node != ir::kNone) visit(problem.location);
  }
}

std::string encode(const Outcome& outcome) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  archive(outcome);
  return std::move(bytes).str();
}

std::optional<Outcome> decodeOutcome(std::string_view bytes, const Part& part) {
  std::istringstream stream{std::string(bytes)};
  Outcome outcome;
  try {
    cereal::BinaryInputArchive archive(stream);
    archive(outcome);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  bool fits = std::ranges::all_of(outcome.lateImports, [&](const auto& late) { return late.from < part.units.size(); });
  outcome.eachLocation([&](Location& location) {
    const ir::Module* module = location.file < part.units.size() ? part.units[location.file].module.get() : nullptr;
    fits &= module != nullptr && (location.anchor.node == ir::kNone || location.anchor.node < module->nodes.size());
    if (fits) location.span = location.anchor.spanIn(*module);
  });
  return fits ? std::optional(std::move(outcome)) : std::nullopt;
}

}  // namespace stallcheck
