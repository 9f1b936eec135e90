// A library that no model describes is taken to call what it is handed, at a time that is not known: functions, the
// functions in options, and those methods of an instance or module that the project never calls itself.
#pragma once

#include "link/call_graph.h"

namespace stallcheck::link {

std::vector<Handover> findHandovers(const Values& values, const Linked& linked, const CallGraph& graph);

}  // namespace stallcheck::link
