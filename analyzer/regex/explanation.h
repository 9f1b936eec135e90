#pragma once

#include <string_view>

#include "regex/prover.h"
#include "regex/verdict.h"

namespace stallcheck::regex {

// Puts a proof into words: what backtracks, where, and how to rewrite it.
Verdict explain(const Proof& proof, const Pattern& pattern, std::string_view source);

}  // namespace stallcheck::regex
