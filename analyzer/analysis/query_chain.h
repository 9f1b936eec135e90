// What the calls of a query builder say about how many rows the query gives.
#pragma once

#include "analysis/code.h"

namespace stallcheck::analysis {

// The aggregate or the stage that folds all rows into one, or kNone. `query` is any call of the chain.
NodeId foldingClause(const Code& code, NodeId query);

}  // namespace stallcheck::analysis
