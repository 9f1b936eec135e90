import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { project, run } from "../support/project.mjs";
import { errs, server, warns } from "../support/route.mjs";

const app = (more = {}) => project({ "package.json": "{}", "src/app.js": server(warns), ...more });

test("after init, only a new finding fails the run", () => {
  const fresh = app();
  const { status, stdout } = run(["init"], { cwd: fresh.path("src") });
  assert.equal(status, 0);
  assert.match(stdout, /Wrote \.\.\/stallcheck.toml\.\nWrote \.\.\/stallcheck-baseline.json with 1 finding;/);
  assert.equal(fresh.run("--strict").status, 0);
  assert.deepEqual(fresh.write({ "src/app.js": server(warns, errs) }).findings(), ["src/app.js:5 error sync-call"]);
});

test("every setting that the file suggests is accepted", () => {
  const fresh = app({ "table-sizes.csv": "" });
  fresh.run("init");
  const settings = fresh.read("stallcheck.toml").replace(/^#(?=\S)/gm, "");
  assert.match(settings, /^budget = /m);
  assert.equal(fresh.write({ "stallcheck.toml": settings }).run("--strict").status, 0);
});

test("it overwrites nothing", () => {
  const own = { "stallcheck.toml": "budget = 5", "stallcheck-baseline.json": "not even JSON" };
  const kept = app(own);
  assert.match(kept.run("init").stdout, /^Kept stallcheck.toml.*\nKept stallcheck-baseline.json/);
  for (const [name, text] of Object.entries(own)) assert.equal(kept.read(name), text);

  const linked = app();
  fs.symlinkSync("elsewhere.toml", linked.path("stallcheck.toml"));
  assert.match(linked.run("init").stdout, /Kept stallcheck.toml/);
  assert.ok(!fs.existsSync(linked.path("stallcheck.toml")));
});

test("the lines fit the hook and the CI that the repository has", () => {
  const npm = { "package.json": '{"devDependencies": {"stallcheck": "1"}}' };
  for (const [files, advice] of [
    [{}, /\.git\/hooks\/pre-commit.*\n\n {2}stallcheck check\n[^]*In CI/],
    [{ ...npm, ".husky/pre-commit": "", ".gitlab-ci.yml": "" }, /husky.*\n\n {2}npx --no stallcheck check\n[^]*npm ci/],
    [{ ".pre-commit-config.yaml": "", ".github/x": "" }, /entry: stallcheck check\n[^]*check --format github\n/],
  ]) {
    assert.match(app(files).run("init").stdout, advice);
  }
  assert.match(app().commit().run("init", "--root", "src").stdout, / {2}stallcheck check src\n/);
  const odd = app({ "$(a) b/x.js": "" }).commit();
  assert.match(odd.run("init", "--root", "$(a) b").stdout, / {2}stallcheck check PATH_TO_THE_ROOT\n/);
});

test("a folder called init or costs is still checked as a PATH", () => {
  for (const word of ["init", "costs"]) {
    const old = app({ [`${word}/app.js`]: server(errs) });
    const { status, stdout, stderr } = old.run(word);
    assert.deepEqual([status, stdout], [1, old.run("check", word).stdout]);
    assert.match(stderr, /^hint: .* is checked as a PATH/);
    assert.ok(!fs.existsSync(old.path("stallcheck.toml")));
  }
});
