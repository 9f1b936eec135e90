// Turns the cost summaries of entry points into what `stallcheck costs` lists.
#pragma once

#include "costs/stalls.h"
#include "finding/route_cost.h"

namespace stallcheck::costs {

// A route is its body parser, the middleware of its own registration and its handler. A finding of `findings` whose
// cost is no polynomial, such as a pattern's, is added to its own route as it stands.
std::vector<RouteCost> costsOfRoutes(const Analysis& analysis, Stalls& stalls, const Prices& prices, double budgetMs,
                                     std::span<const Finding> findings);

}  // namespace stallcheck::costs
