#include "workspace/routes.h"

#include <algorithm>
#include <map>

namespace stallcheck::workspace {
namespace {

// Almost any edit adds some nanoseconds.
constexpr double kLeastRiseMs = 0.01;
constexpr double kLeastRiseShare = 0.01;

}  // namespace

void tieToFindings(std::vector<report::Route>& routes, const std::vector<report::Finding>& findings) {
  std::map<std::pair<std::string_view, uint32_t>, const report::Finding*> byPlace;
  for (const report::Finding& finding : findings) {
    const report::Finding*& gravest = byPlace[{finding.place.file, finding.place.span.begin}];
    if (gravest == nullptr || finding.severity > gravest->severity) gravest = &finding;
  }
  for (report::Route& route : routes) {
    for (report::Route::Term& term : route.terms) {
      const auto found = byPlace.find({term.place.file, term.place.span.begin});
      if (found != byPlace.end()) term.fingerprint = found->second->fingerprint;
    }
  }
}

bool passesThrough(const report::Route& route, const Scope& scope) {
  const auto isInScope = [&](const auto& placed) { return scope.contains(placed.place.file); };
  return isInScope(route.entry) || std::ranges::any_of(route.terms, [&](const report::Route::Term& term) {
           return isInScope(term) || std::ranges::any_of(term.trace, isInScope);
         });
}

void keepRisen(std::vector<report::Route>& routes, const std::vector<report::Route>& past) {
  std::multimap<std::string_view, const report::Route*> unpaired;
  for (const report::Route& old : past) unpaired.emplace(old.entry.name, &old);
  // Names repeat across files, so only what is left over can have moved.
  for (const bool mayHaveMoved : {false, true}) {
    for (report::Route& route : routes) {
      if (route.previousMs) continue;
      const auto [first, last] = unpaired.equal_range(route.entry.name);
      const auto found = std::find_if(first, last, [&](const auto& old) {
        const report::Entry& entry = old.second->entry;
        return entry.kind == route.entry.kind && (mayHaveMoved || entry.place.file == route.entry.place.file);
      });
      if (found == last) continue;
      route.previousMs = found->second->stallMs;
      unpaired.erase(found);
    }
  }
  std::erase_if(routes, [](const report::Route& route) {
    const double before = route.previousMs.value_or(0);
    return !(route.stallMs - before >= std::max(kLeastRiseMs, before * kLeastRiseShare));
  });
}

}  // namespace stallcheck::workspace
