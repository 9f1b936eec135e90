import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { project } from "../support/project.mjs";
import { acrossFiles, errs, server, warns } from "../support/route.mjs";

const file = "stallcheck-baseline.json";
const listed = (app) => JSON.parse(app.read(file)).findings.map((entry) => `${entry.file} ${entry.severity}`);

function baselined(files) {
  const app = project(files);
  assert.equal(app.run("baseline").status, 0);
  return app;
}

test("known findings are counted and left out, wherever their lines move", () => {
  const app = baselined({ "b.js": server(warns), "a.js": server(errs) });
  assert.deepEqual(listed(app), ["a.js error", "b.js warning"]);
  const written = app.read(file);
  app.write({ "b.js": "\n\n" + server("", warns) });
  const { status, stdout } = app.run();
  assert.equal(status, 0);
  assert.match(stdout, /2 baselined/);
  assert.equal(app.findings("--no-baseline").length, 2);
  app.run("baseline");
  assert.equal(app.read(file), written);
});

test("a twin of a known finding is new", () => {
  const app = baselined({ "app.js": server(warns) }).write({ "app.js": server(warns, warns) });
  assert.deepEqual(app.findings(), ["app.js:5 warning sync-call"]);
});

test("a renamed file is known, but a copy is new", () => {
  const app = baselined({ "old.js": server(warns) }).write({ "new.js": server(warns) });
  assert.deepEqual(app.findings(), ["new.js:4 warning sync-call"]);
  fs.rmSync(app.path("old.js"));
  assert.deepEqual([app.findings(), app.findings("new.js"), app.json().summary.staleBaseline], [[], [], 0]);
  app.run("baseline", "--prune");
  assert.deepEqual(listed(app), ["new.js warning"]);
});

test("a rise in severity is new, and another route is not", () => {
  const app = baselined({ ...acrossFiles, "app.js": server() }).write(acrossFiles);
  assert.deepEqual(app.findings(), ["lib/load.js:3 warning sync-call"]);
  app.run("baseline", "--prune");
  assert.deepEqual(listed(app), ["lib/load.js note"]);
  app.run("baseline");
  app.write({ "admin.js": acrossFiles["app.js"] });
  assert.deepEqual([app.findings(), app.findings("admin.js")], [[], []]);
});

test("stale entries are reported, and pruning admits nothing", () => {
  const app = baselined({ "a.js": server(warns), "b.js": server(warns) }).write({ "a.js": server(errs) });
  assert.match(app.run().stdout, /1 finding that no longer exists; drop with `stallcheck baseline --prune`/);
  assert.equal(app.json("b.js").summary.staleBaseline, 0);
  assert.equal(app.json("--skip-rule", "sync-call").summary.staleBaseline, 0);
  assert.match(app.run("baseline", "--prune").stdout, /dropped 1 stale one; left out 1 new one/);
  assert.deepEqual([listed(app), app.findings()], [["b.js warning"], ["a.js:4 error sync-call"]]);
});

test("writing a part keeps the rest", () => {
  const app = baselined({ "a.js": server(warns), "b.js": server(warns) });
  app.write({ "a.js": server(errs), "b.js": server(errs) }).run("baseline", "a.js");
  assert.deepEqual(listed(app), ["a.js error", "b.js warning"]);
});

test("the file may lie elsewhere, and have a byte order mark and CRLF", () => {
  const app = project({ "app.js": server(warns) });
  app.run("baseline", "--baseline", "known.json");
  app.write({ "known.json": "\ufeff" + app.read("known.json").replaceAll("\n", "\r\n") });
  assert.deepEqual([app.findings().length, app.findings("--baseline", "known.json").length], [1, 0]);
});

test("a damaged baseline stops the run and is left as it is", () => {
  for (const [text, message] of [
    ['{"version": 1, "findings": [\n<<<<<<< HEAD\n', /baseline.json:2: a merge conflict/],
    ["", /not valid JSON/],
    ["[]", /not a baseline/],
    ['{"version": 1e999}', /too large/],
    ['{"version": 2, "findings": []}', /version 2 needs a later release/],
    ['{"version": 1, "findings": [{"file": 3}]}', /finding 1 lacks/],
    ["[".repeat(200_000) + "]".repeat(200_000), /not a baseline/],
  ]) {
    const app = project({ "app.js": server(warns), [file]: text });
    for (const command of ["check", "baseline"]) {
      const { status, stderr } = app.run(command);
      assert.equal(status, 2);
      assert.match(stderr, message);
    }
    assert.equal(app.read(file), text);
  }
});
