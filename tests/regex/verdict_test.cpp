#include "regex/verdict.h"

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "regex/matcher.h"
#include "regex/parser.h"

namespace stallcheck::regex {
namespace {

struct Case {
  std::string growth;
  std::string pattern;
  std::string flags;
};

void expectGrowth(const std::vector<Case>& cases, Use use = Use::Search, Dialect dialect = Dialect::JavaScript) {
  for (const Case& one : cases) {
    const Verdict verdict = judge(one.pattern, one.flags, use, dialect);
    const bool judged = verdict.slow() || verdict.status == Status::Linear;
    EXPECT_EQ(judged ? verdict.growth() : verdict.message, one.growth) << '/' << one.pattern << '/' << one.flags;
  }
}

std::string repeat(const std::string& text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

std::string faultOf(const std::string& pattern, const std::string& flags = "") {
  const Verdict verdict = judge(pattern, flags);
  return pattern.substr(verdict.faultBegin, verdict.faultEnd - verdict.faultBegin);
}

TEST(Growth, NestedAndOverlappingRepeatsAreExponential) {
  expectGrowth({{"2^n", "^(a+)+$"},
                {"2^n", "^(a*)*b"},
                {"2^n", R"(^(\w|\d)+$)"},
                {"2^n", "^(a|aa)+$"},
                {"2^n", "^(a|b|ab)*c"},
                {"2^n", R"(^(?:\w+\s?)*$)"},
                {"2^n", "^(a?a?)*$"},
                {"2^n", "^(?:a(|))+$"},
                {"2^n", "^(?:(?:a{1,8}){1,8})+$"},
                {"2^n", "^(a|a|a|a|a|a|a|a|a|a|a|a|a|a|a|a|a|a|a|a)+$"}});
}

TEST(Growth, ChainsOfRepeatsGiveTheDegree) {
  expectGrowth({{"n^2", R"(^\d+\d+$)"},
                {"n^3", R"(\d+\d+$)"},
                {"n^3", "^a*a*a*$"},
                {"n^3", "^a*a*b+b+$"},
                {"n^5", "^(a+){1,5}$"},
                {"n^3", "x.*y.*z"},
                {"n^2", "^(?:a[^b]*b|a)*"},
                {"n^2", "(.)*?(a+(a|.{1,2}[^a]*?)*?)+?$"}});
}

TEST(Growth, TheSearchLoopIsARepeat) {
  expectGrowth({{"n^2", R"(\s+$)"},
                {"n^2", R"(^\s+|\s+$)"},
                {"n^2", R"(\([^)]*\))"},
                {"n^2", R"(/\*[^]*?\*/)"},
                {"n", R"(\s+$)", "y"},
                {"n", R"(^\s+$)"},
                {"n^2", R"(^\s+x)", "m"},
                {"n", R"(\b\w+$)"}});
  EXPECT_TRUE(judge(R"(\s+$)", "").searchLoopOnly);
  EXPECT_FALSE(judge(R"(^\s+\s+$)", "").searchLoopOnly);
  EXPECT_FALSE(judge(R"(\s+\s+$)", "").searchLoopOnly);
}

TEST(Growth, AmbiguityThatCannotFailIsLinear) {
  expectGrowth({{"n", "(a+)+"},
                {"n", "(a|a)*"},
                {"n", R"(^\s*.*)"},
                {"n", "^(a+)+[^]*$"},
                {"n", "a*|(a+)+b"},
                {"n", R"(^\w+(-\w+)*$)"},
                {"n", R"("[^"]*")"},
                {"n", R"(^(?:[^"\\]|\\.)*$)"},
                {"n", ""}});
}

TEST(Growth, FlagsChangeWhatOverlaps) {
  expectGrowth({{"n", "^(a|A)+$"},
                {"2^n", "^(a|A)+$", "i"},
                {"2^n", "^(?i:a|A)+$"},
                {"n", R"(^(.|\n)+x)"},
                {"2^n", R"(^(.|\n)+x)", "s"},
                {"n", R"(^(k|\u212A)+$)", "i"},
                {"2^n", R"(^(k|\u212A)+$)", "iu"},
                {"2^n", R"(^(\p{sc=Greek}|\p{Lu})+$)", "u"},
                {"n", R"(^(\p{sc=Greek}|\p{sc=Latin})+$)", "u"},
                {"2^n", R"(^(\p{Emoji}|😀)+$)", "u"},
                {"2^n", "^(😀|😀)+$"},
                {"2^n", R"(^[\q{aa|a}]+$)", "v"},
                {"n", R"(^([\w--\d]|\d)+$)", "v"},
                {"n", R"(^([\w--a]|A)+$)", "iv"}});
}

TEST(Growth, LookaroundAndReferences) {
  expectGrowth({{"n", R"((?<!\s)\s+$)"},
                {"n", R"(^(?:(?=(a+))\1)+$)"},
                {"n", "^(?:(?!ab)a|ab)*$"},
                {"n^2", R"(,(?=[^(]*\)))"},
                {"n^2", R"((?<=a\s*)\s)"},
                {"n^2", R"((?<=key=)\d*\d*;)"},
                {"2^n", R"(^(?=.*\d)(?=.*[A-Z])([a-z]+)+$)"},
                {"2^n", "^(?!(a+)+b)"},
                {"n^2", "(.*(?=b))+"},
                {"n^2", R"((["'])(?:\\.|(?!\1)[^\\])*\1)"},
                {"2^n", R"(^(?<x>a)(?:\k<x>|a)+$)"}});
}

TEST(Growth, CountsHelpOnlyWhenTheyAreLowEnough) {
  expectGrowth({{"n", R"(\s{1,200}$)"},
                {"n", R"([a-z.]{2,256}\.[a-z]{2,6}\b)"},
                {"n", "^(a|a){1,5}$"},
                {"n", "[a-f]{64}x"},
                {"2^n", "^(a|a){1,40}$"},
                {"2^n", R"(^(\w{1,20}\s?){1,160}$)"},
                {"2^n", "^(a|a){50}$"},
                {"n^2", R"(\s{1,100000}$)"},
                {"n^4", "^.{1,160}.{1,160}.{1,160}.{1,160}x"},
                {"2^n", "^[a-z]{40,80}(-.*)*$"}});
}

TEST(Growth, UseDecidesWhereMatchesStart) {
  expectGrowth({{"n", "a.*b|a"}, {"n^2", "a.*b|a", "g"}, {"n", R"(^\s*|\s*$)"}, {"n^2", R"(^\s*|\s*$)", "g"}});
  expectGrowth({{"n^2", "a.*b|a"}, {"n", R"(\s+)"}, {"n^2", R"(\s*;\s*)"}}, Use::Every);
  expectGrowth({{"2^n", "(a+)+"}, {"n", R"(\s+x)"}}, Use::Whole);
}

TEST(Growth, CxxDialect) {
  expectGrowth({{"2^n", "([[:alpha:]]+[[:space:]]?)+"},
                {"n", "([[:alpha:]]|[[:digit:]])+"},
                {"n", "(a++)+"},
                {"n", "(?>a+)+"},
                {"2^n", "(?i)(a|A)+"},
                {"2^n", R"(\A(\Q.\E|\x{2E})+\z)"},
                {"2^n", "a**"},
                {"2^n", "(?x) ( a + ) + # nested"},
                {"n", "(?#note)(?P<n>a)"},
                {"unknown character class", "[[:nope:]]"},
                {"recursive, conditional and branch-reset groups are not analysed", "(a(?1)?b)"}},
               Use::Whole, Dialect::Cxx);
}

TEST(Verdict, MarksTheFaultInBytes) {
  EXPECT_EQ(faultOf("^é(x(a+)+y)*$"), "(a+)+");
  EXPECT_EQ(faultOf(R"(^😀:\d+\.?\d+;$)"), R"(\d+\.?\d+)");
  EXPECT_EQ(faultOf(R"(^\s+|\s+?$)"), R"(\s+?)");
  EXPECT_EQ(faultOf("é[z-a]"), "z-a");
  EXPECT_EQ(faultOf(R"(a\p{Nope}b)", "u"), R"(\p{Nope})");
}

TEST(Verdict, AWitnessLeavesLatin1WhenThePatternDoes) {
  EXPECT_EQ(judge("a+。", "").witness.suffix, "€");
  EXPECT_EQ(judge("a+é", "").witness.suffix, "");
}

TEST(Verdict, APumpHoldsNoIdleCharacter) { EXPECT_EQ(judge(R"(^\S+@\S+$)", "").witness.pumps.at(0).pump, "@"); }

TEST(Verdict, AdviceFitsTheFault) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"^(a+)+$", "nested repeats"},      {R"(^(\w|\d)+$)", "exclusive"},
      {R"(\s+$)", "trimEnd()"},           {R"(\d+%)", R"(`(?<!\d)` before `\d+`)"},
      {"<[^>]*>", "opens a match"},       {R"((\s)\s+$)", "opens a match"},
      {R"(\s*;\s*)", "drop the leading"}, {R"(^\d+\d+$)", "merge"},
      {"^(?:a[^b]*b|a)*", "next turn"}};
  for (const auto& [pattern, words] : cases) {
    const std::string advice = judge(pattern, "").advice;
    EXPECT_NE(advice.find(words), std::string::npos) << pattern << ": " << advice;
  }
}

