#pragma once

#include <span>

#include "ir/module.h"

namespace stallcheck::cxx_driver {

// One module from those that several translation units made of the same file. They differ in the templates that they
// instantiated and in what the preprocessor let through. Of two forms of a definition, the earlier version's is kept.
ir::Module merge(std::span<const ir::Module> versions);

}  // namespace stallcheck::cxx_driver
