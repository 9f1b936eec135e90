// What a function's generic signature says of its parameters.
#pragma once

#include <cstdint>

namespace stallcheck::ir {

// A flag of a Parameter: the function returns what this callback returns, as in `<T>(work: () => T): Promise<T>`.
inline constexpr uint16_t kGivesResult = 1U << 15U;

}  // namespace stallcheck::ir
