// Flags that only the C and C++ front end sets.
#pragma once

#include <cstdint>

namespace stallcheck::ir {

// Of an argument in C: its type says that it is no function.
inline constexpr uint16_t kPlainData = 1U << 11U;
// Of a Call through a pointer, which reaches only functions with as many parameters as it has arguments.
inline constexpr uint16_t kThroughPointer = 1U << 10U;

// Of a Symbol of the type `sig_atomic_t`, which a signal's handler sets.
inline constexpr uint16_t kSignalFlag = 1U << 5U;

// Of a function: only its own file can name it.
inline constexpr uint32_t kInternal = 1U << 6U;

}  // namespace stallcheck::ir
