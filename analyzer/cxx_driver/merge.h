#pragma once

#include <span>

#include "ir/summary.h"

namespace stallcheck::cxx_driver {

// One summary from those that several translation units made of the same file. They differ in the templates that they
// instantiated and in what the preprocessor let through. Of two forms of a definition, the earlier version's is kept.
ir::Summary merge(std::span<const ir::Summary> versions);

}  // namespace stallcheck::cxx_driver
