#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace stallcheck::cxx_driver {

// Empty unless `path` is a regular file that can be read.
std::optional<std::string> readFile(const std::filesystem::path& path);

// `path` from `root`, with `/`, when it lies there. Neither is resolved first.
std::optional<std::string> nameUnder(const std::filesystem::path& root, const std::filesystem::path& path);

}  // namespace stallcheck::cxx_driver
