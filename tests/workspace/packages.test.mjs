// Packages that import nothing of each other are analysed, and cached, apart.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, temporaryFolder } from "../support/project.mjs";
import { server, warns } from "../support/route.mjs";

const helper = `const fs = require("fs");\nexports.load = () => ${warns}\n`;
const files = {
  "a/package.json": "{}",
  "a/app.js": server('require("./load").load();'),
  "a/load.js": helper,
  "b/package.json": "{}",
  "b/app.js": server("res.end();"),
  "b/load.js": helper,
};

function cached(folder) {
  const cache = temporaryFolder();
  return (...args) => {
    const warm = folder.run("check", "--root", ".", "--format", "json", "--cache-dir", cache, ...args);
    assert.deepEqual(warm, folder.run("check", "--root", ".", "--format", "json", "--no-cache", ...args));
    return JSON.parse(warm.stdout).findings.map(({ file, severity }) => `${file} ${severity}`);
  };
}

test("a kept outcome follows each edit, new import and option", () => {
  const folder = project(files);
  const check = cached(folder);
  assert.deepEqual(check(), ["a/load.js warning", "b/load.js note"]);
  assert.deepEqual(check(), ["a/load.js warning", "b/load.js note"]);
  assert.deepEqual(check("--entry", "b/load.js"), ["a/load.js warning", "b/load.js warning"]);
  assert.deepEqual(check("--skip-rule", "sync-call"), []);
  assert.deepEqual(check("b"), ["b/load.js note"]);
  folder.write({ "a/app.js": server('require("../b/load").load();') });
  assert.deepEqual(check(), ["a/load.js note", "b/load.js warning"]);
});

test("a kept outcome follows a manifest that changes what a specifier names", () => {
  const folder = project({
    "package.json": "{}",
    "app.js": server('require("./" + "lib").load();'),
    "lib/package.json": '{ "main": "one.js" }',
    "lib/one.js": helper,
    "lib/two.js": helper,
  });
  const check = cached(folder);
  assert.deepEqual(check(), ["lib/one.js warning", "lib/two.js note"]);
  folder.write({ "lib/package.json": '{ "main": "two.js" }' });
  assert.deepEqual(check(), ["lib/one.js note", "lib/two.js warning"]);
});

test("`why` answers from any package, also when its outcome was kept", () => {
  const folder = project(files);
  for (const [place, when] of [["a/load.js:2", /serving/], ["b/app.js:4", /serving/], ["b/load.js:2", /start-up|no known/]]) {
    const answer = folder.json("why", place, "--root", ".");
    assert.match(answer.when, when);
    assert.ok(answer.trace.every((step) => step.file.startsWith(place[0])));
  }
});

test("a bundler's hashed chunks are passed over", () => {
  const slow = "/(a+)+$/.test(a);";
  const folder = project({ "assets/index-C31FH01Q.js": slow, "assets/user-settings.js": slow, "lib/index-C31FH01Q.js": slow });
  const names = folder.json("check").findings.map(({ file }) => file);
  assert.deepEqual(names, ["assets/user-settings.js", "lib/index-C31FH01Q.js"]);
});
