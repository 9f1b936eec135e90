#include <gtest/gtest.h>

#include <array>
#include <random>

#include "source/glob.h"
#include "source/search.h"
#include "source/text.h"
#include "support/error.h"

namespace stallcheck::source {
namespace {

TEST(Text, IsReadOnceAndOnlyWhenNeeded) {
  int reads = 0;
  const Text text([&] { return ++reads, std::string("a\nb"); }, 3);
  EXPECT_EQ(text.size(), 3U);
  EXPECT_EQ(reads, 0);
  EXPECT_EQ(text.lineOf(2), 2U);
  EXPECT_EQ(text.lineText(2), "b");
  EXPECT_EQ(reads, 1);
}

TEST(Text, PlacesEveryPieceOfRandomText) {
  struct Piece {
    std::string_view bytes;
    uint32_t columns;  // 0 ends the line
  };
  constexpr std::array<Piece, 10> kPieces{{{"a", 1},
                                           {"\t", 1},
                                           {"é", 1},
                                           {"漢", 1},
                                           {"😀", 2},
                                           {"\u2028", 1},
                                           {"\xE9", 1},
                                           {"\n", 0},
                                           {"\r\n", 0},
                                           {"\r", 0}}};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string bytes = round % 2 == 0 ? "" : "\xEF\xBB\xBF";
    std::vector<std::pair<uint32_t, Position>> expected;
    for (Position position; expected.size() < 30;) {
      const Piece& piece = kPieces[random() % kPieces.size()];
      if (piece.bytes == "\n" && bytes.ends_with('\r')) continue;
      expected.emplace_back(bytes.size(), position);
      bytes += piece.bytes;
      position = piece.columns == 0 ? Position{position.line + 1, 1}
                                    : Position{position.line, position.column + piece.columns};
    }
    const Text text(bytes);
    for (const auto& [offset, position] : expected) ASSERT_EQ(text.positionOf(offset), position) << round;
  }
}

TEST(Text, PlacesOffsetsOfLongLinesInAnyOrder) {
  constexpr uint32_t kPairs = 3000;
  std::string line;
  for (uint32_t pair = 0; pair < kPairs; ++pair) line += "a😀";
  line += '\n';
  const Text text(line + line);
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    const uint32_t row = random() % 2;
    const uint32_t pair = random() % kPairs;
    ASSERT_EQ(text.positionOf(row * line.size() + pair * 5), (Position{row + 1, pair * 3 + 1}));
  }
}

TEST(Text, GivesLinesWithoutEndingsOrMark) {
  const Text text("\xEF\xBB\xBFone\r\ntwo\rthree\n");
  ASSERT_EQ(text.lineCount(), 4U);
  EXPECT_EQ(text.lineText(1), "one");
  EXPECT_EQ(text.lineText(2), "two");
  EXPECT_EQ(text.lineText(3), "three");
  EXPECT_EQ(text.positionOf(0), (Position{1, 1}));
  EXPECT_EQ(text.positionOf(1000), (Position{4, 1}));
  EXPECT_EQ(Text().positionOf(5), (Position{1, 1}));
}

TEST(Glob, ReadsPatternsAsGitignoreDoes) {
  const std::vector<std::tuple<std::string, std::string, bool>> cases{
      {"*.test.js", "src/a/b.test.js", true},
      {"gen", "src/gen/a.js", true},
      {"gen/", "src/gen/a.js", true},
      {"gen", "src/generated/a.js", false},
      {"/gen", "src/gen/a.js", false},
      {"./gen", "gen/a.js", true},
      {"src/*.js", "src/a.js", true},
      {"src/*.js", "src/deep/a.js", false},
      {"src/*.js", "app/src/a.js", false},
      {"src/**/*.js", "src/a.js", true},
      {"src/**/x/y.js", "src/x/a/x/y.js", true},
      {"src/**", "src", true},
      {"**/*.{js,m{j,t}s}", "a/b.mts", true},
      {"**/*.{js,m{j,t}s}", "a/b.ts", false},
      {"a{,.test}.js", "a.js", true},
      {"{x}/a.js", "{x}/a.js", true},
      {"{a,b/a.js", "{a,b/a.js", true},
      {"app/[id]/*", "app/[id]/route.ts", true},
      {"v[0-9]/?.js", "v2/a.js", true},
      {"*", ".hidden.js", true},
  };
  for (const auto& [pattern, name, expected] : cases) EXPECT_EQ(Glob(pattern).matches(name), expected) << pattern;
}

TEST(Glob, RefusesWhatCouldNeverMatch) {
  std::string explosive;
  for (int group = 0; group < 40; ++group) explosive += "{a,b}";
  for (const std::string& pattern : std::vector<std::string>{"", "!keep.js", "../x", explosive}) {
    EXPECT_THROW(Glob{pattern}, UserError) << pattern;
  }
}

TEST(Minified, IsLongLinesOfCodeAndNotOfData) {
  std::string bundle;
  std::string ordinary;
  for (int count = 0; count < 300; ++count) {
    bundle += "function f(a){return a+1};";
    ordinary += "function f(a){return a+1};\r";
  }
  EXPECT_TRUE(isMinified("/* licence */\n" + bundle));
  EXPECT_FALSE(isMinified(ordinary));
  EXPECT_FALSE(isMinified(ordinary + ordinary + bundle));
  EXPECT_FALSE(isMinified("f();\n//# sourceMappingURL=data:application/json;base64," + std::string(9000, 'A')));
}

}  // namespace
}  // namespace stallcheck::source
