// Each fix for `nested-loop` gives the answers of the code that it replaces, on seeded random input.
import assert from "node:assert/strict";
import test from "node:test";
import { randomInts } from "../support/project.mjs";
import { assertFixed, fixAll } from "./pairs.mjs";

const VALUES = [0, 1, 2, 3, "1", "2", "a", "", NaN, null, undefined, true];

// Lists of few distinct values, so that keys repeat, and sometimes with holes.
function listOf(random, item, holes) {
  const list = Array.from({ length: random(8) }, (_, serial) => item(serial));
  if (holes && random(3) === 0) delete list[random(8)];
  return list;
}
const value = (random) => VALUES[random(VALUES.length)];
const values = (random) => listOf(random, () => value(random), true);
const records = (random) =>
  listOf(random, (serial) => ({ id: value(random), kind: value(random), on: random(2) === 0, serial }), true);
const nested = (random) => listOf(random, () => (random(2) ? listOf(random, () => [random(3)]) : value(random)));
const lists = (random) => listOf(random, () => listOf(random, () => random(5)));

const KINDS = [
  [values, {
    includes: "const c = [...b];\n  return a.filter((x) => !c.includes(x));",
    "includes in a for loop": "const out = [];\n  for (const x of a) if (b.includes(x)) out.push(x);\n  return out.concat(b.map(String));",
    "indexOf as a test": "return b.map(String).concat(a.map((x) => b.indexOf(x) !== -1));",
    "indexOf as a position": "return b.map(String).concat(a.map((x) => b.indexOf(x)));",
    "a list that is made for each scan": "return a.map((x) => b.map((y) => String(y)).includes(x));",
    "a list that the loop fills": "const seen = [];\n  for (const x of a) {\n    if (!seen.includes(x)) seen.push(x);\n  }\n  return seen;",
    "the same with indexOf": "const seen = [];\n  for (const x of a) {\n    if (seen.indexOf(x) < 0) {\n      seen.push(x);\n    }\n  }\n  return seen;",
    "a list that is also assigned in the loop": "let out;\n  for (const x of [1, 2]) {\n    const c = [...b];\n    if (!out) out = c;\n    else out = a.filter((y) => c.includes(y) && y !== x);\n  }\n  return out;",
    "de-duplication": "return a.filter((x, i) => a.indexOf(x) === i);",
    "de-duplication through the third parameter": "return a.map((x) => x).filter((x, i, all) => i === all.indexOf(x));",
    "an array rebuilt by spread": "return a.reduce((all, x) => [...all, x, 1], []);",
    "the same behind a test": "return a.reduce((all, x) => (x ? all : [...all, x]), []);",
    "the same in a loop": "let all = [];\n  for (const x of a) all = [...all, x];\n  return all;",
    "an object rebuilt by spread": "return a.reduce((all, x, i) => ({ ...all, [x]: i }), {});",
    "an object rebuilt in a loop": "let all = {};\n  for (const x of a) {\n    all = { ...all, [x]: all[x] ? 2 : 1 };\n  }\n  return all;",
    "a copy that is then changed": "return a.reduce((all, x) => {\n    const next = { ...all };\n    next[x] = x;\n    return next;\n  }, {});",
    "Object.assign": "return a.reduce((all, x) => Object.assign({}, all, { [x]: x }), {});",
    "a queue": "const queue = [...a], out = [];\n  while (queue.length > 0) {\n    const x = queue.shift();\n    if (x > 1) queue.push(x - 1);\n    out.push(x);\n  }\n  return out;",
  }],
  [records, {
    find: "return a.map((x) => b.find((y) => y.id === x.id));",
    "find with a pattern": "return a.map((x) => b.find(({ id }) => x.kind === id));",
    "find with a second test": "return a.map((x) => b.find((y) => y.on && y.id === x.id));",
    "find by two keys": "return a.map((x) => b.find((y) => y.id === x.id && y.kind === x.kind));",
    "find in a list that may be missing": "const c = b.length > 2 ? b : undefined;\n  return a.map((x) => c?.find((y) => y.id === x.id));",
    some: "return a.filter((x) => b.some(function (y) { return y.id === x.id; }));",
    filter: "return a.map((x) => b.filter((y) => y.id === x.id));",
    findIndex: "return a.map((x) => b.findIndex((y) => y.id === x.id));",
    "an inner loop with one test": "const out = [];\n  for (const x of a) {\n    for (const y of b) {\n      if (y.id === x.id) out.push([x, y]);\n    }\n  }\n  return out;",
    "records that the loop collects": "const out = [];\n  for (const x of a) {\n    const known = out.find((y) => y.id === x.id);\n    if (known) known.count++;\n    else out.push({ id: x.id, count: 1 });\n  }\n  return out;",
    "de-duplication by key": "return a.filter((x, i) => a.findIndex((y) => y.id === x.id) === i);",
  }],
  [nested, { "concat of lists and single values": "return a.reduce((all, x) => all.concat(x), []);" }],
  [lists, { "spread of lists": "let all = [];\n  a.forEach((x) => {\n    all = [...all, ...x];\n  });\n  return all;" }],
];

