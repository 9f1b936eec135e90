// The modules of translation units, in memory and in the cache. Most units make the same module of a header, so each
// module is held once, under its digest. Several threads may use a store.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cache/cache.h"
#include "cxx_driver/commands.h"
#include "cxx_driver/unit_report.h"

namespace stallcheck::cxx_driver {

class UnitStore {
 public:
  // The project files that a unit read, each with the digest of its module.
  using Files = std::vector<UnitReport::File>;

  // `cache` may be null. `helperVersion` changes whenever stallcheck-cxx does.
  UnitStore(cache::Cache* cache, std::filesystem::path root, std::string helperVersion);

  // Empty unless every file that the unit read is unchanged, and every path that it found absent still is.
  std::optional<Files> load(const UnitCommand& command);
  Files store(const UnitCommand& command, UnitReport report);

  // For a digest that load() or store() returned, once no other thread uses the store.
  [[nodiscard]] const std::string& module(const std::string& digest) const { return modules_.at(digest); }

 private:
  [[nodiscard]] cache::Key keyOf(const UnitCommand& command) const;
  std::string presentDigest(const std::string& path);
  bool loadModule(const std::string& digest);

  cache::Cache* cache_;
  std::filesystem::path root_;
  std::string helperVersion_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::string> digests_;  // by path
  std::unordered_map<std::string, std::string> modules_;
};

}  // namespace stallcheck::cxx_driver
