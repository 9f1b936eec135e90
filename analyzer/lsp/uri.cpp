#include "lsp/uri.h"

#include <fmt/core.h>

#include <cctype>
#include <charconv>

namespace stallcheck::lsp {

std::optional<std::filesystem::path> pathOf(std::string_view uri) {
  if (!uri.starts_with("file:/")) return std::nullopt;
  uri.remove_prefix(std::string_view("file:").size());
  if (uri.starts_with("//")) {
    const size_t slash = uri.find('/', 2);
    const std::string_view host = uri.substr(2, slash - 2);
    if (slash == std::string_view::npos || !(host.empty() || host == "localhost")) return std::nullopt;
    uri.remove_prefix(slash);
  }
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(uri.data() + i + 1, uri.data() + i + 3, byte, 16).ptr == uri.data() + i + 3;
    path += escaped ? static_cast<char>(byte) : uri[i];
    if (escaped) i += 2;
  }
  return path;
}

std::string uriOf(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char character : path.native()) {
    const auto byte = static_cast<unsigned char>(character);
    if (std::isalnum(byte) != 0 || std::string_view("/-._~").find(character) != std::string_view::npos) {
      uri += character;
    } else {
      uri += fmt::format("%{:02X}", byte);
    }
  }
  return uri;
}

}  // namespace stallcheck::lsp
