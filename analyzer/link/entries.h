#pragma once

#include <vector>

#include "link/call_graph.h"

namespace stallcheck::link {

// Everything that could be an entry point, in source order. Contexts decides which of them count.
std::vector<Entry> findEntries(const Values& values, const Linked& linked, const CallGraph& graph);

}  // namespace stallcheck::link
