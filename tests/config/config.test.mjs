import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { project, repository } from "../support/project.mjs";
import { acrossFiles, errs, server, warns } from "../support/route.mjs";

const app = project({
  "a.js": server(warns, errs),
  "admin/b.js": server(warns),
  "lib/load.js": acrossFiles["lib/load.js"],
});
const configured = (toml) => app.write({ "stallcheck.toml": toml });

// Of readFileSync and execSync in a.js, readFileSync in admin/, and a call with no known caller.
function levels(toml, ...args) {
  const { findings } = configured(toml).json(...args);
  const at = (place) => findings.find(({ file, line }) => `${file}:${line}` === place)?.severity ?? "-";
  return ["a.js:4", "a.js:5", "admin/b.js:4", "lib/load.js:3"].map(at).join(" ");
}

test("levels are set by rule, API, kind of entry point and path", () => {
  const off = '[rules]\nsync-call = "off"\n';
  const admin = '[[overrides]]\npaths = ["admin"]\n';
  for (const [toml, expected] of [
    ["", "warning error warning note"],
    ['[rules]\nsync-call = "error"', "error error error note"],
    [off, "- - - -"],
    ['[apis]\n"fs.readFileSync" = "off"', "- error - -"],
    ['[rules]\nsync-call = "note"\n[apis]\nfs.readFileSync = "error"', "error note error note"],
    ['[entry-kinds]\nhttp = "warning"', "warning warning warning note"],
    ['[entry-kinds]\nhttp = "error"\nlambda = "off"', "warning error warning note"],
    [`${admin}level = "note"`, "warning error note note"],
    [`${admin}rules = ["nested-loop"]\nlevel = "off"`, "warning error warning note"],
    [`${admin}level = "off"\n${admin}entry-kinds = ["http"]\nlevel = "error"`, "warning error error note"],
    [`${off}${admin}level = "warning"`, "- - - -"],
    [`${off}${admin}rules = ["sync-call"]\nlevel = "warning"`, "- - warning -"],
    ['exclude = ["admin"]\nentry = ["lib/*.js"]', "warning error - warning"],
    ['\ufeff# note\r\nlevel = "error"\r\n', "- error - -"],
  ]) {
    assert.equal(levels(toml), expected, toml);
  }
  assert.equal(levels(off, "--rule", "sync-call"), "warning error warning note");
});

test("the command line wins over the file", () => {
  assert.equal(configured('fail-on = "never"').run().status, 0);
  assert.equal(app.run("--fail-on", "error").status, 1);
  assert.equal(app.write({ "ci.toml": "" }).run("--config", "ci.toml").status, 1);
});

test("the budget, declared sizes and costs reach the analysis", () => {
  const growing = server("countries.push(req.query.name);", "countries.filter((one) => countries.includes(one + 1));");
  const service = project({ "app.js": growing + "const countries = [];\n" });
  const loop = (toml) => service.write({ "stallcheck.toml": toml }).json("--rule", "nested-loop").findings[0];
  const size = loop("").cost.budgetReachedAt;
  assert.ok(loop("budget = 1").cost.budgetReachedAt < size);
  assert.equal(loop("[sizes]\ncountries = 300"), undefined);
  assert.ok(loop('[sizes]\ncountries = { max = 300, paths = ["other"] }'));
  service.write({ "slow.toml": "[js]\nscan-value = { ns = 2000 }" });
  assert.ok(loop('costs = "slow.toml"').cost.budgetReachedAt < size);
});

test("the project's own models are read, from files or folders", () => {
  const model =
    'version = 1\nlibrary = "acme"\n[[api]]\npath = "acme:load"\nblocks = { kind = "file", instead = "`fetch`" }\n';
  const service = project({ "app.js": server('require("acme").load();'), "models/acme.toml": model });
  assert.deepEqual(service.findings(), []);
  for (const models of ["models", "models/acme.toml"]) {
    assert.deepEqual(service.write({ "stallcheck.toml": `models = ["${models}"]` }).findings(), [
      "app.js:4 warning sync-call",
    ]);
  }
  const { status, stderr } = service.write({ "models/acme.toml": model + "stray = 1\n" }).run();
  assert.equal(status, 2);
  assert.match(stderr, /acme.toml:6/);
});

test("a fault is named with its line, and gives status 2", () => {
  for (const [toml, message] of [
    ["\nbugdet = 50", "2: unknown key `bugdet`; did you mean `budget`?"],
    ['budget = "50ms"', "1: `budget` must be a number above 0"],
    ["budget = nan", "1: `budget` must be a number above 0"],
    ['strict = "yes"', "1: `strict` must be true or false"],
    ['exclude = "dist"', "1: `exclude` must be a list"],
    ['exclude = [\n"a",\n"!b"]', "3: the glob `!b` is negated"],
    ['fail-on = "note"', "1: unknown level `note`"],
    ['[rules]\nsync_call = "off"', "2: unknown rule `sync_call`; did you mean `sync-call`?"],
    ["[rules]\nsync-call = false", "2: `sync-call` must be a level"],
    ['[entry-kinds]\nlamda = "off"', "2: unknown kind of entry point `lamda`; did you mean `lambda`?"],
    ['[overrides]\nlevel = "off"', "1: `overrides` must be a list; write [[overrides]]"],
    ['\n[[overrides]]\npaths = ["a"]', "2: an override needs a `level`"],
    ['[[overrides]]\npath = ["a"]', "2: unknown key `path`; did you mean `paths`?"],
    ["[sizes]\ncountries = -1", "2: `countries` must be a number above 0"],
    ['models = ["none.toml"]', "none.toml does not exist"],
    [`[${"a.".repeat(200_000)}a]`, "1: the line has more than the limit"],
    ["\n\n[rules", "3: not valid TOML"],
    [Buffer.from("\ufeffbudget = 5", "utf16le"), "save it as UTF-8"],
  ]) {
    const { status, stderr } = configured(toml).run();
    assert.equal(status, 2, toml);
    assert.ok(stderr.includes("stallcheck.toml") && stderr.includes(message), stderr);
  }
});

test("the example in docs/configuration.md is accepted", () => {
  const [, example] = fs
    .readFileSync(path.join(repository, "docs/configuration.md"), "utf8")
    .match(/```toml\n([^]*?)```/);
  assert.equal(configured(example).run("--fail-on", "never").status, 0);
});