TEST(Verdict, TheModelPredictsTheStepsOfTheWitness) {
  constexpr double kSteps = 200'000;
  for (const char* source : {R"(\s+$)", "<!--.*-->", "^a*a*a*$", "^(a+)+$", "^x(ab|ab)+$"}) {
    const Verdict verdict = judge(source, "");
    const double length = verdict.lengthFor(kSteps);
    EXPECT_NEAR(verdict.stepsAt(length), kSteps, 1) << source;

    std::size_t pumpLength = 0;
    for (const Pump& pump : verdict.witness.pumps) pumpLength += pump.pump.size();
    const auto times = static_cast<std::size_t>(length - verdict.fixedLength) / pumpLength;
    std::string text;
    for (const Pump& pump : verdict.witness.pumps) text += pump.prefix + repeat(pump.pump, times);
    text += verdict.witness.suffix;
    const Pattern pattern = parse(source, "");
    const auto steps = static_cast<double>(Matcher(pattern, {}).run(fromUtf8(text, false), 1'000'000).steps);
    EXPECT_NEAR(steps / verdict.stepsAt(static_cast<double>(text.size())), 1, 0.25) << source;
  }
}

TEST(Verdict, SurvivesTheCacheAndDamageIsAMiss) {
  const Verdict verdict = judge("x.*y.*z", "");
  const std::string bytes = encode(verdict);
  EXPECT_EQ(decode(bytes), verdict);
  for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(decode(bytes.substr(0, size)));
  EXPECT_FALSE(decode(bytes + "x"));
  EXPECT_FALSE(decode(std::string(bytes.size(), '\xFF')));
}

