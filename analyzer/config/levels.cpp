#include <algorithm>

#include "config/config.h"

namespace stallcheck::config {
namespace {

bool accepts(const std::vector<std::string>& names, std::string_view name) {
  return names.empty() || std::ranges::count(names, name) > 0;
}

bool appliesTo(const Override& override, const Subject& subject) {
  return accepts(override.rules, subject.rule) && accepts(override.apis, subject.api) &&
         accepts(override.entryKinds, subject.entryKind) &&
         (override.paths.empty() || source::anyMatches(override.paths, subject.file));
}

Level lookUp(const Levels::Table& table, std::string_view name, Level otherwise) {
  const auto found = table.find(name);
  return found == table.end() ? otherwise : found->second;
}

}  // namespace

std::optional<Severity> severityNamed(std::string_view name) {
  for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error}) {
    if (nameOf(severity) == name) return severity;
  }
  return std::nullopt;
}

Level Levels::of(const Subject& subject) const {
  Level level = lookUp(rules, subject.rule, subject.severity);
  const bool ruleIsOff = !level;
  if (!ruleIsOff) level = lookUp(apis, subject.api, level);
  level = std::min(level, lookUp(entryKinds, subject.entryKind, level));
  for (const Override& override : overrides) {
    if (appliesTo(override, subject) && !(ruleIsOff && override.rules.empty())) level = override.level;
  }
  // A note has no proof of harm, whatever its rule's level.
  return subject.severity == Severity::Note ? std::min<Level>(level, Severity::Note) : level;
}

bool Levels::isOffEverywhere(std::string_view rule) const {
  return !lookUp(rules, rule, Severity::Note) && std::ranges::none_of(overrides, [&](const Override& override) {
    return override.level && std::ranges::count(override.rules, rule) > 0;
  });
}

std::vector<std::string> Levels::loweredEntryKinds() const {
  std::vector<std::string> kinds;
  for (const auto& [kind, level] : entryKinds) {
    if (level != Severity::Error) kinds.push_back(kind);
  }
  for (const Override& override : overrides) {
    if (override.level != Severity::Error)
      kinds.insert(kinds.end(), override.entryKinds.begin(), override.entryKinds.end());
  }
  return kinds;
}

}  // namespace stallcheck::config
