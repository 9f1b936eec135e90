// How people name things: the lists of rules/habits.toml.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::habits {

class Words {
 public:
  // `*` matches any text.
  void add(const std::string& pattern);

  [[nodiscard]] bool contains(std::string_view text) const;
  // Whether it contains a word of `onJobDone` or `job-done`, in lower case.
  [[nodiscard]] bool containsWordOf(std::string_view name) const;
  [[nodiscard]] bool containsFolderOf(std::string_view path) const;

 private:
  std::set<std::string, std::less<>> exact_;
  std::vector<std::string> patterns_;
};

// Throws std::out_of_range for a key that the file lacks.
const Words& list(std::string_view key);

std::vector<std::string> wordsOf(std::string_view name);

}  // namespace stallcheck::habits
