// Tables from specifiers to targets, whose keys may hold one `*`.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "modules/json.h"

namespace stallcheck::modules {

// An entry of `paths`, an import map or a framework's aliases. A target is an absolute path or a library's specifier.
struct Mapping {
  std::string key;
  std::vector<std::string> targets;
};

// The targets of the entry that fits `specifier` best, with `*` filled in.
std::vector<std::string> targetsFor(std::span<const Mapping> mappings, std::string_view specifier);

enum class ImportKind : uint8_t { Import, Require };

struct Conditions {
  ImportKind kind = ImportKind::Import;
  bool isDeno = false;
  std::span<const std::string> custom;
};

// What a package's `exports` or `imports` give for one subpath, as written and with `*` filled in.
struct PackageTargets {
  std::vector<std::string> chosen;   // what the runtime loads
  std::vector<std::string> sources;  // under a condition such as `source` or `@acme/source`
  std::vector<std::string> others;   // under any condition that a server's build could set
};

// `subpath` is `.`, `./name` or `#name`. All lists are empty when the package hides it.
PackageTargets targetsFor(const Json& exports, std::string_view subpath, const Conditions& conditions);

}  // namespace stallcheck::modules
