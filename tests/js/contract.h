#pragma once

#include <cstddef>
#include <string>

#include "ir/module.h"

namespace stallcheck::js {

// The first way in which a module breaks the rules of ir/module.h, or "".
std::string breachOfContract(const ir::Module& module, size_t textSize);

}  // namespace stallcheck::js
