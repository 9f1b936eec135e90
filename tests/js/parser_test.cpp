// The parser of valid code, held to tree-sitter's runtime and to the language's rules for ambiguous text.
#include <algorithm>
#include <random>
#include <sstream>

#include "js/flatten.h"
#include "js/recovering_parse.h"
#include "js/valid_parse.h"
#include "lowered.h"

namespace stallcheck::js {
namespace {

// Empty for a text with an error.
std::string described(const Grammar& grammar, const std::optional<ParseTree>& parsed) {
  if (!parsed || parsed->errorCost != 0) return "";
  const Tree tree = flatten(grammar, *parsed);
  std::ostringstream out;
  for (const Node& node : tree.nodes) {
    out << static_cast<int>(node.type) << ' ' << static_cast<int>(node.field) << ' ' << static_cast<int>(node.op) << ' '
        << node.marks << ' ' << node.size << ' ' << node.span.begin << '-' << node.span.end << '\n';
  }
  for (const ir::Span comment : tree.comments) out << "comment " << comment.begin << '-' << comment.end << '\n';
  return out.str();
}

TEST(Parser, ValidCodeIsReadAsTheRuntimeReadsIt) {
  const std::string_view pieces[] = {
      "import a, { b as c } from 'm'",
      "export default async function* f({ a = 1, ...b }, [c, , d]) { yield* g }",
      "class A extends B { static #p = 1; get x() { return this.#p } }",
      "({ a = (b = () => { c }), d: [e] } = f)",
      "((a, { b }) => (c, d))(async (e) => e)",
      "for await (const x of y) do x?.[0]?.(1); while (/a[/]b/g.test(x) / 2)",
      "class C { static get\n x() {} static statics() {} }",
      "label: { break label }",
      "let get = async + of + `a${`b${c}`} // d`",
      "x = <a b='c' {...d}>e // {f}</a>",
      "function g<T extends U>(this: V, a?: T[]): a is W {}",
      "const n = new Map<K, Set<V>>(a as B, c!)",
      "interface I { a?: [b: C, ...D[]]; m<T>(): keyof T }",
      "switch (a) { case 1: default: caf\u00E9 }",
      "a\n++\nb",
      ")",
  };
  const std::string_view gaps[] = {"\n", ";", ";\r\n\t\t", " // note\n", "; /* a */ /* b\n */ ", "\r"};
  std::mt19937 random(1);
  size_t valid = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string text = round % 7 == 0 ? "\xEF\xBB\xBF/* head */" : "";
    for (size_t count = random() % 4; count > 0; --count)
      text.append(pieces[random() % std::size(pieces)]).append(gaps[random() % std::size(gaps)]);
    if (round % 4 == 0 && !text.empty()) text.erase(random() % text.size(), 2);
    const Grammar& grammar = Grammar::of(static_cast<Dialect>(round % 3));
    const std::string tree = described(grammar, parseValid(grammar, text));
    ASSERT_EQ(tree, described(grammar, parseRecovering(grammar, text))) << text;
    valid += tree.empty() ? 0 : 1;
  }
  EXPECT_GT(valid, 700U);
  EXPECT_LT(valid, 1300U);
}

// Each level may be a pattern or an expression until it closes.
TEST(Parser, NestedConflictsDoNotMultiply) {
  std::string text = "f()";
  for (int level = 0; level < 300; ++level) text = "(a = [b = " + text + "])";
  for (const Dialect dialect : {Dialect::JavaScript, Dialect::TypeScript})
    EXPECT_TRUE(parseValid(Grammar::of(dialect), text));
}

// Each of the reductions moves all the comments.
TEST(Parser, QuadraticWorkIsGivenUp) {
  const auto parses = [](size_t count) {
    std::string text = std::string(count, '!') + "a";
    while (count-- > 0) text += "/**/";
    return parseValid(Grammar::of(Dialect::JavaScript), text + ";").has_value();
  };
  EXPECT_TRUE(parses(10));
  EXPECT_FALSE(parses(20'000));
}

TEST(Parser, AmbiguousTextIsGroupedAsTypeScriptGroupsIt) {
  expectSame("a.ts", "a.ts",
             {{"a - b < c", "(a - b) < c"},
              {"a + b * c < d + e", "(a + (b * c)) < (d + e)"},
              {"a - b < c < d", "((a - b) < c) < d"},
              {"!a < b; ++a < b; await a < b", "(!a) < b; (++a) < b; (await a) < b"},
              {"a && b! + 1 < c", "a && ((b + 1) < c)"},
              {"a && b < c", "a && (b < c)"},
              {"f(req.file as Express.Multer.File)", "f(req.file as (Express.Multer.File))"},
              {"f(a as b.c.D | undefined)", "f(a as (b.c.D | undefined))"},
              {"f(a satisfies b.c.D)", "f(a)"},
              {"f(i < n, j > -1)", "f((i < n), (j > -1))"},
              {"f(a, b.c<D, E>({}))", "f(a, b.c({}))"},
              {"await db.$queryRaw<Array<Row>>`a`", "await db.$queryRaw`a`"},
              {"f((a) => sql<number>`${a}`)", "f((a) => sql`${a}`)"}});
}

TEST(Parser, OperatorsGroupAsTheirPrecedenceSays) {
  const std::pair<std::string, int> operators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"<", 4}, {"<", 4},
                                                   {"<", 4},  {"in", 4}, {"<<", 5}, {"-", 6}, {"*", 7}};
  const std::string prefixes[] = {"", "", "", "!", "- ", "await "};
  const std::string operands[] = {"a", "b", "c.x", "d()", "e!", "f<T>()"};
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    std::vector<std::string> groups;
    std::vector<std::pair<std::string, int>> between;
    for (size_t left = 2 + random() % 4; left > 0; --left) {
      const std::string& prefix = prefixes[random() % std::size(prefixes)];
      const std::string& operand = operands[random() % std::size(operands)];
      text += prefix + operand;
      groups.push_back("(" + prefix + "(" + operand + "))");
      if (left > 1) text += " " + between.emplace_back(operators[random() % std::size(operators)]).first + " ";
    }
    while (!between.empty()) {
      const auto tightest = std::ranges::max_element(between, {}, &std::pair<std::string, int>::second);
      const auto left = groups.begin() + (tightest - between.begin());
      *left = "(" + left[0] + " " + tightest->first + " " + left[1] + ")";
      groups.erase(left + 1);
      between.erase(tightest);
    }
    ASSERT_EQ(lowered("a.ts", "g(" + text + ")"), lowered("a.ts", "g(" + groups[0] + ")")) << text;
  }
}

TEST(Parser, WhatOnlyLooksLikeTypeArgumentsOrADecoratorIsKept) {
  expectSame("a.tsx", "a.tsx",
             {{"if (i<n && s>`a`) f()", "if (i < n && s > `a`) f()"},
              {"g(i<f(), s>`a`)", "g(i < f(), s > `a`)"},
              {"<p><b>Note</b>`a` is {f()}</p>;\ng()", "<p><b>Note</b> is {f()}</p>;\ng()"},
              {"<p>it's {`\n a<b c=${f()}>`}</p>", "<p>{`\\n a<b c=${f()}>`}</p>"},
              {"export type * from 'm'; <p>@({f()})</p>", "export * from 'm'; <p>{f()}</p>"},
              {"<p>a & b @({f()})</p>", "<p>{f()}</p>"}});
}

}  // namespace
}  // namespace stallcheck::js
