// Rewritten patterns and collators treat seeded random text as the old code did.
import assert from "node:assert/strict";
import test from "node:test";
import { randomInts } from "../support/project.mjs";
import { assertFixed, fixAll } from "./pairs.mjs";

const LETTERS = [..."aAé1290  \n\t./,-"];
const textOf = (random) => Array.from({ length: random(13) }, () => LETTERS[random(LETTERS.length)]).join("");

function agree(pair, inputOf) {
  test(pair.title, () => {
    assertFixed(pair);
    const [before, after] = pair.load();
    const random = randomInts(4);
    for (let round = 0; round < 2000; round++) {
      const input = inputOf(random);
      assert.deepEqual(after(structuredClone(input)), before(input), pair.after);
    }
  });
}

const byTitle = (codes) => Object.fromEntries(codes.map((code) => [code, `return ${code};`]));

const PATTERNS = String.raw`a.replace(/\s+$/, "")
a.replace(/\/*$/, "/")
a.replace(/^\s+|\s+$/g, "_")
a.replace(/(\d+)\./, "<$1>")
a.split(/\s*,/)
/^(\w+\s?)+$/.test(a)
/^([a-z]+-*)*$/i.test(a)
/^(?:\d+)*$/.test(a)
a.replace(/^\d+\.?\d*$/, "n")
a.replace(/^\d*\.?\d+$/, "n")`;
for (const pair of fixAll(byTitle(PATTERNS.split("\n")), { rule: "catastrophic-regex" })) agree(pair, textOf);

// The first reads a group that the rewrite drops. In the second, a search can start in the middle of a run.
const KEPT = [String.raw`/^(\w+\s?)+$/.exec(a)[1]`, String.raw`a.replace(/\s+a\s/g, "")`];
for (const { title, found, before, after } of fixAll(byTitle(KEPT), { rule: "catastrophic-regex" })) {
  test(`no fix for ${title}`, () => assert.deepEqual([found.length, after], [1, before]));
}

const SORTS = {
  "a comparator with options": 'return a.sort((x, y) => x.localeCompare(y, "en", { numeric: true }));',
  "a comparator by name":
    'return a.sort(compare);\n  function compare(x, y) {\n    return y.localeCompare(x, undefined, { sensitivity: "base" });\n  }',
};
for (const pair of fixAll(SORTS, { rule: "large-sort", limit: "50kb" })) {
  agree(pair, (random) => Array.from({ length: random(3) }, () => textOf(random)));
}
