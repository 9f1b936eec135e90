import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { setTimeout } from "node:timers/promises";
import { environment, program, project, run, temporaryFolder } from "../support/project.mjs";
import { acrossFiles, errs, server, warns } from "../support/route.mjs";

test("only what the commit did not have is reported, and the repository is left alone", () => {
  const app = project({
    "server/stallcheck.toml": "",
    "server/a.js": server(warns),
    "server/old.js": server(errs),
  }).commit();
  app.git("mv", "server/old.js", "server/moved.js");
  app.write({ "server/a.js": "\n" + server(errs, warns), "server/b.js": server(warns) });
  const status = app.git("status", "--porcelain");
  const index = fs.readFileSync(app.path(".git/index"));
  assert.deepEqual(app.findings("server", "--since", "HEAD"), ["a.js:5 error sync-call", "b.js:4 warning sync-call"]);
  assert.equal(app.json("server", "--since", "HEAD").summary.baselined, 2);
  assert.deepEqual([fs.readFileSync(app.path(".git/index")), app.git("status", "--porcelain")], [index, status]);
});

test("a new route to an old helper is caught", () => {
  const app = project({ ...acrossFiles, "app.js": server() })
    .commit()
    .write(acrossFiles)
    .commit();
  assert.deepEqual(app.findings("--since", "HEAD~"), ["lib/load.js:3 warning sync-call"]);
  assert.deepEqual(app.findings("--since", "HEAD"), []);
});

test("imports are resolved as the commit configured them", () => {
  const tsconfig = (folder) => JSON.stringify({ compilerOptions: { paths: { "@load": [`./${folder}/load.js`] } } });
  const app = project({
    ...acrossFiles,
    "app.js": server('require("@load").load();'),
    "tsconfig.json": tsconfig("lib"),
  });
  app.commit().git("mv", "lib", "core");
  app.write({ "tsconfig.json": tsconfig("core") });
  assert.deepEqual([app.findings(), app.findings("--since", "HEAD")], [["core/load.js:3 warning sync-call"], []]);
});

test("it works beside a baseline", () => {
  const app = project({ "app.js": server(warns) });
  app.run("baseline");
  app
    .write({ "app.js": server(warns, errs) })
    .commit()
    .write({ "app.js": server(warns, errs, warns) });
  assert.deepEqual(app.findings("--since", "HEAD"), ["app.js:6 warning sync-call"]);
});

test("an unknown commit, or no repository, gives status 2", () => {
  const app = project({ "app.js": server() });
  assert.match(app.run("--since", "main").stderr, /in no git repository/);
  const { status, stderr } = app.commit().run("--since", "origin/main");
  assert.equal(status, 2);
  assert.match(stderr, /cannot find the commit `origin\/main`/);
});

const withoutClang = !fs.existsSync(path.join(path.dirname(program), "stallcheck-cxx"));

test("C is compared, and read from standard input, with the flags of its build", { skip: withoutClang }, () => {
  const source = (...statements) => `#include <uv.h>
#include <unistd.h>
#include "generated.h"
static void tick(uv_timer_t* timer) {
${statements.join("\n")}
}
int main(void) {
  uv_timer_t timer;
  uv_timer_init(uv_default_loop(), &timer);
  uv_timer_start(&timer, tick, PERIOD, PERIOD);
  return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
`;
  const app = project({
    ".gitignore": "build",
    "src/main.c": source("sleep(1);"),
    "build/gen/generated.h": "#define PERIOD 9",
  });
  const command = { directory: app.path("build"), file: app.path("src/main.c"), command: "cc -Igen -c ../src/main.c" };
  app.write({ "build/compile_commands.json": JSON.stringify([command]) }).commit();
  const edited = source("usleep(900000);", "sleep(1);");
  const linesOf = ({ findings, problems }) => [findings.map(({ line }) => line), problems];

  const unsaved = run(["--stdin-filename", "src/main.c", "--format", "json"], { cwd: app.root, input: edited });
  assert.deepEqual(linesOf(JSON.parse(unsaved.stdout)), [[5, 6], []]);
  assert.deepEqual(linesOf(app.write({ "src/main.c": edited }).json("--since", "HEAD")), [[5], []]);
});

