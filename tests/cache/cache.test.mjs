import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { environment, program, project, randomInts, run, temporaryFolder } from "../support/project.mjs";
import { errs, server, warns } from "../support/route.mjs";

const random = randomInts(7);
const fileCount = 12;

function randomServer() {
  const statements = [
    warns,
    errs,
    `${warns} // stallcheck-ignore sync-call -- small`,
    "/^(a+)+$/.test(req.query.q);",
    `require("./f${random(fileCount)}").help();`,
    "let = (;",
  ];
  const pick = () => statements[random(statements.length)];
  return server(pick(), pick(), pick()) + `exports.help = function help() {\n  ${warns}\n};\n`;
}

const randomProject = () =>
  project(Object.fromEntries(Array.from({ length: fileCount }, (_, n) => [`f${n}.js`, randomServer()])));
const output = (app, ...args) => app.run("--format", "json", ...args);

function packsIn(folder) {
  return fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".stallpack"))
    .map((name) => path.join(folder, name));
}

test("neither the cache nor the thread count changes a byte, through a series of edits", () => {
  const app = randomProject();
  for (let edit = 0; edit < 8; edit++) {
    const expected = output(app, "--no-cache", "--jobs", "1");
    assert.equal(expected.status, 1);
    assert.deepEqual(output(app, "--jobs", `${2 + random(6)}`), expected);
    app.write({ [`f${random(fileCount)}.js`]: randomServer() });
  }
});

test("it is on by default, outside the project", () => {
  const app = randomProject();
  const env = { XDG_CACHE_HOME: temporaryFolder() };
  run(["--no-cache"], { cwd: app.root, env });
  assert.deepEqual(fs.readdirSync(env.XDG_CACHE_HOME), []);
  run([], { cwd: app.root, env });
  assert.deepEqual([packsIn(env.XDG_CACHE_HOME).length, fs.readdirSync(app.root).length], [1, fileCount]);
});

test("it never shows in git status, and serves a checkout elsewhere", () => {
  const app = randomProject().commit();
  const expected = output(app, "--cache-dir", "ci/cache");
  assert.equal(app.git("status", "--porcelain"), "");
  assert.ok(!fs.readFileSync(packsIn(app.root)[0]).includes(app.root));

  const copy = project();
  fs.cpSync(app.root, copy.root, { recursive: true });
  assert.deepEqual(output(copy, "--cache-dir", "ci/cache"), expected);
  const withCode = packsIn(copy.root).filter((pack) => fs.readFileSync(pack).includes("readFileSync"));
  assert.equal(withCode.length, 1, "a miss would have stored a module or a finding again");
});

test("a damaged or unwritable cache costs only time", () => {
  const app = randomProject();
  const folder = temporaryFolder();
  const expected = output(app, "--cache-dir", folder);
  const flip = (bytes) => bytes.map((byte) => (random(500) === 0 ? ~byte : byte));
  for (const damage of [flip, (bytes) => bytes.subarray(0, random(bytes.length)), () => "", flip]) {
    for (const pack of packsIn(folder)) fs.writeFileSync(pack, damage(fs.readFileSync(pack)));
    assert.deepEqual(output(app, "--cache-dir", folder), expected);
  }
  assert.deepEqual(output(app, "--cache-dir", "f0.js/cache"), expected);
});

test("runs in parallel, some of them killed, agree", async () => {
  const app = randomProject();
  const folder = temporaryFolder();
  const expected = output(app, "--no-cache");
  const runs = Array.from({ length: 8 }, async (_, index) => {
    const child = spawn(program, ["--format", "json", "--cache-dir", folder], { cwd: app.root, env: environment });
    const chunks = [];
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    const closed = once(child, "close");
    if (index % 2 === 1) await sleep(random(60)).then(() => child.kill("SIGKILL"));
    await closed;
    if (index % 2 === 0) assert.equal(Buffer.concat(chunks).toString(), expected.stdout);
  });
  await Promise.all(runs);
  assert.deepEqual(output(app, "--cache-dir", folder), expected);
});

test("a file that changes between its stamp and its reading is named, and gets no stale finding", async () => {
  const app = project({ "app.js": server(warns) });
  const args = ["--cache-dir", temporaryFolder()];
  await sleep(200); // until the stamp counts
  assert.match(app.run(...args).stdout, /sync-call/);
  // A schema is read after the scripts' stamps, so a pipe in its place holds the run there.
  execFileSync("mkfifo", [app.path("schema.prisma")]);
  const opened = fs.promises.open(app.path("schema.prisma"), "w");
  await sleep(200);
  const child = spawn(program, args, { cwd: app.root, env: environment });
  const [errors, closed] = [child.stderr.toArray(), once(child, "close")];
  const pipe = await opened;
  app.write({ "app.js": "" });
  await pipe.close();
  assert.deepEqual(await closed, [2, null]);
  assert.equal((await errors).join(""), "stallcheck: app.js changed while it was being checked; run again\n");
});
