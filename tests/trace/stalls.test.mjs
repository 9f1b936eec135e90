import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import ts from "typescript";

import { isRunning, start, until } from "../harness/running.mjs";
import { project, run, temporaryFolder } from "../support/project.mjs";
import { BUDGET, TRACE, WORK, places, trace } from "./tracing.mjs";

test("stalls are tied to findings, the unpredicted come first, and start-up stands apart", () => {
  const folder = project({
    "server.js": `const { execSync } = require("node:child_process");
const http = require("node:http");
${WORK}
const server = http.createServer((request, response) => {
  if (request.url === "/other") work();
  else execSync("sleep 0.8");
  response.end();
});
work();
setTimeout(() => {
  work();
  server.listen(0, "127.0.0.1", async () => {
    const get = (path) => new Promise((resolve) => http.get({ host: "127.0.0.1", port: server.address().port, path }, resolve));
    await get("/");
    await get("/other");
    process.exit();
  });
}, 50);`,
  });
  const { status, stderr, stalls, startup, findings, loop } = trace(folder, "node", "server.js");
  assert.deepEqual([status, stderr], [1, ""]);
  assert.equal(stalls.length, 2);
  const [surprise, predicted] = stalls;
  assert.deepEqual([surprise.fingerprint, places(surprise)], [null, ["server.js:5", "server.js:8"]]);
  assert.deepEqual([predicted.call, places(predicted)], ["execSync", ["server.js:9"]]);
  const finding = findings.find(({ rule }) => rule === "sync-call");
  assert.deepEqual([predicted.fingerprint, predicted.durationMs], [finding.fingerprint, finding.observedMs]);
  assert.ok(startup.some((stall) => places(stall).includes("server.js:12")));
  assert.ok(startup.some((stall) => places(stall).includes("server.js:14")));
  assert.ok(loop.maxMs >= predicted.durationMs && loop.p99Ms <= loop.maxMs && loop.utilisation > 0.2);
});

test("start-up alone, and waiting, leave the status at 0", () => {
  const { status, stderr } = project({ "a.js": `${WORK}\nwork();\nsetTimeout(() => {}, 700);` }).run(
    "trace",
    ...BUDGET,
    "--",
    "node",
    "a.js",
  );
  assert.equal(status, 0);
  assert.match(stderr, /1 stall at start-up.*at work \(a\.js:3\).*p99 lag.*No stall over 300 ms/s);
});

const TYPESCRIPT = `interface Job {
  seconds: number;
}
function spin(job: Job): void {
  const stop = process.uptime() + job.seconds;
  while (process.uptime() < stop) {}
}
setTimeout(function later() {
  const job: Job = { seconds: 0.6 };
  spin(job);
}, 20);
`;

test("frames are mapped to TypeScript, from a map on disk", () => {
  const { outputText, sourceMapText } = ts.transpileModule(TYPESCRIPT, {
    fileName: "job.ts",
    compilerOptions: { sourceMap: true },
  });
  const map = { ...JSON.parse(sourceMapText), sourceRoot: "../my src" };
  const folder = project({
    "my src/job.ts": TYPESCRIPT,
    "dist/job.js": outputText,
    "dist/job.js.map": JSON.stringify(map),
  });
  assert.deepEqual(places(trace(folder, "node", "dist/job.js").stalls[0]), ["my src/job.ts:6", "my src/job.ts:10"]);
  folder.write({ "dist/job.js.map": "{ damaged" });
  assert.equal(places(trace(folder, "node", "dist/job.js").stalls[0])[0], "dist/job.js:3");
});

test("frames are mapped to TypeScript that a loader compiles in memory", () => {
  const { outputText } = ts.transpileModule(TYPESCRIPT, {
    fileName: "job.ts",
    compilerOptions: { inlineSourceMap: true },
  });
  const folder = project({
    "job.ts": TYPESCRIPT,
    "loader.js": `require.extensions[".ts"] = (module, file) => module._compile(${JSON.stringify(outputText)}, file);`,
  });
  assert.deepEqual(places(trace(folder, "node", "-r", "./loader.js", "job.ts").stalls[0]), ["job.ts:6", "job.ts:10"]);
});

test("webpack's addresses are mapped to the project's files", () => {
  const { outputText, sourceMapText } = ts.transpileModule(TYPESCRIPT, {
    fileName: "job.ts",
    compilerOptions: { sourceMap: true },
  });
  const map = { ...JSON.parse(sourceMapText), sources: ["webpack://@shop/api/./src/job.ts?5c1f"] };
  const folder = project({
    "api/src/job.ts": TYPESCRIPT,
    "api/dist/job.js": outputText,
    "api/dist/job.js.map": JSON.stringify(map),
  });
  assert.deepEqual(places(trace(folder, "node", "api/dist/job.js").stalls[0]), ["api/src/job.ts:6", "api/src/job.ts:10"]);
});

