#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "ir/summary.h"

namespace stallcheck::models {

// What one unit of each operation costs: rules/costs.toml, with a project's own figures on top.
class Costs {
 public:
  Costs();
  // Throws UserError, naming the file and line.
  void load(std::string_view file, std::string_view text);
  // Zero for an operation that has no figure.
  [[nodiscard]] double milliseconds(ir::Language language, std::string_view operation) const;

 private:
  std::array<std::map<std::string, double, std::less<>>, 2> nanoseconds_;
};

}  // namespace stallcheck::models
