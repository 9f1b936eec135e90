#include "support/wildcard.h"

#include <fnmatch.h>
#include <gtest/gtest.h>

#include <random>

namespace stallcheck {
namespace {

TEST(Wildcard, ShortcutsAgreeWithFnmatch) {
  std::mt19937 random(1);
  const auto pick = [&](std::string_view letters) {
    std::string text(random() % 6, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
    return text;
  };
  int matches = 0;
  for (int round = 0; round < 20'000; ++round) {
    const std::string pattern = pick("aab/***?[]\\");
    const std::string text = pick("aab/");
    const bool expected = fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
    ASSERT_EQ(matchesWildcard(pattern, text), expected) << pattern << " on " << text;
    matches += expected ? 1 : 0;
  }
  EXPECT_GT(matches, 1000);
}

}  // namespace
}  // namespace stallcheck
