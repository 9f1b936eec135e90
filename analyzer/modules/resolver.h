#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "finding/finding.h"
#include "ir/imports.h"
#include "ir/unit.h"
#include "modules/layout.h"

namespace stallcheck::modules {

// What an import loads. With neither field set, it is the library that the specifier names, or nothing that is known.
struct Resolution {
  uint32_t file = ir::kNone;  // an index into the resolver's paths
  std::string library;        // the real specifier behind an alias
};

// A set of files whose exports another set uses without an import.
struct AutoImported {
  std::vector<uint32_t> importers;
  std::vector<uint32_t> files;
};

// Finds the file that an import names, as Node and TypeScript would. It depends on no script's contents, so it holds
// until a file comes or goes or a configuration changes. Several threads may use it at once.
class Resolver {
 public:
  // `sortedPaths` are the program's files, from the root and with `/`.
  Resolver(const Layout& layout, std::span<const std::string> sortedPaths);
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;
  ~Resolver();

  // `flags` are those of the Import node, which tell an import statement from `require()` and `import()`.
  [[nodiscard]] Resolution resolve(uint32_t from, std::string_view specifier, uint16_t flags) const;
  // As an ir::ImportResolver: the file, for the kind of import that is usual in a file like `from`.
  [[nodiscard]] uint32_t resolve(uint32_t from, std::string_view specifier) const;
  // Whether an import with these flags is of that usual kind.
  [[nodiscard]] bool isUsual(uint32_t from, uint16_t flags) const;

  // Fills `dependencies`, which is never left null, and `packageFolder`. A site's files also depend on a name that
  // tells how they are rendered, such as `Astro:on-demand`.
  void describe(uint32_t file, ir::Unit& unit) const;
  // Outer applications first.
  [[nodiscard]] std::vector<AutoImported> autoImported() const;
  // Configuration that scripts rely on and that could not be read. It is treated as empty.
  [[nodiscard]] const std::vector<Problem>& problems() const;

 private:
  struct Project;
  class Search;
  std::unique_ptr<const Project> project_;
};

}  // namespace stallcheck::modules
