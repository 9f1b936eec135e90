// The lists of words.toml, which explains them.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace stallcheck::fix {

using Names = std::set<std::string, std::less<>>;

struct Words {
  Names changing, iterating, reading, text, collecting, pure, harmless, dense, copying;

  struct Awaited {
    Names modules;
    std::string form;
    Names names;
  };
  std::vector<Awaited> awaited;
};

const Words& words();

}  // namespace stallcheck::fix
