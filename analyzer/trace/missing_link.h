// Says why `check` gave no warning of a stall, and what would make it give one.
#pragma once

#include <optional>

#include "trace/match.h"
#include "trace/naming.h"

namespace stallcheck::trace {

// None when the analysis knows the stall's caller, libraries and sizes, or none of its frames.
std::optional<MissingLink> missingLinkOf(const Stall& stall, const Why& why, const TextOf& textOf);

}  // namespace stallcheck::trace
