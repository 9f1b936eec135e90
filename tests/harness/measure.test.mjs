import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, test } from "node:test";

import { withoutNoise } from "../../analyzer/harness/scripts/scheduler.mjs";
import { project, repository, run, temporaryFolder } from "../support/project.mjs";
import { isRunning, start, until } from "./running.mjs";

const measured = path.join(repository, "fixtures/measured.json");

const server = (work) => `
  const server = require("node:http").createServer((request, response) => {
    if (request.url !== "/health") { ${work} }
    response.end("ok");
  });
  server.listen(0, "127.0.0.1", () => console.log("listening on port", server.address().port));`;

// Spends CPU time, not time by the clock, so that a busy machine cannot make it look like noise.
const burn = (ms) => `const from = process.cpuUsage(); const used = () => process.cpuUsage(from);
  while (used().user + used().system < ${ms * 1000}) for (let i = 0; i < 1e5; i++);`;

const fixture = (blocking, fixed, more = "") => ({
  "mine/case/fixture.toml": `sizes = [1]\nrequest = "GET /work"\n${more}`,
  "mine/case/blocking.cjs": server(blocking),
  "mine/case/fixed.cjs": server(fixed),
});

test("a fixture of the user's own is confirmed", () => {
  const { version, fixtures } = project(fixture(burn(600), "")).json("measure", "mine");
  assert.equal(version, 1);
  const [{ name, rule, language, blockingMs, fixedMs, verdict, reason }] = fixtures;
  assert.deepEqual([name, rule, language, verdict], ["mine/case", "mine", "js", "confirmed"], reason);
  assert.ok(blockingMs > 300 && fixedMs < blockingMs / 5);
});

test("a fix that still blocks is refuted", () => {
  const { status, stdout, stderr } = project(fixture(burn(120), burn(120))).run("measure", ".", "--budget", "20");
  assert.equal(status, 1);
  assert.match(stdout, /`fixed` still stalls for .*0 confirmed, 1 refuted/s);
  assert.match(stderr, /\[1\/1\] mine\/case: refuted/);
});

test("a program that never yields is stopped", () => {
  const [result] = project(fixture("for (;;);", "", "deadline-ms = 400")).json("measure", ".").fixtures;
  assert.deepEqual([result.stopped, result.blockingMs, result.exponent], [true, 400, null]);
});

test("a stall that outlasts the server's patience with idle connections is measured whole", () => {
  // Node waits a second longer than `keepAliveTimeout`. The pause lets a ping's answer start that wait.
  const stall = `server.keepAliveTimeout = 1;
    return setTimeout(() => server.getConnections(() => {
      for (const end = Date.now() + 1500; Date.now() < end; );
      response.end("ok");
    }), 200);`;
  const [{ blockingMs, reason }] = project(fixture(stall, "", "watch-ms = 100")).json("measure", ".").fixtures;
  assert.ok(blockingMs > 1000, reason);
});

test("a form that crashes is quoted, and hides no other fixture", () => {
  const folder = project({
    ...fixture("throw new Error('out of tea');", ""),
    "mine/other/fixture.toml": "sizes = [1]\nwatch-ms = 5",
    "mine/other/blocking.cjs": server(""),
    "mine/other/fixed/server.cjs": server(""),
  });
  const { status, stdout } = folder.run("measure", ".", "--budget", "10000");
  assert.equal(status, 2);
  assert.match(stdout, /mine\/case: could not run: `blocking` at size 1: the server ended with status 1.*out of tea/s);
  assert.match(stdout, /mine\/other .* refuted/);
});

describe("nothing is left behind", () => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGKILL"]) {
    test(`after ${signal}`, async () => {
      const temporary = temporaryFolder();
      const folder = project(
        fixture(
          `const child = require("node:child_process").spawn("sleep", ["60"]);
           require("node:fs").writeFileSync(__dirname + "/pids", process.pid + " " + child.pid + "\\n");
           for (const end = Date.now() + 60000; Date.now() < end; );`,
          "",
        ),
      );
      const running = start(["measure", folder.root], { env: { TMPDIR: temporary } });
      await until(() => fs.existsSync(folder.path("mine/case/pids")) && folder.read("mine/case/pids").endsWith("\n"));
      const pids = folder.read("mine/case/pids").trim().split(" ");
      assert.ok(pids.every(isRunning));
      process.kill(-running.child.pid, signal);
      const [status] = await running.ended;
      await until(() => !pids.some(isRunning));
      if (signal === "SIGKILL") return;
      assert.equal(status, 128 + os.constants.signals[signal]);
      assert.deepEqual(fs.readdirSync(temporary), []);
    });
  }
});

test("a missing tool is named", () => {
  const withoutNode = run(["measure"], { env: { PATH: temporaryFolder() } });
  assert.equal(withoutNode.status, 2);
  assert.match(withoutNode.stderr, /needs Node\.js/);
  const withoutCompiler = run(["measure", "--language", "cxx", "--rule", "busy-wait"], {
    env: { CXX: "no-such-compiler" },
  });
  assert.equal(withoutCompiler.status, 2);
  assert.match(withoutCompiler.stderr, /there is no C\+\+ compiler: `no-such-compiler`/);
  const folder = project({
    "fixture.toml": 'sizes = [1]\nrequest = "x"\nheaders = ["no/such.h"]',
    "blocking.cpp": "",
    "fixed.cpp": "",
  });
  assert.match(folder.run("measure", ".").stdout, /cannot find <no\/such\.h>/);
});

