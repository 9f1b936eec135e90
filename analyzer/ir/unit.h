#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace stallcheck::ir {

// One file of the program. Units are sorted by path, and a file is known by its index among them.
struct Unit {
  std::string path;  // from the root, with `/`
  std::shared_ptr<const Module> module;
  // The `dependencies` and `devDependencies` of the nearest package.json, sorted, and that file's folder ("" at the
  // root).
  std::shared_ptr<const std::vector<std::string>> dependencies;
  std::string packageFolder;
};

// The unit that `specifier` names when unit `from` imports it, or kNone. Threads may ask at once about different units.
using ImportResolver = std::function<uint32_t(uint32_t from, std::string_view specifier)>;

}  // namespace stallcheck::ir
