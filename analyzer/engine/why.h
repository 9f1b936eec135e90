#pragma once

#include "rules/check.h"

namespace stallcheck {

std::optional<Explanation> explainLine(rules::Check& check, Location line);

}  // namespace stallcheck
