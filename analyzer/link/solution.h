// All that linking works out, in its form in the cache.
//
// Equal skeletons give equal numbers to files, functions, names, slots and objects. Only the numbers of nodes shift
// with the code between them, so the form holds which nodes were in the skeleton, and reading renumbers them.
#pragma once

#include <string>

#include "link/linker.h"

namespace stallcheck::link {

// `surroundings` stands for what else the solution depends on.
std::string encodeSolution(const Values& values, const Linked& linked, std::string_view surroundings);
// Gives the surroundings, or "" for bytes that do not fit the program. It does not touch `linked.files`.
std::string decodeSolution(std::string_view bytes, Values& values, Linked& linked);

}  // namespace stallcheck::link
