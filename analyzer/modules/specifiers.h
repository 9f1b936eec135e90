// What a specifier says by its text alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stallcheck::modules {

bool isBuiltIn(std::string_view specifier);

// `@scope/name` or `name`, with its version if one is written.
std::string_view packageNameOf(std::string_view specifier);

struct RegistrySpecifier {
  std::string name;
  std::string range;
  std::string subpath;  // empty, or starts with `/`
};

// Of `name@range/subpath`.
RegistrySpecifier splitVersioned(std::string_view specifier);

// Of a specifier that starts with `npm:` or `jsr:`, or a URL with a `name@version` among its parts.
std::optional<RegistrySpecifier> registrySpecifierOf(std::string_view specifier);

// False only when `range` is a plain one, such as `^2.1.0`, for another major release than `version`.
bool mayAccept(std::string_view range, std::string_view version);

}  // namespace stallcheck::modules
