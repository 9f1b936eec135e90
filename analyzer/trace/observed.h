// Puts the stalls that `trace` recorded beside the costs that were predicted.
#pragma once

#include <filesystem>
#include <vector>

#include "report/report.h"

namespace stallcheck::trace {

// Reads the JSON of `trace`, and ranks each route by the longer of its two times. Returns the number of stalls that are
// of none of the routes. Throws UserError.
size_t addObserved(std::vector<report::Route>& routes, const std::filesystem::path& file);

}  // namespace stallcheck::trace
