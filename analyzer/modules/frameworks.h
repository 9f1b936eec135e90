// The contents of rules/aliases.toml.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "modules/mappings.h"

namespace stallcheck::modules {

// What decides whether a page is rendered by the build or for each request.
struct Rendering {
  std::string exported;  // a flag of the page, true for the build
  std::string setting;   // decides for a page with no such flag
  std::string onDemand;  // the value of that setting
};

struct Framework {
  std::string name;
  std::vector<std::string> dependencies;
  std::string config;
  std::vector<std::string> aliasSettings;
  std::vector<Mapping> aliases;
  std::vector<std::string> autoImporters;
  std::vector<std::string> autoImported;
  std::optional<Rendering> rendering;
};

struct Frameworks {
  std::vector<Framework> all;
  std::map<std::string, std::string> modelNames;
};

const Frameworks& frameworks();

}  // namespace stallcheck::modules
