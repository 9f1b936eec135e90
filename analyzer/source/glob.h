#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::source {

// A pattern for names that start at the root, read as in .gitignore: `*`, `?` and `[a-z]` stay within one part of the
// name, `**` spans parts, a pattern with no inner `/` matches at any depth, and a folder stands for all that is in it.
// `{a,b}` gives alternatives.
class Glob {
 public:
  // Throws UserError for a pattern that could never match as meant.
  explicit Glob(std::string pattern);

  [[nodiscard]] bool matches(std::string_view name) const;
  // The same, except that a folder does not stand for what is in it.
  [[nodiscard]] bool matchesWhole(std::string_view name) const;
  [[nodiscard]] const std::string& pattern() const { return pattern_; }

 private:
  std::string pattern_;
  std::vector<std::vector<std::string>> alternatives_;  // each as its parts
};

bool anyMatches(std::span<const Glob> globs, std::string_view name);

}  // namespace stallcheck::source
