#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "ir/module.h"

namespace stallcheck::models {

// One call on size n takes fixedNs + ns × n^exponent, or fixedNs + worstNs × n^worstExponent on the worst shape known.
struct Price {
  double fixedNs = 0;
  double ns = 0;
  double exponent = 1;
  double worstNs = 0;
  double worstExponent = 1;
  bool perItem = false;  // n counts items, not bytes
};

// What each operation costs: rules/costs.toml and rules/library-costs.toml, with a project's own figures on top.
class Costs {
 public:
  Costs();
  // Throws UserError, naming the file and line.
  void load(std::string_view file, std::string_view text);
  // Free for an operation that has no figure.
  [[nodiscard]] Price price(ir::Language language, std::string_view operation) const;
  // Of one unit, or of one call when the size plays no part.
  [[nodiscard]] double milliseconds(ir::Language language, std::string_view operation) const;

 private:
  std::array<std::map<std::string, Price, std::less<>>, 2> prices_;
};

}  // namespace stallcheck::models
