#include "lowered.h"

namespace stallcheck::js {
namespace {

// JavaScript must mean the same to all three grammars.
void expectJs(std::initializer_list<Case> cases) { expectLowered({"a.js", "a.ts", "a.tsx"}, cases); }
void expectTs(std::initializer_list<Case> cases) { expectLowered({"a.ts", "a.tsx"}, cases); }

TEST(Lowering, Scopes) {
  expectJs({
      {"a; if (1) { var a }", "a (If 1 (Block))"},
      {"{ let JSON; JSON } JSON", "(Block JSON) $JSON"},
      {"let a; { a; let a } a", "(Block a'1) a"},
      {"try {} catch (e) { e } e", "(Try (Block) (Block e) null) $e"},
      {"f(); function f() { var v } v", R"((Call f) (Assign:declaration f (Function "f" (Block))) $v)"},
      {"(function f() { f })(); f", R"((Call (Assign:declaration f (Function "f" (Block f)))) $f)"},
      {"for (let i of i) i; i", "(ForEach i $i (Block i)) $i"},
      {"switch (a) { case 1: let a; default: a }", "(Switch $a (Case 1) (Case null a))"},
      {"function f(require) { require('m') }",
       R"((Assign:declaration f (Function "f" (Parameter require) (Block (Call require "m")))))"},
      {"use(cache); cache = 1", "(Block (Assign:declaration cache $cache)) (Call $use cache) (Assign cache 1)"},
      {"{ using file = open(); file }", "(Block (Assign:declaration file (Call $open)) file)"},
  });
  expectTs({{"declare const process: any; interface JSON {} process; JSON",
             R"((Assign:declaration JSON (Class:interface "JSON" null)) $process $JSON)"}});
}

TEST(Lowering, Expressions) {
  expectJs({
      {"a?.b['c']?.[d]?.()", R"((Call (Index (Member "c" (Member "b" $a)) $d)))"},
      {"(0, a.f)((1, 2, 3))", R"((Call (Member "f" $a) (Block 1 2 3)))"},
      {"f(undefined, void 0, !0, Infinity, arguments, -1, ~a)",
       "(Call $f null null true inf (Unknown) (Unary - 1) (Binary ^ $a -1))"},
      {"f(0x1F, 1_000, 1e3, 0b11, 10n, .5)", "(Call $f 31 1000 1000 3 10 0.5)"},
      {R"(f('\x41\u0042\u{43}\n\'', '\uD83D\uDE00' === `😀`))", R"((Call $f "ABC\n'" (Binary == "😀" "😀")))"},
      {"t`a${b}`; /[/]+/g", R"((Call $t (Template "a" $b)) (Regex "[/]+" "g"))"},
      {"a.b--; a.c ||= 1", R"((Assign - (Member "b" $a) 1) (Assign || (Member "c" $a) 1))"},
      {"f({ a, [b]: 1, ...c, get 'd'() {} })",
       R"((Call $f (Object (Property "a" $a) (Computed $b 1) (Spread $c) (Property:getter "d" (Function "d" (Block))))))"},
      {"a.b = async (x) => x",
       R"((Assign (Member "b" $a) (Function:async:arrow "b" (Parameter x) (Block (Return x)))))"},
      {"f(function* () { yield* a })", "(Call $f (Function:generator (Block (Yield (Spread $a)))))"},
  });
  expectLowered({"a.js", "a.tsx"}, {{"<A b={c} {...d}>text<p>{e}</p></A>", "(Unknown $c $d $e)"}});
}

TEST(Lowering, OperatorsBindAsInTheLanguage) {
  expectJs({
      {"await (await f()).json()", R"((Await (Call (Member "json" (Await (Call $f))))))"},
      {"await (async () => {})()", "(Await (Call (Function:async:arrow (Block))))"},
      {"await [a].map(f)", R"((Await (Call (Member "map" (Array $a)) $f)))"},
  });
  expectSame("a.ts", "a.js",
             {{"await f<T>(x).g()", "await f(x).g()"},
              {"a && b!.c()", "a && b.c()"},
              {"a && b[0]! > c + d!.e", "a && b[0] > c + d.e"},
              {"!f<T>(x)", "!f(x)"},
              {"f((a satisfies B) as any, [1] as const, <any>c)", "f(a, [1], c)"}});
}

TEST(Lowering, Statements) {
  expectJs({
      {"for (let i = 0; i < n; i++) f()",
       "(Block (Assign:declaration i 0) (Loop (Binary < i $n) (Assign + i 1) (Block (Call $f))))"},
      {"l: for (;;) { continue l; break }", "(Loop null null (Block (Continue:far) (Break)))"},
      {"do {} while (a)", "(Loop:bodyFirst $a null (Block))"},
      {"for (const k in a) {} for await (const v of b) {}",
       "(ForEach:keys k $a (Block)) (ForEach:awaits v $b (Block))"},
      {"if (a) throw b; else if (c) {}", "(If $a (Block (Throw $b)) (If $c (Block)))"},
      {"switch (a) { case null: }", "(Switch $a (Case (Unknown null)))"},
  });
}

TEST(Lowering, Destructuring) {
  expectJs({
      {"const { a: b = 1, ...c } = d",
       R"((Assign:declaration %0 $d) (Assign:declaration b (Binary ?? (Member "a" %0) 1)) )"
       "(Assign:declaration c (Object (Spread %0)))"},
      {"for (const [, a, ...b] of c) {}",
       "(ForEach %0 $c (Block (Assign:declaration a (Index %0 1)) (Assign:declaration b (Array (Spread %0)))))"},
      {"[a.b] = c", R"((Block (Assign:declaration %0 $c) (Assign (Member "b" $a) (Index %0 0)) %0))"},
      {"f(({ a } = d, ...b) => {})",
       R"((Call $f (Function:arrow (Parameter %0 $d) (Parameter:rest b) (Block (Assign:declaration a (Member "a" %0))))))"},
  });
}

TEST(Lowering, Modules) {
  expectJs({
      {"import a, { b as c, default as d } from 'm'",
       R"((Assign:declaration a (Member "default" (Import "m"))) (Assign:declaration c (Member "b" (Import "m"))) )"
       R"((Assign:declaration d (Member "default" (Import "m"))))"},
      {"import * as a from 'm'; import 'n'", R"((Assign:declaration a (Import "m")) (Import "n"))"},
      {"require(`m`); import(a); require.resolve; import.meta",
       R"((Import "m") (Import:dynamic $a) (Member "resolve" $require) $import.meta)"},
      {"load('m'); const load = createRequire(u)",
       R"((Import "m") (Assign:declaration load (Call $createRequire $u)))"},
      {"module.exports = a; exports.b = c", R"((Assign exports $a) (Assign (Member "b" exports) $c))"},
      {"export const a = 1; export { a as default }",
       R"((Assign:declaration a 1) (Assign (Member "a" exports) a) (Assign (Member "default" exports) a))"},
      {"export * from 'm'; export * as a from 'n'; export { default as b } from 'o'",
       R"((ExportAll (Import "m")) (Assign (Member "a" exports) (Import "n")) )"
       R"((Assign (Member "b" exports) (Member "default" (Import "o"))))"},
      {"define(function (require, exports) { exports.a = require('m') })",
       R"((Call $define (Function (Parameter %0) (Parameter %1) (Block (Assign (Member "a" exports) (Import "m"))))))"},
  });
  expectTs({
      {"import a = require('m'); export = a", R"((Assign:declaration a (Import "m")) (Assign exports a))"},
      {"import type { A } from 'm'", R"((Assign:declaration A (Member "A" (Import:typeOnly "m"))))"},
      {"namespace N { export const a = 1 } a",
       R"((Assign:declaration N (Object)) (Assign:declaration a 1) (Assign (Member "a" N) a) $a)"},
      {"enum E { A = 2, B, C = 'c' }",
       R"((Assign:declaration E (Object (Property "A" 2) (Property "B" 3) (Property "C" "c"))))"},
  });
}

TEST(Lowering, Classes) {
  expectJs({
      {"class A extends B { #a = 1 }",
       R"((Assign:declaration A (Class "A" $B (Property "constructor" (Function:constructor "constructor" )"
       R"((Parameter:rest %0) (Block (Assign (Member "#a" this) 1) (Call super (Spread %0))))))))"},
      {"class A { a = b; constructor(b) {} }",
       R"((Assign:declaration A (Class "A" null (Property "constructor" (Function:constructor "constructor" )"
       R"((Parameter b) (Block (Assign (Member "a" this) $b)))))))"},
      {"class A { static a = this; static { this.a } }",
       R"((Assign:declaration A (Class "A" null (Property:static "a" A))) (Block (Member "a" A)))"},
      {"@C export class A { @M() m() {} }",
       R"((Assign:declaration A (Class "A" null (Property "m" (Function "m" (Block))))) (Decorate "m" (Call $M) A) )"
       R"((Decorate $C A) (Assign (Member "A" exports) A))"},
  });
  expectTs({{"class A implements I { constructor(@D private s: S) {} }",
             R"((Assign:declaration A (Class "A" null (Type named $I) (Property "constructor" (Function:constructor )"
             R"("constructor" (Parameter s (Type named $S)) (Block (Assign (Member "s" this) s)))) )"
             R"((Property "s" (Type named $S)))) (Decorate $D A 0))"}});
}

TEST(Lowering, Types) {
  expectTs({
      {"let a: Partial<n.A> | undefined", R"((Assign:declaration a (Typed null (Type named (Member "A" $n)))))"},
      {"a as readonly string[]; a as [A, number]",
       "(Typed $a (Type list (Type text))) (Typed $a (Type list 2 (Type union (Type named $A) (Type number))))"},
      {"a as 'no' | 'yes'; a as 'no' | string", "(Typed $a (Type text 3)) (Typed $a (Type text))"},
      {"a as Map<any, A>; a as InstanceType<typeof B>",
       "(Typed $a (Type named $Map (Type) (Type named $A))) (Typed $a (Type named $B))"},
      {"f(function <T>(this: A, a: T, b: () => void): Promise<B> {})",
       "(Call $f (Function (Parameter a) (Parameter b) (Type named $B) (Block)))"},
      {"interface I extends J { a: A; n: number; m(): void } type K = I",
       R"((Assign:declaration I (Class:interface "I" null (Type named $J) (Property "a" (Type named $A)))) )"
       R"((Assign:declaration K (Class:interface "K" (Type named I))))"},
      {"a as { b: B }",
       R"((Block (Assign:declaration %0 (Class:interface null (Property "b" (Type named $B))))) (Typed $a (Type named %0)))"},
  });
}

TEST(Lowering, SpansCountTheByteOrderMark) {
  const std::string_view text = "\xEF\xBB\xBFwhile (fs.a) { fs.b.read(x); do {} while (y); new n.C() }";
  std::vector<std::string_view> spans;
  for (const ir::Node& node : moduleOf("a.js", text).nodes) {
    const bool wanted = node.kind == ir::Kind::Loop || node.kind == ir::Kind::Call || node.kind == ir::Kind::New;
    if (wanted) spans.push_back(text.substr(node.span.begin, node.span.end - node.span.begin));
  }
  EXPECT_EQ(spans, (std::vector<std::string_view>{"while (fs.a)", "read(x)", "while (y)", "C()"}));
}

TEST(Lowering, FlagsAndComments) {
  const ir::Module module = moduleOf("a.js",
                                     "#!/bin/node\n'use strict'; 'use client'\n// other\n/* stallcheck-ignore a */\n"
                                     "function f() { 'use server'; g('// stallcheck-ignore b') }");
  EXPECT_EQ(module.flags, ir::kShebang | ir::kBrowser);
  EXPECT_EQ(module.functions.at(0).flags, 0U);
  EXPECT_EQ(module.functions.at(1).flags, ir::kServerAction);
  ASSERT_EQ(module.comments.size(), 1U);
  EXPECT_EQ(module.comments[0].text, " stallcheck-ignore a ");
  EXPECT_EQ(module.comments[0].span, (ir::Span{48, 73}));
}

}  // namespace
}  // namespace stallcheck::js
