#include "js/outline.h"

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "js/lower.h"

namespace stallcheck::js {
namespace {

using Texts = std::set<std::string>;

Texts importsOf(const ir::Module& module) {
  Texts imports;
  for (const ir::Node& node : module.nodes) {
    if (node.kind == ir::Kind::Import && node.value != ir::kNone)
      imports.insert(std::string(module.text(node.value)) + ((node.flags & ir::kTypeOnly) != 0 ? " type" : ""));
  }
  return imports;
}

TEST(Outline, HasTheImportsThatParsingFinds) {
  for (const std::string_view text :
       {"import a from 'a'; import {\n  b, // one\n  from,\n} from \"b\"\nimport 'c'",
        "import type { A } from 'a'\nimport b from'b'",
        "export * from 'a'\nexport * as b from 'b'\nexport { c as default } from 'c'\nexport type { D } from 'd'",
        "const a = require('a'), b = () => import(/* chunk */ `b`); import c = require ( 'c' )",
        "// import 'no'\n/*\nimport 'no'\n*/\nimport 'a'\n  // require('no')",
        "\xEF\xBB\xBF// one\rimport 'a'\r// two\rimport 'b'",
        "const a = <p>isn't /* so</p>;\nrequire('a'); Array.from('no');", "export default require('a')",
        "export const a = require('a')\nexport { a as b }\nimport 'b'"}) {
    const Texts parsed = importsOf(lower("a.tsx", text));
    EXPECT_FALSE(parsed.empty()) << text;
    EXPECT_EQ(importsOf(outline(text)), parsed) << text;
  }
}

TEST(Outline, HasEveryExportedName) {
  const ir::Module module = outline(
      "export async function a() {}\nexport const { b, x: c } = y\nexport { z as d, default as e }\nexports.f = "
      "1\nexport default 1");
  Texts names;
  for (const ir::Node& node : module.nodes) {
    if (node.kind == ir::Kind::Member) names.emplace(module.text(node.value));
  }
  for (const char* name : {"a", "b", "c", "d", "e", "f", "default"}) EXPECT_TRUE(names.contains(name)) << name;
}

TEST(Outline, ReadsDirectives) {
  EXPECT_NE(outline("/* one */\n'use client'").flags & ir::kBrowser, 0U);
  EXPECT_EQ(outline("f('use client')").flags & ir::kBrowser, 0U);
  EXPECT_EQ(outline("function f() { 'use server' }").functions[0].flags, ir::kServerAction);
}

}  // namespace
}  // namespace stallcheck::js
