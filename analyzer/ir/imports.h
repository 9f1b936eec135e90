// What the front end and import resolution say to each other, and to the models, through an Import node.
#pragma once

#include <cstdint>
#include <string_view>

namespace stallcheck::ir {

// A flag of an Import that is a `require()`. It is not printed, so that compiled code reads the same as its source.
inline constexpr uint16_t kRequire = 1U << 15U;

// A library that is imported under an alias has the specifier: as written, this mark, and its real name.
inline constexpr std::string_view kAliasMark = "@npm:";

}  // namespace stallcheck::ir
