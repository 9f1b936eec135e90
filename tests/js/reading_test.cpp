// Files as people really save them.
#include <algorithm>
#include <random>

#include "lowered.h"

namespace stallcheck::js {
namespace {

std::string repeated(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

std::string onlyProblem(std::string_view path, std::string_view text) {
  const ir::Module module = moduleOf(path, text);
  return module.problems.size() == 1 ? module.problems[0].message
                                     : std::to_string(module.problems.size()) + " problems";
}

TEST(Reading, WhatOnlyLooksLikeACommentIsStillRead) {
  expectSame("a.jsx", "a.jsx",
             {{"f(`\n/* ${g()}`); h(); /* */", "f(`\\n/* ${g()}`); h()"},
              {"f(`\n  // ${g()}\n`)", "f(`\\n  // ${g()}\\n`)"},
              {"f(<a>\n  // {g()}\n</a>)", "f(<a>{g()}</a>)"},
              {"f('a\\\n  // b', g())", "f('a  // b', g())"},
              {"f(`\n/*`)", "f(`\\n/*`)"}});
}

TEST(Reading, CommentsAndIndentationChangeNothing) {
  const std::string_view lines[] = {"function f(a) {", "return", "a",         "++",  "b",
                                    ".c(`x`)",         "}",      "let d = 1", "/ 2", "f(d)"};
  const std::string_view gaps[] = {
      "", "  ", "\t\t", "// it's `\n", "/**/", "/*/ */", " /**\n * `${\n */ ", "// caf\u00E9 \u2014 '\r\n", "//\n"};
  std::string plain;
  for (const std::string_view line : lines) plain.append(line).append("\n");
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string text;
    for (const std::string_view line : lines) text.append(gaps[random() % std::size(gaps)]).append(line).append("\n");
    for (const std::string_view path : {"a.js", "a.ts"}) ASSERT_EQ(lowered(path, text), lowered(path, plain)) << text;
  }
}

TEST(Reading, EncodingsAndLineEnds) {
  using namespace std::string_view_literals;
  expectSame("a.js", "a.js",
             {{"\xEF\xBB\xBF#!/bin/node\r\nf(`a\r\nb`)\r\ng('c\\\r\nd')\r\n", "f('a\\nb'); g('cd')"},
              {"f() // one\rg()\r", "f(); g()"},
              {"// caf\xE9\nf()", "f()"},
              {"f('\0')"sv, "f('\\0')"},
              {"", ";"}});
  EXPECT_TRUE(moduleOf("a.ts", "const caf\xE9 = '\xE9'").problems.empty());
}

TEST(Reading, GapsOfTheGrammars) {
  expectSame("a.ts", "a.ts",
             {{"db.$queryRaw<{ a: Row }[]>`a`; f()", "db.$queryRaw`a`; f()"},
              {"export type * from 'm'", "export * from 'm'"},
              {"for (; i < unique.length; ) f()", "for (; i < (unique).length; ) f()"},
              {"class A<in out T> {}", "class A<T> {}"},
              {"interface I {\n  (a: A): B\n  <T>(a: T): T\n  abstract: C\n}", "interface I { 'abstract': C }"},
              {"export * from 'm' with { type: 'json' }", "export * from 'm'"},
              {"type A<B> = `\\`${B}\\``\nf()", "type A<B> = `a${B}`\nf()"},
              {"styled.h1<{ as?: string }>`a`", "styled.h1`a`"},
              {"f<typeof import('x')>('x',)", "f('x')"},
              {"abstract class A { abstract accessor a: B; abstract async m(): C; }",
               "abstract class A { abstract a: B; abstract m(): C; }"},
              {"class A { static [k: string]: B; static readonly [k: number]: B }", "class A {}"},
              {"for (using x of y) f(x); g()", "for (const x of y) f(x); g()"},
              {"for await (await using x of y) f(x)", "for await (const x of y) f(x)"},
              {"import source m from 'm'; import source from 'n'", "import m from 'm'; import source from 'n'"},
              {"import.defer('m'); import.source('n')", "import('m'); import('n')"},
              {"export import a = require('m')", "export const a = require('m')"},
              {"export default abstract class {}", "export default class {}"},
              {"class A { static declare a: B; abstract<T>() {} }", "class A { static a: B; 'abstract'() {} }"},
              {"abstract class A { abstract override a: B }", "abstract class A { abstract a: B }"},
              {"f<T>?.(a)", "f?.(a)"},
              {"declare module 'm' { global { let a: B } }", "declare module 'm' { { let a: B } }"},
              {"export default function (): A;", "export default function () {}"}});
  expectLowered(
      {"a.ts"},
      {{"@(a as B) @(c(d)) class E {}",
        R"((Assign:declaration E (Class "E" null)) (Decorate $(a as B) E) (Decorate (Call $c $d) E))"},
       {"let a: import('m').B<C>",
        R"((Assign:declaration a (Typed null (Type named (Member "B" (Import:typeOnly "m")) (Type named $C)))))"}});
  expectLowered({"a.js", "a.tsx"},
                {{"<a href='?b&c=1'>Q & A {d}</a>;\nf(g & 1)", "(Unknown $d) (Call $f (Binary & $g 1))"}});
}

TEST(Reading, Flow) {
  expectSame("a.js", "a.ts", {{"function f(a: ?A): B[] { return a }", "function f(a: A): B[] { return a }"}});
  expectSame("a.js", "a.js",
             {{"opaque type A = {| +a: string => void, ...B |};\n"
               "class C { +d: {[string]: E, ...} = f(a ? (b) : c); m(g?: (H, I) => void): J => K { return (g: any) } }",
               "class C { d = f(a ? b : c); m(g) { return g } }"}});
}

TEST(Reading, AnUnfinishedEditHidesNothingAfterIt) {
  for (const std::string_view path : {"a.js", "a.ts"}) {
    for (const std::string_view edit :
         {"function half(a, b) {\n  const c =", "function half(a,", "app.get('/', async (req) => {\n  if (req.",
          "const s = 'open", "function f() {\n  req.\n}", "class A {\n  m(a,\n}", "f('open",
          "class A {\n  m() {\n    f(\n  }\n}", "const a = {\n  b: [1,", "}",
          "<<<<<<< HEAD\nfunction a(b) {\n=======\nfunction a(c) {\n>>>>>>> other\n}"}) {
      const std::string text = std::string("before();\n").append(edit).append("\n\nafter(() => {\n  read();\n});\n");
      const ir::Module module = moduleOf(path, text);
      const std::string statements = statementsOf(module);
      EXPECT_TRUE(statements.ends_with("(Call $after (Function:arrow (Block (Call $read))))")) << text << statements;
      EXPECT_NE(statements.find("(Call $before)"), std::string::npos) << text;
      EXPECT_EQ(text.substr(module.nodes.back().span.begin, 4), "read") << text;
      EXPECT_EQ(onlyProblem(path, text), "syntax error; the rest of the file was analysed") << text;
    }
  }
}

TEST(Reading, AFunctionInAnInvalidTargetIsKept) {
  EXPECT_NE(statementsOf(moduleOf("a.js", "(f(() => read())) = 1")).find("(Call $read)"), std::string::npos);
}

TEST(Reading, BothSidesOfAConflictAreRead) {
  const ir::Module module =
      moduleOf("a.js", "a()\n<<<<<<< HEAD\nb()\n||||||| base\nc()\n=======\nd()\n>>>>>>> other\n");
  EXPECT_EQ(statementsOf(module), "(Call $a) (Call $b) (Call $d)");
  EXPECT_EQ(module.problems.at(0).offset, 4U);
}

TEST(Reading, WhatIsNotSourceIsRefusedByName) {
  EXPECT_EQ(onlyProblem("video.ts", repeated("G@\x11\x10\x01\x02\xF0", 1000)),
            "binary data, not source code; the file was not analysed");
  EXPECT_EQ(onlyProblem("a.js", std::string_view("\xFF\xFE;\0", 4)),
            "UTF-16 text; save it as UTF-8 to have it analysed");
  EXPECT_EQ(onlyProblem("a.js", repeated("/* a ", 10'000)), "too many syntax errors; the file was not analysed");
}

TEST(Reading, NestingPastTheLimitCostsOnlyItself) {
  const size_t depth = 10'100;
  for (const std::string& nested :
       {repeated("[", depth) + repeated("]", depth), repeated("(", depth) + "a" + repeated(")", depth),
        repeated("{", depth) + repeated("}", depth), repeated("a => ", depth) + "a",
        "let a: " + repeated("A<", depth) + "A" + repeated(">", depth)}) {
    const ir::Module module = moduleOf("a.ts", nested + ";\nafter()");
    ASSERT_EQ(module.problems.size(), 1U) << nested.substr(0, 20);
    EXPECT_EQ(module.problems[0].message, "nested more than 10000 levels deep; the rest of the file was analysed");
    EXPECT_EQ(module.text(module.nodes.back().value), "after");
  }
}

TEST(Reading, LongChainsAreNotNesting) {
  for (const std::string& chain : {"a" + repeated(" + b()", 20'000), "if (a) {}" + repeated(" else if (a) b();", 5000),
                                   "a" + repeated(".b()", 3000), "type A = 'a'" + repeated(" | 'b'", 20'000)}) {
    EXPECT_TRUE(moduleOf("a.ts", chain).problems.empty()) << chain.substr(0, 20);
  }
  const std::string sum = lowered("a.js", "first" + repeated(" + a", 99) + " + last");
  EXPECT_EQ(std::ranges::count(sum, '$'), 101);
  EXPECT_LT(sum.find("$first"), sum.find("$a"));
  EXPECT_GT(sum.find("$last"), sum.rfind("$a"));
}

// moduleOf() holds each result to the contract.
TEST(Reading, RandomDamageKeepsTheContract) {
  const std::string sample =
      "import a, { b as c } from 'm';\n@D() export class A<T> extends B implements I {\n  f: F[] = [];\n"
      "  constructor(@P private p: P, { q = 1, ...r }: { q: Q }) { super() }\n"
      "  async *m(...s) { for await (const [t, , u] of v) { try { yield `a${t}b` } catch ({ w }) { do {} while (x) } } "
      "}\n}\n"
      "namespace N.M { export enum E { A, B = 2 } }\nswitch (a) { case 1: export * from 'n'; default: "
      "/a/g.test(b?.[c]) }\n"
      "__decorate([__param(0, d)], A.prototype, 'm', null); __export(exports, { a: () => b });\n";
  std::mt19937 random(1);
  size_t broken = 0;
  for (size_t round = 0; round < 300; ++round) {
    std::string text = sample;
    for (size_t edits = 0; edits <= round % 3; ++edits) {
      const size_t at = random() % text.size();
      const std::string piece = sample.substr(random() % sample.size(), round % 2 == 0 ? 0 : 6);
      text.replace(at, random() % 12, piece);
    }
    broken += moduleOf(round % 5 == 0 ? "a.js" : "a.ts", text).problems.size();
  }
  EXPECT_GT(broken, 150U);
}

}  // namespace
}  // namespace stallcheck::js
