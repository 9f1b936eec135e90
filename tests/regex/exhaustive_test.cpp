// Verdicts on generated patterns, against trying every short witness. --gtest_random_seed=N explores further.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "regex/matcher.h"
#include "regex/parser.h"
#include "regex/verdict.h"

namespace stallcheck::regex {
namespace {

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string pattern() { return pick({"", "^"}) + sequence(2) + pick({"", "$", "b"}); }

 private:
  std::string pick(const std::vector<std::string>& items) { return items[random_() % items.size()]; }

  std::string sequence(int depth) {
    std::string text;
    for (auto count = 1 + (random_() % 2); count > 0; --count) {
      std::string atom = pick({"a", "a", "b", "-", ".", "[ab]", "[^a]"});
      if (depth > 0 && random_() % 3 == 0) {
        atom = "(" + sequence(depth - 1);
        atom += random_() % 2 == 0 ? ")" : "|" + sequence(depth - 1) + ")";
      }
      text += atom + pick({"", "", "*", "+", "?", "+?", "*?", "{1,2}"});
      if (random_() % 8 == 0) text += pick({R"(\b)", "(?!a)", "(?=b)", "$"});
    }
    return text;
  }

  std::mt19937 random_;
};

// Linear steps grow by the same amount over two equal stretches.
bool bends(Matcher& matcher, const Witness& witness) {
  constexpr std::uint64_t kLimit = 100'000;
  std::vector<std::uint64_t> steps;
  for (const int times : {12, 24, 36}) {
    std::string text;
    for (const Pump& pump : witness.pumps) {
      text += pump.prefix;
      for (int i = 0; i < times; ++i) text += pump.pump;
    }
    text += witness.suffix;
    steps.push_back(matcher.run(Text(text.begin(), text.end()), kLimit).steps);
    if (steps.back() > kLimit) return true;
  }
  return steps[2] + steps[0] > 2 * steps[1];
}

TEST(Exhaustive, NoShortWitnessIsMissedAndEveryWitnessBends) {
  Generator generator(1 + static_cast<unsigned>(GTEST_FLAG_GET(random_seed)));
  std::vector<Witness> shortWitnesses;
  for (const char* prefix : {"", "a", "b", "-"}) {
    for (const char* pump : {"a", "b", "-", "ab", "ba", "a-", "b-"}) {
      for (const char* suffix : {"", "a", "-", "\n"}) shortWitnesses.push_back({{{prefix, pump}}, suffix});
    }
  }
  constexpr int kPatterns = 300;
  int slow = 0;
  for (int i = 0; i < kPatterns; ++i) {
    const std::string source = generator.pattern();
    const Verdict verdict = judge(source, "");
    const Pattern pattern = parse(source, "");
    Matcher matcher(pattern, {});
    if (verdict.slow()) {
      ++slow;
      EXPECT_TRUE(bends(matcher, verdict.witness)) << source;
      continue;
    }
    const auto missed = std::ranges::find_if(shortWitnesses, [&](const Witness& one) { return bends(matcher, one); });
    EXPECT_EQ(verdict.status, Status::Linear) << source;
    EXPECT_TRUE(missed == shortWitnesses.end()) << source << " is slow on '" << missed->pumps[0].prefix << "' '"
                                                << missed->pumps[0].pump << "'... '" << missed->suffix << "'";
  }
  EXPECT_GT(slow, kPatterns / 10);
  EXPECT_LT(slow, kPatterns / 2);
}

}  // namespace
}  // namespace stallcheck::regex