test("a work tree or another repository inside the project brings nothing new", () => {
  const app = project({ "app.js": server(warns) }).commit();
  app.git("worktree", "add", "--quiet", "trees/feature");
  assert.deepEqual([app.findings(), app.findings("--since", "HEAD")], [["app.js:4 warning sync-call"], []]);
  app.write({ "other/app.js": server(errs) }).git("init", "--quiet", "other");
  assert.deepEqual([app.findings().length, app.findings("--since", "HEAD")], [2, []]);
});

test("a partial clone fetches the sources that it lacks at once, and nothing else", () => {
  const files = (...statements) => Object.fromEntries(["a.js", "b.js", "c.js", "notes.md"].map((name) => [name, `// ${name}\n${server(...statements)}`]));
  const origin = project(files(warns)).commit().write(files(warns, errs)).commit();
  origin.git("config", "uploadpack.allowFilter", "true");
  const cloned = () => {
    const clone = project();
    clone.git("clone", "--quiet", "--filter=blob:none", `file://${origin.root}`, ".");
    return clone;
  };
  const [app, offline] = [cloned(), cloned()];
  const packs = () => fs.readdirSync(app.path(".git/objects/pack")).filter((name) => name.endsWith(".pack")).length;
  const before = packs();
  assert.deepEqual(app.findings("--since", "HEAD~"), ["a.js", "b.js", "c.js"].map((name) => `${name}:6 error sync-call`));
  assert.equal(packs(), before + 1);
  assert.deepEqual(app.git("rev-list", "--objects", "--missing=print", "HEAD").match(/^\?.*\n/gm), [`?${origin.git("rev-parse", "HEAD~:notes.md")}`]);

  offline.git("remote", "set-url", "origin", offline.path("gone"));
  const { status, stderr } = offline.run("--since", "HEAD~");
  assert.equal(status, 2);
  assert.match(stderr, /partial clone.*`git diff --stat \w+` fetches them/);
});

test("code that moves and leaves a re-export behind is not new, but a copy is", () => {
  const helper = acrossFiles["lib/load.js"];
  const forward = 'module.exports = { ...require("../core") };\n';
  const app = project(acrossFiles).commit();
  const since = (...paths) => app.findings(...paths, "--since", "HEAD");
  app.write({ "core/index.js": 'module.exports = require("./load");', "core/load.js": helper, "lib/load.js": forward });
  assert.deepEqual([app.findings(), since(), since("core")], [["core/load.js:3 warning sync-call"], [], []]);
  app.write({ "lib/load.js": `${forward}module.exports.other = () => {};` });
  assert.deepEqual(since(), []);
  app.write({ "lib/load.js": `${helper}require("express")().get("/", require("../core").load);` });
  assert.deepEqual([since(), since("core")], Array(2).fill(["core/load.js:3 warning sync-call"]));
});

test("a signal leaves no temporary folder", async () => {
  for (const signal of ["SIGINT", "SIGTERM"]) {
    const [app, temporary] = [project({ "main.c": "" }), temporaryFolder()];
    // The database is copied into that folder, and reading it lasts until this pipe is closed.
    const database = app.path("compile_commands.json");
    execFileSync("mkfifo", [database]);
    const pipe = await fs.promises.open(database, "r+");
    const child = spawn(program, ["--stdin-filename", "main.c", "-p", "."], { cwd: app.root, env: { ...environment, TMPDIR: temporary } });
    child.stdin.end("#include <uv.h>\n");
    while (fs.readdirSync(temporary).length === 0 && child.exitCode === null) await setTimeout(10);
    assert.equal(fs.readdirSync(temporary).length, 1);
    child.kill(signal);
    const [, ending] = await once(child, "exit");
    await pipe.close();
    assert.deepEqual([ending, fs.readdirSync(temporary)], [signal, []]);
  }
});
