#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/unit.h"

namespace stallcheck::modules {

// A package.json, tsconfig.json or jsconfig.json that could not be read. It is then treated as empty.
struct Problem {
  std::string file;  // from the root
  uint32_t line = 1;
  std::string message;
};

// Finds the file that an import names, as Node and TypeScript would. Only configuration files are read from disk, each
// once and on first need. Not thread-safe.
class Resolver {
 public:
  // `sortedPaths` are the program's files, from `root` and with `/`.
  Resolver(const std::filesystem::path& root, std::span<const std::string> sortedPaths);
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;
  ~Resolver();

  // An index into sortedPaths, or ir::kNone for a built-in, a library or a file that is not among them.
  uint32_t resolve(uint32_t from, std::string_view specifier);

  // Fills `dependencies` and `packageFolder` from `unit.path`. `dependencies` is never left null.
  void describe(ir::Unit& unit);

  // Complete only after the last resolve() and describe().
  [[nodiscard]] const std::vector<Problem>& problems() const;

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace stallcheck::modules