test("the user's frames come before those of packages, and a long pattern is cut short", () => {
  const chain = Array.from({ length: 50 }, (_, at) => `function step${at + 1}() { step${at}(); }`);
  const folder = project({
    "node_modules/deep/index.js": `function step0() {
  const stop = process.uptime() + 0.6;
  while (process.uptime() < stop) /^(a+)+$|${"b".repeat(300)}/.test("a".repeat(16) + "!");
}
${chain.join("\n")}
module.exports = step50;`,
    "a.js": `const deep = require("deep");\nsetTimeout(function mine() {\n  deep();\n}, 20);`,
  });
  const { stderr } = folder.run("trace", ...BUDGET, "--", "node", "a.js");
  assert.match(stderr, /\n {4}at mine \(a\.js:3\)\n {4}spent in RegExp: .{70,75}…, called by step0 /);
  assert.doesNotMatch(stderr, /step1/);
});

test("children are traced, even with an environment of their own", () => {
  const folder = project({
    "child.js": `${WORK}\nsetTimeout(work, 20);`,
    "parent.mjs": `import { fork, execFileSync } from "node:child_process";
      execFileSync(process.execPath, ["child.js"], { env: {} });
      fork("child.js", { env: { NODE_OPTIONS: "--no-warnings" } });`,
  });
  const { stalls, processes } = trace(folder, "sh", "-c", "node parent.mjs");
  assert.equal(processes.length, 3);
  assert.equal(new Set(stalls.filter((stall) => places(stall)[0] === "child.js:3").map(({ pid }) => pid)).size, 2);
});

test("a test suite is traced, without a word from its runner's process", () => {
  const folder = project({ "a.test.js": `${WORK}\nrequire("node:test")("slow", work);` });
  const { stderr, stalls } = trace(folder, "node", "--test");
  assert.deepEqual([stderr, stalls.map((stall) => places(stall)[0])], ["", ["a.test.js:3"]]);
});

test("input, output and NODE_OPTIONS pass through, and the command's failure is told", () => {
  const temporary = `${temporaryFolder()}/a "b" c`;
  fs.mkdirSync(temporary);
  const script = "process.stdin.pipe(process.stdout); console.error(process.title); process.exitCode = 7";
  const { status, stdout, stderr } = run(["trace", "--budget", "5000", "--", "node", "-e", script], {
    cwd: project().root,
    input: "in and out",
    env: { NODE_OPTIONS: "--title=mine", TMPDIR: temporary },
  });
  assert.deepEqual([status, stdout], [0, "in and out"]);
  assert.match(stderr, /^mine\n.*The command itself failed: `node` exited with status 7/s);
  assert.deepEqual(fs.readdirSync(temporary), []);
});

test("with --strict, a command that fails gives status 1", () => {
  const statusOf = (script) => project().run("trace", "--strict", "--budget", "5000", "--", "node", "-e", script).status;
  assert.deepEqual([statusOf("process.exitCode = 7"), statusOf("process.kill(process.pid, 'SIGKILL')"), statusOf("")], [1, 1, 0]);
});

test("SIGTERM ends a server that a shell started, and is no failure", async () => {
  const folder = project({ "s.js": "setTimeout(() => {}, 60000); console.log(process.pid);" });
  const command = ["trace", "--strict", "--budget", "5000", "--", "sh", "-c", "node s.js; touch went-on"];
  const running = start(command, { cwd: folder.root });
  await until(() => running.stdout.endsWith("\n"));
  running.child.kill("SIGTERM");
  assert.equal((await running.ended)[0], 0);
  assert.equal(isRunning(Number(running.stdout)), false);
  assert.equal(fs.existsSync(folder.path("went-on")), false);
  assert.match(running.stderr, /was interrupted/);
});

test("a signal reaches the program's own handler", async () => {
  const script = "process.on('SIGUSR2', () => process.exit(9)); setTimeout(() => {}, 60000); console.log('ready')";
  const folder = project();
  const running = start([...TRACE, "node", "-e", script], { cwd: folder.root });
  await until(() => running.stdout === "ready\n");
  running.child.kill("SIGUSR2");
  await running.ended;
  assert.deepEqual(JSON.parse(folder.read("report.json")).command, { status: 9, signal: null });
});

test("Ctrl-C on a stuck program still gives the report", async () => {
  const folder = project({
    "stuck.js": `setTimeout(function stuck() {
  console.log("ready");
  for (let i = 0; i < 1e11; i++);
}, 300);`,
  });
  const running = start(["trace", ...BUDGET, "--", "node", "stuck.js"], { cwd: folder.root });
  await until(() => running.stdout === "ready\n");
  await sleep(1500);
  process.kill(-running.child.pid, "SIGINT");
  assert.equal((await running.ended)[0], 1);
  assert.match(running.stderr, /ms and still going when the process ended.*at stuck \(stuck\.js:3\).*was interrupted/s);
});

test("a command that cannot start, or is native, ends with status 2", () => {
  const missing = project().run("trace", "--", "no-such-program");
  assert.equal(missing.status, 2);
  assert.match(missing.stderr, /`no-such-program` could not start/);
  const native = project().run("trace", "--", "true");
  assert.equal(native.status, 2);
  assert.match(native.stderr, /only Node\.js programs, not native ones/);
});
