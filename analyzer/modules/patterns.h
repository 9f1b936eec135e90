#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/glob.h"

namespace stallcheck::modules {

// A glob that a manifest writes, from that manifest's folder. One that is not valid matches nothing.
class Pattern {
 public:
  Pattern(std::string_view folder, std::string_view written);

  // The path before the first wildcard.
  [[nodiscard]] const std::string& base() const { return base_; }
  [[nodiscard]] bool matches(std::string_view path) const;
  [[nodiscard]] bool matchesOrHolds(std::string_view path) const;

 private:
  std::string base_;
  bool isLiteral_ = true;
  std::optional<source::Glob> rest_;
};

}  // namespace stallcheck::modules
