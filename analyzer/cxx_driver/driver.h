// Summarises a project's C and C++ files by running `stallcheck-cxx`, one process for each translation unit.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include "finding/finding.h"
#include "ir/unit.h"

namespace stallcheck::cache {
class Cache;
}

namespace stallcheck::cxx_driver {

// By the file name's ending.
bool isSource(std::string_view path);
bool isHeader(std::string_view path);

struct Request {
  std::filesystem::path root;  // absolute
  // Every source and header that the search found, from the root, with `/`. With a compilation database, a source that
  // it does not list is left out, unless it is also in `named`.
  std::vector<std::string> files;
  // Those that were named as PATH. Such a header is parsed on its own when no unit includes it.
  std::vector<std::string> named;
  std::filesystem::path buildFolder;  // -p; empty to look in the usual places
  unsigned jobs = 1;
  cache::Cache* cache = nullptr;                            // null for none
  std::function<void(size_t done, size_t all)> onProgress;  // in units; may be empty
};

struct Result {
  // Sorted by path: one for each of `files` that some translation unit read. Parse errors are in their modules.
  std::vector<ir::Unit> units;
  std::vector<Problem> problems;  // crashes, unreadable flags, a missing `stallcheck-cxx`
  size_t parsedUnits = 0;         // translation units that went through Clang
  size_t cachedUnits = 0;         // and those that came from the cache
};

// The compilation database that summarise() would read, if any.
std::optional<std::filesystem::path> databaseFor(const Request& request);

// Throws UserError when `buildFolder` holds no readable compilation database.
Result summarise(const Request& request);

}  // namespace stallcheck::cxx_driver
