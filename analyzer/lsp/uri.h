#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace stallcheck::lsp {

// Empty unless `uri` names a file on this machine.
std::optional<std::filesystem::path> pathOf(std::string_view uri);

// `path` is absolute.
std::string uriOf(const std::filesystem::path& path);

}  // namespace stallcheck::lsp
