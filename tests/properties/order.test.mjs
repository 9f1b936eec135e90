// Where slots saturate, what is still followed must depend neither on the order of files nor on code that no server runs.
import assert from "node:assert/strict";
import test from "node:test";
import { project, randomInts } from "../support/project.mjs";
import { shuffled } from "./generate.mjs";

const block = `require("fs").readFileSync("a")`;
const fileCount = 12;

// The counts pass the solver's limits for plain data, for mixed kinds, for library values and for computed targets.
const values = [
  [4, () => `{ rows: [] }`],
  [2, () => `new (class extends shared.Base { run() { ${block}; } })()`],
  [2, () => `{ run() { ${block}; } }`],
  [2, () => `Object.assign(() => {}, { run() { ${block}; } })`],
  [2, () => `{ inner: new (class { run() { ${block}; } })() }`],
  [1, () => `[() => ${block}]`],
  [7, () => `new Map([["a", () => ${block}]])`],
];

const helpers = 3;
const shared = `exports.Base = class { start() { this.run(); } };
${Array.from({ length: helpers }, (_, at) => `const kept${at} = [];
exports.keep${at} = (value) => { kept${at}.push(value); value[process.env.KEY] = value.run; return Object.assign({}, value); };
exports.use${at} = () => { for (const value of kept${at}) { value.run(); value.inner.run(); value[0](); value.get("a")(); } };`).join("\n")}`;

// Some values reach a helper through a chain of calls, and so in a later wave.
function feeder(random, path) {
  const lines = values.flatMap(([count, value]) =>
    Array.from({ length: random(2 * count + 1) }, () => {
      const chain = `((value) => value)(`.repeat(random(4));
      return `shared.keep${random(helpers)}(${chain}${value()}${")".repeat(chain.split("=>").length - 1)});`;
    }),
  );
  return [`const shared = require("${path}");`, ...shuffled(lines, random)].join("\n");
}

/** The severity of each blocking call, by its feeder and line. `names` gives the feeders' file names. */
function severities(feeders, names, others = {}) {
  const server = `const shared = require("./shared"); ${names.map((name) => `require("./${name}");`).join(" ")}
    require("express")().get("/", () => { shared.use0(); shared.use1(); shared.use2(); });`;
  const files = Object.fromEntries(feeders.map((text, at) => [names[at], text]));
  const { findings } = project({ "package.json": "{}", "server.js": server, "shared.js": shared, ...files, ...others }).json("check", "--no-cache");
  return findings.map(({ file, line, severity }) => `${names.indexOf(file)}:${line} ${severity}`).sort();
}

for (const seed of [11, 23, 47]) {
  const random = randomInts(seed);
  const feeders = Array.from({ length: fileCount }, () => feeder(random, "./shared"));
  const names = feeders.map((_, at) => `${String.fromCharCode(97 + at)}.js`);
  const expected = severities(feeders, names);

  test(`server ${seed} has calls that are followed, and calls that saturation hides`, () => {
    for (const severity of ["warning", "note"]) assert.ok(expected.some((finding) => finding.endsWith(severity)), severity);
  });

  test(`the order of files changes nothing in server ${seed}`, () => {
    assert.deepEqual(severities(feeders, names.toReversed()), expected);
    assert.deepEqual(severities(feeders, shuffled(names, random)), expected);
  });

  test(`tests, scripts and browser code change nothing in server ${seed}`, () => {
    const others = {
      "0.test.js": feeder(random, "./shared"),
      "0/test/helper.js": feeder(random, "../../shared"),
      "0/scripts/seed.js": feeder(random, "../../shared"),
      "0/page.js": `"use client";\n${feeder(random, "../shared")}`,
    };
    assert.deepEqual(severities(feeders, names, others), expected);
  });
}
