#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::harness {

// The files and folders at and below `folders` that are wanted, as sorted absolute paths; nothing below one of those
// is looked at. With no folder, it searches the shipped fixtures. Throws UserError, naming `what`, if one has none.
std::vector<std::filesystem::path> findBelow(const std::vector<std::string>& folders, std::string_view what,
                                             const std::function<bool(const std::filesystem::path&)>& isWanted);

}  // namespace stallcheck::harness
