#pragma once

#include "analysis/repeats.h"

namespace stallcheck::analysis {

// Whether an expression's value is picked by the loop's current item, as an order's lines are by the order.
bool belongsToItem(const Code& code, const Repeat& repeat, NodeId node);

}  // namespace stallcheck::analysis