test("a C++ fixture is compiled and answers in lines", () => {
  const folder = project({ "fixture.toml": 'sizes = [150]\nrequest = "{size}"\nprotocol = "lines"\nflags = ["-luv"]' });
  for (const form of ["blocking.cpp", "fixed.cpp"]) {
    fs.copyFileSync(path.join(repository, "fixtures/sync-call/libuv-sleep", form), folder.path(form));
  }
  const [result] = folder.json("measure", ".", "--budget", "120").fixtures;
  assert.equal(result.language, "cxx");
  assert.ok(result.blockingMs > result.fixedMs);
});

test("a malformed fixture is refused with its cause", () => {
  const cases = [
    [{ "mine/case/fixture.toml": 'sizes = [2, 1]\nrequest = "GET /"' }, /fixture\.toml:1: `sizes` must be/],
    [{ "mine/case/fixture.toml": "sizes = [1]\nrequets = 1" }, /fixture\.toml:2: unknown key `requets`/],
    [{ "mine/case/fixture.toml": "sizes = [1]" }, /give a `request`/],
    [{ "mine/case/fixed-other.cpp": "" }, /all be in one language/],
    [{ "mine/case/blocking.mjs": "" }, /needs one form named `blocking`/],
  ];
  for (const [files, cause] of cases) {
    const { status, stderr } = project({ ...fixture("", ""), ...files }).run("measure", ".");
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
  assert.match(project().run("measure", ".").stderr, /no fixture\.toml was found/);
  assert.match(project().run("measure", "absent").stderr, /cannot read absent/);
});

test("stored results read back unchanged, and damaged ones are refused", () => {
  assert.equal(run(["measure", "--from", measured, "--format", "json"]).stdout, fs.readFileSync(measured, "utf8"));
  const { status, stderr } = project({ "old.json": '{"version": 1}' }).run("measure", "--from", "old.json");
  assert.equal(status, 2);
  assert.match(stderr, /old\.json is not what/);
});

test("stored text cannot add lines of its own to the table", () => {
  const results = JSON.parse(fs.readFileSync(measured, "utf8"));
  Object.assign(results.fixtures[0], { reason: "slow\nforged", output: "first\nforged", name: "a\nforged" });
  results.machine = "b\nforged";
  const { stdout } = project({ "run.json": JSON.stringify(results) }).run("measure", "--from", "run.json");
  assert.doesNotMatch(stdout, /^\s*forged/m);
  assert.match(stdout, /: slow\S+forged\n {2}\| first\n {2}\| forged\n/);
});

test("the page stands alone, plots every form, and keeps text as text", () => {
  const results = JSON.parse(fs.readFileSync(measured, "utf8"));
  results.fixtures[0].summary = results.fixtures[0].name = results.fixtures[0].unit = '"><script>\x1b[2J';
  const folder = project({ "run.json": JSON.stringify(results) });
  const page = folder.run("measure", "--from", "run.json", "--format", "html").stdout;
  assert.doesNotMatch(page, /<script|src=|href=|url\(|nan|inf\b/);
  assert.equal(page.match(/<polyline/g).length, results.fixtures.flatMap(({ curves }) => curves).length);
  assert.equal(page.match(/<line class="budget"/g).length, results.fixtures.length);
  assert.ok(!folder.run("measure", "--from", "run.json").stdout.includes("\x1b"));
});

test("explain shows the measured before and after", () => {
  assert.match(run(["explain", "nested-loop"]).stdout, /At 50,000 items: [\d,]+ ms before the fix, [\d.]+ ms with map/);
});

test("calibration writes every key, in a file that a project can use", () => {
  // A stand-in for Node keeps this quick; the benchmark times the real operations.
  const folder = project({
    "bin/node": '#!/bin/sh\ncase "$1" in *machine.cjs) printf "a test";; *) echo 1234.5;; esac',
  });
  fs.chmodSync(folder.path("bin/node"), 0o755);
  const { status, stdout } = run(["measure", "--calibrate"], { env: { PATH: folder.path("bin") } });
  assert.equal(status, 0);
  const [js, cxx] = stdout.split("\n[cxx]\n");
  const shipped = fs.readFileSync(path.join(repository, "rules/costs.toml"), "utf8").split("\n[cxx]\n");
  const keysOf = (text) => text.match(/^[a-z0-9-]+(?= = )/gm);
  assert.deepEqual(js.match(/^[a-z0-9-]+(?= = \{ ns = 1230 \})/gm), keysOf(shipped[0]));
  assert.match(js, /^# Measured on a test\.$/m);
  assert.match(cxx, /^# pair was not measured/m);
  assert.equal(
    folder.write({ "costs.toml": stdout, "stallcheck.toml": 'costs = "costs.toml"', "a.js": "" }).run("check").status,
    0,
  );

  const scripts = ["operations.mjs", "operations.cpp"].map((name) =>
    fs.readFileSync(path.join(repository, "analyzer/harness/scripts", name), "utf8"),
  );
  for (const key of keysOf(shipped[0])) assert.match(scripts[0], new RegExp(`^  "?${key}"?[(:]`, "m"));
  for (const key of keysOf(shipped[1])) assert.ok(scripts[1].includes(`key == "${key}"`), key);
});

test("noise is taken off a wait only as far as other programs ran", () => {
  const idle = { ranMs: 0, queuedMs: 0 };
  const queued = { ms: 300, server: { ranMs: 100, queuedMs: 200 }, client: idle };
  assert.equal(withoutNoise(queued, { busyCores: 1.5, cores: 2 }), 100);
  assert.equal(withoutNoise(queued, { busyCores: 0, cores: 2 }), 300);
  const asleep = { ms: 300, server: idle, client: idle };
  assert.equal(withoutNoise(asleep, { busyCores: 1, cores: 2 }), 150);
  assert.equal(withoutNoise(asleep, { busyCores: 0, cores: 2 }), 300);
});