TEST(Limits, AnInvalidPatternSaysWhy) {
  expectGrowth({{"`(` is never closed", "(a"},
                {"`)` closes no group", "a)"},
                {"there is nothing to repeat", "a**"},
                {"`[` is never closed", "[a"},
                {"invalid flags", "a", "gg"},
                {"invalid flags", "a", "uv"},
                {"the reference names no group", R"(\1)", "u"},
                {"invalid group", "(?i)a"}});
}

TEST(Limits, WhatCannotBeJudgedIsNeverCalledLinear) {
  std::string strings = R"([\q{)";
  for (int i = 0; i < 1000; ++i) strings += "a" + std::to_string(i) + "|";
  for (const std::string& pattern :
       {repeat("(", 5000) + repeat(")", 5000), repeat("a", 300'000), std::string("^(?:a{1000}){1000}(b+)+$"),
        "^" + repeat("a*", 3000) + "$", repeat(R"([\p{L}\p{N}])", 1000), strings + "}" + repeat("--a", 1000) + "]"}) {
    const Verdict verdict = judge(pattern, "v");
    EXPECT_EQ(verdict.status, Status::TooComplex) << pattern.substr(0, 40);
    EXPECT_FALSE(verdict.message.empty());
  }
}

TEST(Limits, LargeButPlainPatternsAreJudged) {
  std::string words = "x";
  for (int i = 0; i < 1000; ++i) words += "|w" + std::to_string(i * 7919);
  expectGrowth({{"n", "^(?:" + words + ")\\s*$"},
                {"n^2", "(?:" + words + ").*;"},
                {"n", "a{4000000000}"},
                {"2^n", "^(a+)+" + repeat("(?:|)", 30) + "b"},
                {"2^n", repeat("(", 90) + "a+" + repeat(")", 89) + ")+$"}});
}

}  // namespace
}  // namespace stallcheck::regex
