// `measure --calibrate --libraries`, on packages that the tests write themselves.
import assert from "node:assert/strict";
import { test } from "node:test";

import { project } from "../support/project.mjs";
import { libraryPrices } from "./prices.mjs";

// Spends CPU time, not time by the clock, so that a busy machine changes nothing.
const acme = {
  "node_modules/acme/package.json": '{ "version": "1.2.3" }',
  "node_modules/acme/index.js": `
    exports.render = async (text) => {
      const micros = text.startsWith("[") ? text.length ** 2 / 10 : text.length * 10;
      for (const from = process.cpuUsage(); ; ) {
        const { user, system } = process.cpuUsage(from);
        if (user + system >= micros) return;
      }
    };`,
};

const calibrate = (folder, ...more) => folder.run("measure", "--calibrate", "--libraries", "bench", ...more);

test("a user's library is priced, and `check` judges by that price", () => {
  const folder = project({
    ...acme,
    "bench/acme.bench.mjs": `export default {
      "acme-render": {
        imports: "acme",
        call: ({ render }) => render,
        input: (size) => "a".repeat(size),
        worst: { brackets: (size) => "[".repeat(size) },
      },
    };`,
    "acme.toml": `library = "acme"
      [[api]]
      path = "acme:render"
      work = { kind = "heavy", over = "arg0", cost = "acme-render" }`,
    "stallcheck.toml": 'models = ["acme.toml"]\ncosts = "costs.toml"',
    "server.js": `require("express")().post("/", (req) => require("acme").render(req.body.text));`,
  });
  assert.equal(calibrate(folder, "--output", "costs.toml").status, 0);
  const [price] = libraryPrices(folder.read("costs.toml"));
  assert.deepEqual([price.version, price.yields, price.shape], ["1.2.3", false, "brackets"]);
  assert.ok(price["worst-exponent"] > (price.exponent ?? 1));
  assert.deepEqual(folder.findings(), ["server.js:1 error heavy-call"]);
});

test("a benchmark that lacks its package, throws or hangs is skipped with the reason", () => {
  const folder = project({
    ...acme,
    "bench/some.bench.mjs": `export default {
      absent: { imports: "not-here", call: () => () => {} },
      throws: { call: () => () => { throw new Error("out of tea"); } },
      hangs: { deadlineMs: 300, call: () => () => { for (;;); } },
      fine: { imports: "acme", call: ({ render }) => () => render("a") },
    };`,
  });
  const { status, stdout } = calibrate(folder);
  assert.equal(status, 0);
  assert.match(stdout, /# absent was skipped, since `not-here` is not installed/);
  assert.match(stdout, /# throws was skipped, since .*out of tea/);
  assert.match(stdout, /# hangs was skipped, since it was stopped/);
  assert.deepEqual(libraryPrices(stdout).map(({ key }) => key), ["fine"]);
  assert.doesNotMatch(calibrate(folder, "--package", "acme").stdout, /skipped/);
  assert.match(calibrate(folder, "--package", "other").stderr, /no benchmark is of the package `other`/);
});

test("a mistake in a benchmark is named", () => {
  const { status, stderr } = calibrate(project({ "bench/a.bench.mjs": "export default { a: { call() {}, inputs() {} } };" }));
  assert.equal(status, 2);
  assert.match(stderr, /a\.bench\.mjs: `a` has the unknown key "inputs"/);
});
