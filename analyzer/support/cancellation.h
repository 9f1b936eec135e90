// Lets one thread end the analysis that others are working on. A process runs one analysis at a time, so there is one
// token.
#pragma once

namespace stallcheck {

// Thrown through an analysis whose result nobody waits for any more.
struct Cancelled {};

void setCancelled(bool isCancelled);
void throwIfCancelled();

}  // namespace stallcheck
