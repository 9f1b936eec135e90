#include "cxx_driver/files.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include "cxx_driver/driver.h"

namespace stallcheck::cxx_driver {

using namespace std::string_view_literals;

bool isSource(std::string_view path) {
  constexpr std::array kEndings{".c"sv, ".cc"sv, ".cpp"sv, ".cxx"sv, ".c++"sv, ".C"sv};
  return std::ranges::any_of(kEndings, [&](std::string_view ending) { return path.ends_with(ending); });
}

bool isHeader(std::string_view path) {
  constexpr std::array kEndings{".h"sv, ".hh"sv, ".hpp"sv, ".hxx"sv, ".h++"sv, ".ipp"sv, ".tpp"sv, ".inl"sv, ".tcc"sv};
  return std::ranges::any_of(kEndings, [&](std::string_view ending) { return path.ends_with(ending); });
}

std::optional<std::string> readFile(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

std::optional<std::string> nameUnder(const std::filesystem::path& root, const std::filesystem::path& path) {
  const std::string prefix = (root / "").generic_string();
  const std::string whole = path.generic_string();
  if (!whole.starts_with(prefix)) return std::nullopt;
  return whole.substr(prefix.size());
}

}  // namespace stallcheck::cxx_driver
