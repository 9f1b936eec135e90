// Turns a compiler's command line into arguments for Clang. Only flags that change what the code means are kept, so one
// that loads a plug-in, writes a file or belongs to another compiler never gets there.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::cxx_driver {

enum class Dialect { C, Cxx };

// Splits at blanks and undoes quoting as a shell does. Nothing is expanded.
std::vector<std::string> splitCommand(std::string_view command);

// Replaces each `@file`, named from `directory`, with the words in it.
std::vector<std::string> expandResponseFiles(std::span<const std::string> words,
                                             const std::filesystem::path& directory);

// `dialect` holds unless `words` has a `-x`. With `newestStandard`, C++ with no `-std` is read as C++20.
std::vector<std::string> clangArguments(std::span<const std::string> words, Dialect dialect, bool newestStandard);

}  // namespace stallcheck::cxx_driver
