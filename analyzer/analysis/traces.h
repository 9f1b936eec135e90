#pragma once

#include <vector>

#include "analysis/contexts.h"
#include "finding/finding.h"

namespace stallcheck::analysis {

Location locate(const Program& program, NodeId node, Anchor::Cover cover = Anchor::Cover::Node, ir::Span part = {});

EntryPoint entryPointOf(const Code& code, const Contexts& contexts, EntryId entry);

// One sentence for each call of a route.
std::vector<Step> traceOf(const Code& code, const Route& route);

}  // namespace stallcheck::analysis
