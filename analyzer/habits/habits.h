// How people name things: the lists of rules/habits/.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "support/text_hash.h"

namespace stallcheck::habits {

class Words {
 public:
  // `*` matches any text.
  void add(const std::string& pattern);

  [[nodiscard]] bool contains(std::string_view text) const;
  // Whether it contains a word of `onJobDone` or `job-done`, in lower case.
  [[nodiscard]] bool containsWordOf(std::string_view name) const;
  // Whether it contains `isDevMode` or `IS_DEV_MODE` as "is-dev-mode".
  [[nodiscard]] bool containsDashed(std::string_view name) const;
  [[nodiscard]] bool containsFolderOf(std::string_view path) const;
  [[nodiscard]] const std::vector<std::string>& all() const { return all_; }

 private:
  // Its constant ends rule most texts out before it is matched.
  struct Pattern {
    std::string text;
    std::string start;
    std::string end;
  };

  std::vector<std::string> all_;
  std::unordered_set<std::string, TextHash, std::equal_to<>> exact_;
  std::array<uint64_t, 256> lengths_{};  // by first byte: a bit for each length in `exact_`, which spares most lookups
  std::vector<Pattern> patterns_;
};

// Throws std::out_of_range for a key that no file has.
const Words& list(std::string_view key);

// The words of a name in lower case: `findAll_v2` is `find`, `all` and `v2`.
std::vector<std::string> wordsOf(std::string_view name);
std::string joinWords(std::string_view name, std::string_view separator);
// The parts that are not empty.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace stallcheck::habits
