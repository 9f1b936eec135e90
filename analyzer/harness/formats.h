#pragma once

#include <string>
#include <string_view>

#include "harness/results.h"

namespace stallcheck::harness {

std::string toTable(const Results& results);

// One page that needs no script and no other file.
std::string toHtml(const Results& results);

// A section for a rule's page; empty when none of its fixtures was measured.
std::string toMarkdown(const Results& results, std::string_view rule);

}  // namespace stallcheck::harness
