// Nested work that has no second loop to show for it: a result that each turn multiplies, and a buffer that each
// chunk of a stream makes longer.
#pragma once

#include "rules/check.h"

namespace stallcheck::rules {

// `lists.reduce((rows, list) => rows.flatMap((row) => list.map(…)))`
void examineProduct(Check& check, const Work& work);

// `stream.on("data", (chunk) => { parts.push(chunk); Buffer.concat(parts); })`
void examineListeners(Check& check);

}  // namespace stallcheck::rules
