#pragma once

#include <vector>

#include "link/call_graph.h"

namespace stallcheck::link {

// Everything that could be an entry point, in source order. Contexts decides which of them count.
std::vector<Entry> findEntries(const Values& values, const Linked& linked, const CallGraph& graph,
                               std::span<const Handover> handovers);

// The commands and handlers that the hand-written `loops` may reach.
std::vector<Entry> findDispatchedEntries(const Values& values, const CallGraph& graph, std::span<const Entry> loops);

// The entry points that rest on names alone.
std::vector<Entry> guessEntries(const Values& values, const Linked& linked, const CallGraph& graph,
                                std::span<const Handover> handovers);

}  // namespace stallcheck::link
