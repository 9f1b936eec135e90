#pragma once

#include <cstddef>
#include <string>

#include "ir/summary.h"

namespace stallcheck::js {

// The first way in which a summary breaks the rules of ir/summary.h, or "".
std::string breachOfContract(const ir::Summary& summary, size_t textSize);

}  // namespace stallcheck::js