const inputs = new Map(KINDS.flatMap(([input, bodies]) => Object.keys(bodies).map((title) => [title, input])));

for (const pair of fixAll(Object.assign({}, ...KINDS.map(([, bodies]) => bodies)))) {
  test(pair.title, () => {
    assertFixed(pair);
    const [before, after] = pair.load();
    const random = randomInts(1);
    let compared = 0;
    for (let round = 0; round < 1000; round++) {
      const input = [0, 1].map(() => inputs.get(pair.title)(random));
      const [mine, theirs] = [structuredClone(input), structuredClone(input)];
      let expected;
      try {
        expected = before(...theirs);
      } catch {
        continue; // a property of a hole
      }
      assert.deepEqual([after(...mine), mine], [expected, theirs], pair.after);
      compared++;
    }
    assert.ok(compared > 500);
  });
}

// In each, a fix would change an answer.
const REFUSED = {
  "loose equality": "return a.map((x) => b.find((y) => y.id == x.id));",
  "a list that shrinks": "return a.map((x) => { const found = b.find((y) => y.id === x.id); b.pop(); return found; });",
  "a list that is replaced": "return a.map((x) => { const found = b.find((y) => y.id === x.id); b = b.slice(1); return found; });",
  "a change through another name": "const c = b;\n  return a.map((x) => { c.pop(); return b.find((y) => y.id === x.id); });",
  "a change through a name that the loop gives it": "let c;\n  return a.map((x) => { c = b; c.pop(); return b.find((y) => y.id === x.id); });",
  "a change in a helper": "const drop = () => b.pop();\n  return a.map((x) => { drop(); return b.find((y) => y.id === x.id); });",
  "a list that is handed on": "return a.map((x) => { require('lib').take(b); return b.find((y) => y.id === x.id); });",
  "a key that changes": "return a.map((x) => { const found = b.find((y) => y.id === x.id); found.id++; return found; });",
  "a test with an effect": "let n = 0;\n  return a.map((x) => b.find((y) => ++n && y.id === x.id) && n);",
  "a value that may be no list": "return a.map((x) => Array.isArray(b) && b.find((y) => y.id === x.id));",
  "a search in text that is made from the list": 'return a.map((x) => b.map(String).join(",").includes(x));',
  "a start position": "return b.map(String).concat(a.map((x) => b.includes(x, 2)));",
  "an accumulator whose steps are kept": "let all = [];\n  const steps = [];\n  for (const x of a) {\n    all = [...all, x];\n    steps.push(all);\n  }\n  return steps;",
  "an accumulator that starts as the caller's": "return a.reduce((all, x) => [...all, x], b);",
  "an accumulator that a turn swaps for the caller's": "return a.reduce((all, x) => (x ? [...all, x] : b), []);",
  "a queue that is read afterwards": "const queue = [...a];\n  while (queue.length) if (queue.shift()) break;\n  return queue;",
};

for (const { title, found, before, after } of fixAll(REFUSED)) {
  test(`no fix for ${title}`, () => {
    assert.ok(found.length > 0, "the code has a finding");
    assert.equal(after, before);
  });
}
