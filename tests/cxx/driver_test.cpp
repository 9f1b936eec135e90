#include <gtest/gtest.h>

#include <random>

#include "cxx_driver/flags.h"
#include "cxx_driver/merge.h"
#include "cxx_driver/unit_report.h"
#include "ir/builder.h"
#include "ir/print.h"

namespace stallcheck::cxx_driver {
namespace {

using Words = std::vector<std::string>;

Words argumentsOf(std::string_view command, Dialect dialect = Dialect::C) {
  return clangArguments(splitCommand(command), dialect, false);
}

TEST(SplitCommand, UndoesQuotingAndExpandsNothing) {
  EXPECT_EQ(splitCommand(R"(cc  -DA=\"b\" "-I/a b" '-DC=\n' "" $(id) *.c "a\b")"),
            (Words{"cc", R"(-DA="b")", "-I/a b", R"(-DC=\n)", "", "$(id)", "*.c", R"(a\b)"}));
}

TEST(SplitCommand, ReadsBackWhatWasQuoted) {
  std::mt19937 random(5);
  constexpr std::string_view kLetters = "ab \t\"'\\$";
  for (int round = 0; round < 500; ++round) {
    Words words(random() % 4);
    std::string command;
    for (std::string& word : words) {
      command += " \"";
      for (size_t length = random() % 6; length > 0; --length) {
        word += kLetters[random() % kLetters.size()];
        if (std::string_view("\"\\$").find(word.back()) != std::string_view::npos) command += '\\';
        command += word.back();
      }
      command += '"';
    }
    ASSERT_EQ(splitCommand(command), words) << command;
  }
}

TEST(ClangArguments, KeepWhatChangesTheMeaning) {
  EXPECT_EQ(argumentsOf("gcc -std=c99 -I inc -isystem/opt/x -DA=1 -Wp,-DB -O2 -Wall -fconserve-stack -c a.c -o a.o"),
            (Words{"-x", "c", "-std=c99", "-I", "inc", "-isystem/opt/x", "-DA=1", "-DB"}));
}

TEST(ClangArguments, DropWhatLoadsOrWrites) {
  EXPECT_EQ(argumentsOf("cc -fplugin=x.so -Xclang -load -Xclang -Ix.so -MD -MF -Dfile --config=x -B. -fmodules -o -Ia"),
            (Words{"-x", "c"}));
}

TEST(ClangArguments, ReadAPrecompiledHeaderFromItsSource) {
  EXPECT_EQ(argumentsOf("cc -Xclang -include-pch -Xclang all.pch -Xclang -include -Xclang all.h"),
            (Words{"-x", "c", "-Xclang", "-include", "-Xclang", "all.h"}));
}

TEST(ClangArguments, IgnoreTheOtherLanguagesStandard) {
  EXPECT_EQ(argumentsOf("-std=c++17"), (Words{"-x", "c"}));
  EXPECT_EQ(argumentsOf("-std=c11", Dialect::Cxx), (Words{"-x", "c++"}));
  EXPECT_EQ(argumentsOf("-xc++ -std=c++17"), (Words{"-x", "c++", "-std=c++17"}));
}

TEST(UnitReport, EveryTruncationIsRefused) {
  const std::string bytes = encode({{{"a.h", "12"}}, {{"a.c", "module"}}});
  ASSERT_EQ(decode(bytes)->files.at(0).module, "module");
  for (size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(decode(bytes.substr(0, size))) << size;
}

// A header that defines, for each name, a function that returns `result`.
ir::Module headerDefining(const Words& names, double result) {
  using ir::Kind;
  ir::Builder builder;
  builder.addFunction(ir::kNone, 0);
  const auto block = builder.add(Kind::Block, {});
  for (const std::string& name : names) {
    const uint32_t function = builder.addFunction(builder.intern(name), 0);
    const auto parameter =
        builder.add(Kind::Parameter, {}, builder.addVariable(builder.intern(name + "_in"), function));
    const auto body =
        builder.add(Kind::Block, {}, ir::kNone, {builder.add(Kind::Number, {}, builder.addNumber(result))});
    const auto value = builder.add(Kind::Function, {}, function, {parameter, body});
    builder.append(
        block, builder.add(Kind::Assign, {}, ir::kNone, {builder.add(Kind::Symbol, {}, builder.intern(name)), value}));
  }
  const auto root = builder.add(Kind::Function, {}, 0, {block});
  return std::move(builder).finish(root);
}

TEST(Merge, KeepsEachDefinitionOnceInItsFirstForm) {
  const ir::Module merged = merge(std::vector{headerDefining({"a", "b"}, 1), headerDefining({"b", "c"}, 2)});
  EXPECT_EQ(ir::print(merged, 0, {.indent = false}),
            R"((Function (Block (Assign (Symbol "a") (Function "a" (Parameter a_in) (Block 1))))"
            R"( (Assign (Symbol "b") (Function "b" (Parameter b_in) (Block 1))))"
            R"( (Assign (Symbol "c") (Function "c" (Parameter c_in) (Block 2))))))");
  EXPECT_EQ(merged.functions.size(), 4);
  EXPECT_EQ(merged.variables.back().function, 3);
}

}  // namespace
}  // namespace stallcheck::cxx_driver
