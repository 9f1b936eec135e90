import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { environment, program, project, run } from "../support/project.mjs";
import { acrossFiles, server, warns } from "../support/route.mjs";

const blocking = server(warns);
const minified = blocking.replaceAll("\n", "") + "function f(a){return a+1};".repeat(200);
const serversAt = (...names) => Object.fromEntries(names.map((name) => [name, blocking]));
const filesOf = (report) => report.findings.map(({ file }) => file);

test("the root is the nearest stallcheck.toml, else the git top level, else package.json, else PATH's folder", () => {
  const app = project({ "a/b/c/app.js": blocking });
  const nameOfFile = (...args) => filesOf(app.json("a/b/c/app.js", ...args))[0];
  assert.equal(nameOfFile(), "app.js");
  app.write({ "a/b/package.json": "{}" });
  assert.equal(nameOfFile(), "c/app.js");
  app.commit();
  assert.equal(nameOfFile(), "a/b/c/app.js");
  app.write({ "a/stallcheck.toml": "" });
  assert.equal(nameOfFile(), "b/c/app.js");
  assert.equal(nameOfFile("--root", "a/b"), "c/app.js");
});

test("PATH filters the report and not the analysis", () => {
  const app = project({ ...acrossFiles, "other.js": server(), "lib.js": server() });
  for (const path of ["app.js", "lib", "lib/", "./lib/load.js"]) {
    assert.deepEqual(app.findings(path), ["lib/load.js:3 warning sync-call"], path);
  }
  assert.deepEqual(app.findings("other.js", "lib.js"), []);
});

test("only PATH's languages are analysed", () => {
  const { summary, problems } = project({ "package.json": "{}", "web/app.js": blocking, "addon.c": "not C" }).json(
    "web",
  );
  assert.deepEqual([summary.files, problems], [1, []]);
});

const skipped = ["dist/deep/app.js", "node_modules/x/app.js", "app.d.ts", "app.min.js", "generated/app.js"];
const cluttered = project({
  ...serversAt("app.js", ...skipped),
  "bundle.js": minified,
  ".gitignore": "dist/\n",
  "stallcheck.toml": 'exclude = ["generated"]',
}).commit();

test("the search skips what is ignored, installed, declared, minified or excluded", () => {
  const report = cluttered.json();
  assert.deepEqual([filesOf(report), report.summary.files, report.summary.minifiedFiles], [["app.js"], 1, 1]);
  assert.deepEqual(cluttered.findings("--exclude", "app.*"), []);
});

test("what is named is read all the same, unless --force-exclude is given", () => {
  const folders = ["dist", "dist/deep", "node_modules/x", "generated"];
  for (const path of [...skipped, "bundle.js", ...folders]) {
    assert.equal(cluttered.json(path).summary.files, 2, path);
    assert.deepEqual(cluttered.findings(path, "--force-exclude"), [], path);
  }
  for (const root of ["dist", "dist/deep"]) {
    const { summary, problems } = cluttered.json("--root", root);
    assert.deepEqual([summary.files, problems], [1, []], root);
  }
});

test("an inner repository has its own ignore rules, and a hook's environment misleads neither", () => {
  const outer = project({ ...serversAt("inner/app.js", "inner/out/app.js"), "inner/.gitignore": "out" });
  outer.git("init", "--quiet");
  outer.git("init", "--quiet", "inner");
  const env = { GIT_DIR: cluttered.path(".git"), GIT_INDEX_FILE: "nowhere", GIT_WORK_TREE: cluttered.root };
  assert.deepEqual(filesOf(JSON.parse(run(["--format", "json"], { cwd: outer.root, env }).stdout)), ["inner/app.js"]);
});

test("a repository's file monitor is not run", () => {
  const app = project({ "app.js": blocking }).commit();
  app.git("config", "core.fsmonitor", "touch ran");
  assert.equal(app.findings().length, 1);
  assert.ok(!fs.existsSync(app.path("ran")));
});

test("without git, the report says that ignored files were read", () => {
  const { stderr } = run([], { cwd: cluttered.root, env: { PATH: "/nonexistent" } });
  assert.match(stderr, /git-ignored files were analysed too, because git could not start/);
});

test("loops, pipes, huge files and odd names hide no other finding", () => {
  const app = project({ ...serversAt("-a.js", "[a,b].js", "folder.js/app.js"), "empty.js": "", "huge.js": "" });
  fs.writeFileSync(Buffer.concat([Buffer.from(app.path("caf")), Buffer.from("\xe9.js", "latin1")]), blocking);
  fs.truncateSync(app.path("huge.js"), 33 << 20);
  fs.symlinkSync(".", app.path("loop"));
  fs.symlinkSync("self.js", app.path("self.js"));
  spawnSync("mkfifo", [app.path("pipe.js")]);
  const report = app.json();
  assert.deepEqual(filesOf(report), ["-a.js", "[a,b].js", "caf\ufffd.js", "folder.js/app.js"]);
  assert.deepEqual(report.problems, [
    { file: "huge.js", line: 1, message: "not analysed: it is larger than the limit of 32 MB" },
  ]);
  assert.deepEqual(filesOf(JSON.parse(app.run("--format=json", "[a,b].js", "--", "-a.js").stdout)), [
    "-a.js",
    "[a,b].js",
  ]);
});

test("unreadable files and folders are problems", () => {
  const app = project(serversAt("app.js", "locked.js", "closed/app.js"));
  for (const name of ["locked.js", "closed"]) fs.chmodSync(app.path(name), 0);
  // Root reads everything, so it gives that right up for this run.
  const asUser = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const [command, ...args] = [...asUser, program, "--format", "json"];
  const report = JSON.parse(spawnSync(command, args, { cwd: app.root, env: environment }).stdout);
  fs.chmodSync(app.path("closed"), 0o700);
  assert.deepEqual(filesOf(report), ["app.js"]);
  assert.deepEqual(
    report.problems.map(({ file, message }) => `${file}: ${message}`),
    ["closed: cannot read the folder: permission denied", "locked.js: not analysed: permission denied"],
  );
});

test("a named file of no known language is a problem, unless Node runs it", () => {
  const app = project({ "README.md": "", www: `#!/usr/bin/env node\n${blocking}` });
  assert.match(app.json("README.md").problems[0].message, /not analysed/);
  assert.equal(app.json("www").summary.files, 1);
});

test("no entry of PATH leads to the project's own git", () => {
  const app = project({ "app.js": blocking }).commit();
  for (const name of ["git", "bin/git"]) {
    app.write({ [name]: `#!/bin/sh\n: > "${app.path("ran")}"\n` });
    fs.chmodSync(app.path(name), 0o755);
  }
  for (const PATH of [`:${process.env.PATH}`, `.:bin:${process.env.PATH}`]) {
    assert.equal(run(["--since", "HEAD"], { cwd: app.root, env: { PATH } }).status, 0);
  }
  assert.match(run([], { cwd: app.root, env: { PATH: "" } }).stderr, /git could not start/);
  assert.ok(!fs.existsSync(app.path("ran")));
});

test("a file among the tests that the server imports, and that is too large, is a problem", () => {
  const folder = project({ "app.js": 'require("./test/data");', "test/data.js": "\n".repeat(34_000_000) });
  assert.deepEqual(folder.json("check").problems.map(({ file }) => file), ["test/data.js"]);
});
