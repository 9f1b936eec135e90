#include "modules/patterns.h"

#include "modules/paths.h"
#include "support/error.h"

namespace stallcheck::modules {

Pattern::Pattern(std::string_view folder, std::string_view written) {
  const size_t wildcard = written.find_first_of("*?{");
  isLiteral_ = wildcard == std::string_view::npos;
  const size_t split = isLiteral_ ? written.size() : written.rfind('/', wildcard) + 1;
  base_ = join(folder, written.substr(0, split));
  try {
    if (!isLiteral_) rest_.emplace(std::string("/").append(written.substr(split)));
  } catch (const UserError&) {
    rest_.reset();
  }
}

bool Pattern::matches(std::string_view path) const {
  return isLiteral_ ? path == base_ : rest_ && isWithin(path, base_) && rest_->matchesWhole(below(path, base_));
}

bool Pattern::matchesOrHolds(std::string_view path) const {
  return isWithin(path, base_) && (isLiteral_ || (rest_ && rest_->matches(below(path, base_))));
}

}  // namespace stallcheck::modules
