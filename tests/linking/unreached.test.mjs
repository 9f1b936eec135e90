// Silence is visible: what nothing reaches, and settings that match nothing.
import assert from "node:assert/strict";
import test from "node:test";
import { project } from "../support/project.mjs";

const files = {
  "package.json": "{}",
  "server.js": `const { show } = require("./lib/page"); require("express")().get("/", () => show(countries));`,
  "lib/page.js": `exports.show = () => {};`,
  "jobs/[kind]/mail.js": `\nexports.send = () => [1].map(() => require("fs").readFileSync("a"));`,
  "server.test.js": `function unused() {}`,
};

test("the summary gives the share of server functions that are reached", () => {
  const app = project(files);
  const { serverFunctions, reachedFunctions } = app.json("check").summary;
  assert.deepEqual([serverFunctions, reachedFunctions], [4, 2]);
  assert.match(app.run().stdout, /Reached 50% of 4 server functions; `stallcheck entries --unreached`/);
});

test("entries --unreached lists the rest by folder, with a setting that reaches it", () => {
  const app = project(files);
  const [{ entry, ...folder }, ...others] = app.json("entries", "--unreached").unreached;
  const outermost = [{ file: "jobs/[kind]/mail.js", line: 2, name: "send" }];
  assert.deepEqual([folder, others], [{ folder: "jobs/[kind]", functions: 2, unreached: 2, outermost }, []]);
  assert.match(app.run("entries", "--unreached").stdout, /2 of 2 functions\n.*mail\.js:2.* send\n.*`entry`/);
  assert.deepEqual(app.json("entries", "--unreached", "lib").unreached, []);
  assert.deepEqual(app.json("entries", "--unreached", "--entry", entry).unreached, []);
});

test("a size, an entry glob or a model that matches nothing is a problem that leaves the status alone", () => {
  const model = (path) => `version = 1\nlibrary = "own"\n[[api]]\npath = "${path}"\nyields = false\n`;
  const app = project({
    ...files,
    "stallcheck.toml": `entry = ["lib/*.js", "handlers/*.js"]\nmodels = ["models"]\n[sizes]\ncountries = 300\ncontries = 300\n`,
    "models/used.toml": model("express:"),
    "models/typo.toml": model("expres:"),
  });
  assert.deepEqual(app.json("check").problems.map(({ message }) => message), [
    "`contries` in [sizes] matches no variable or field",
    "entry `handlers/*.js` matches no file; globs start at the root",
    "the model `typo.toml` matches nothing in the code",
  ]);
  assert.equal(app.run("--strict").status, 0);
});
