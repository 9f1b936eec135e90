#pragma once

#include "rules/check.h"

namespace stallcheck::rules {

// One value that is serialised anew on each turn of a loop, as in a broadcast.
void examineRepeatedJson(Check& check, const Work& work);

}  // namespace stallcheck::rules
