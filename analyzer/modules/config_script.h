#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"
#include "modules/json.h"

namespace stallcheck::modules {

// The constant parts of a configuration that is written as code, which is never run. A path that the script builds
// from its own place, as in `path.resolve(__dirname, "lib")`, reads as a relative one.
class ConfigScript {
 public:
  ConfigScript(std::string_view path, std::string_view text);

  [[nodiscard]] Json exported() const;
  // For each call of a method of that name, its arguments as an array.
  [[nodiscard]] std::vector<Json> callsOf(std::string_view method) const;

 private:
  class Evaluator;

  ir::Module script_;
};

}  // namespace stallcheck::modules
