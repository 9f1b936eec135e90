// The fixes of one file's findings, in their form in the cache. Working them out takes a parse of the whole file.
#pragma once

#include <span>
#include <string>

#include "report/report.h"

namespace stallcheck::fix {

std::string keyOfFixes(std::span<report::Finding* const> findings);
std::string encodeFixes(std::span<report::Finding* const> findings);
// Sets the fixes, or none of them and gives false.
bool decodeFixes(std::string_view bytes, std::span<report::Finding* const> findings);

}  // namespace stallcheck::fix
