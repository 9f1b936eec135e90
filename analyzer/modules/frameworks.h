// The contents of rules/aliases.toml.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "modules/mappings.h"

namespace stallcheck::modules {

struct Framework {
  std::vector<std::string> dependencies;
  std::string config;
  std::vector<std::string> aliasSettings;
  std::vector<Mapping> aliases;
  std::vector<std::string> autoImporters;
  std::vector<std::string> autoImported;
};

struct Frameworks {
  std::vector<Framework> all;
  std::map<std::string, std::string> jsrNames;
};

const Frameworks& frameworks();

}  // namespace stallcheck::modules
