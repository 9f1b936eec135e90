// The npm packages that a fixture or a library benchmark needs.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/bench.h"

namespace stallcheck::harness {

struct Packages {
  std::filesystem::path folder;                 // code in it can import them
  std::map<std::string, std::string> versions;  // of those that are there
  std::map<std::string, std::string> lacks;     // why each of the others is not

  // What stands in the way of code that needs `names`, if anything.
  [[nodiscard]] std::optional<std::string> lackOf(const std::set<std::string>& names) const;
};

// Packages that are installed for `folder` are used where they are. Otherwise npm installs them in a scratch folder,
// without their scripts, as the nearest package.json and its lock file pin them. Throws UserError and Interrupted.
Packages providePackages(const Bench& bench, const std::filesystem::path& folder, const std::set<std::string>& names);

}  // namespace stallcheck::harness
