// All that linking works out, in its form in the cache.
//
// Equal skeletons give equal numbers to files, functions, names, slots and objects. Only the numbers of nodes shift
// with the code between them, so the form holds which nodes were in the skeleton, and reading renumbers them.
#pragma once

#include <string>

#include "link/linker.h"

namespace stallcheck::link {

std::string encodeSolution(const Values& values, const Linked& linked);
bool decodeSolution(std::string_view bytes, Values& values, Linked& linked);

}  // namespace stallcheck::link
