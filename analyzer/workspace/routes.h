// Chooses the routes that `stallcheck costs` lists.
#pragma once

#include <vector>

#include "report/report.h"
#include "workspace/scope.h"

namespace stallcheck::workspace {

// Gives each term the fingerprint of the gravest finding at its place.
void tieToFindings(std::vector<report::Route>& routes, const std::vector<report::Finding>& findings);

// Whether its entry point, one of its terms or a step on the way to one is under PATH.
bool passesThrough(const report::Route& route, const Scope& scope);

// Keeps the routes that are new or cost more than they did, with their earlier cost. Both lists are worst first.
void keepRisen(std::vector<report::Route>& routes, const std::vector<report::Route>& past);

}  // namespace stallcheck::workspace
