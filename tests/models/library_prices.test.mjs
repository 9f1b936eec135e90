// The models, the benchmarks and the shipped prices must agree, and each way to import a library must find its price.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { loadBenchmarks } from "../../analyzer/harness/scripts/benchmark.mjs";
import { libraryPrices } from "../harness/prices.mjs";
import { project, repository } from "../support/project.mjs";
import { forms } from "./library_forms.mjs";

const read = (...names) => fs.readFileSync(path.join(repository, ...names), "utf8");
const filesIn = (folder, ending) => fs.readdirSync(path.join(repository, folder)).filter((name) => name.endsWith(ending));
const models = filesIn("rules/models", ".toml").map((name) => ({ name, text: read("rules/models", name) }));
const entries = models.flatMap(({ text }) => text.split("[[api]]"));
const costOf = (entry) => /\bcost = "([^"]+)"/.exec(entry)?.[1];
const prices = new Map(libraryPrices().map((price) => [price.key, price]));

test("every benchmark has a shipped price, of the version that is pinned", async () => {
  const keys = [];
  for (const name of filesIn("fixtures/libraries", ".bench.mjs"))
    keys.push(...Object.keys(await loadBenchmarks(path.join(repository, "fixtures/libraries", name))));
  assert.deepEqual([...prices.keys()].sort(), keys.sort());
  const { dependencies } = JSON.parse(read("fixtures/package.json"));
  for (const price of prices.values()) {
    if (price.package !== "node") assert.equal(price.version, dependencies[price.package], price.key);
  }
});

test("every cost that a model names has one price, and every library's price has a model", () => {
  const operations = new Set(read("rules/costs.toml").match(/^[a-z0-9-]+(?= = )/gm));
  const named = new Set(entries.map(costOf).filter(Boolean));
  for (const key of named) assert.notEqual(prices.has(key), operations.has(key), key);
  for (const key of prices.keys()) assert.ok(named.has(key), `no model names ${key}`);
});

test("a model says of a promise what its benchmark saw, and gives a size where its price has only that", () => {
  for (const entry of entries) {
    const price = prices.get(costOf(entry));
    if (!price || !/^work = /m.test(entry)) continue;
    if (price.yields) assert.doesNotMatch(entry, /^yields = false/m);
    if (!/\bover = /.test(entry)) assert.ok(price["fixed-ns"] > 0, entry);
    assert.match(entry, /\binstead = /);
  }
});

/** The shipped models, with each priced call turned into a blocking one whose remedy is its price's key. */
const probes = Object.fromEntries(
  models.map(({ name, text }) => [
    `models/${name}`,
    text.replace(/^(?:work|blocks|pool) = .*\bcost = "([^"]+)".*$/gm, (line, key) =>
      prices.has(key) ? `blocks = { kind = "cpu", instead = "${key}" }` : line,
    ),
  ]),
);

for (const [group, cases] of Object.entries(forms)) {
  test(`${group} are priced in their usual forms`, () => {
    const rows = cases.trim().split("\n").map((row) => row.trim().split(" | "));
    const files = rows.map(([, setUp, call], index) => [
      `case${index}.ts`,
      `import { createServer } from "http"; ${setUp};\ncreateServer(async (a, b) => { ${call}; });`,
    ]);
    const folder = project({ ...probes, ...Object.fromEntries(files), "stallcheck.toml": 'models = ["models"]' });
    const { findings, problems } = folder.json("check", "--rule", "sync-call");
    // Each group of cases uses only a few of the models.
    assert.deepEqual(problems.filter(({ message }) => !message.endsWith("matches nothing in the code")), []);
    const keysIn = (file) => findings.filter((one) => one.file === file).map(({ help }) => help.replace("use ", ""));
    assert.deepEqual(
      rows.map(([, , call], index) => `${keysIn(`case${index}.ts`).sort().join(" ") || "-"} | ${call}`),
      rows.map(([keys, , call]) => `${keys.split(" ").sort().join(" ")} | ${call}`),
    );
  });
}
