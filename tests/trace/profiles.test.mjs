import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

import { project, randomInts } from "../support/project.mjs";
import { BUDGET, places } from "./tracing.mjs";

const SERVER = `const { execSync } = require("node:child_process");
const http = require("node:http");
function revision() {
  return execSync("sleep 0.6");
}
const server = http.createServer(function serve(request, response) {
  response.end(revision());
});
server.listen(0, "127.0.0.1", () => {
  setTimeout(() => http.get({ host: "127.0.0.1", port: server.address().port }, () => process.exit()), 50);
});`;

const frame = (functionName, url = "", line = 0) => ({ functionName, url, lineNumber: line - 1, columnNumber: 0, scriptId: "1" });

/** A profile with a sample each millisecond. Each stretch is `[ms, "idle" or "first" or "second"]`. */
function profileOf(url, ...stretches) {
  const ids = { idle: 2, first: 4, second: 6 };
  const samples = stretches.flatMap(([ms, what]) => Array(ms).fill(ids[what]));
  const nodes = [
    { id: 1, callFrame: frame("(root)"), children: [2, 3, 5] },
    { id: 2, callFrame: frame("(idle)") },
    { id: 3, callFrame: frame("processTimers", "node:internal/timers", 1), children: [4] },
    { id: 4, callFrame: frame("revision", url, 3), positionTicks: [{ line: 4, ticks: 1 }] },
    { id: 5, callFrame: frame("onStreamRead", "node:internal/stream_base_commons", 1), children: [6] },
    { id: 6, callFrame: frame("serve", url, 6) },
  ];
  return { nodes, startTime: 0, endTime: samples.length * 1000, samples, timeDeltas: samples.map(() => 1000) };
}

const oneStall = (url) => profileOf(url, [50, "idle"], [400, "first"], [50, "idle"]);
const withProfile = (profile, files = {}) =>
  project({ "src/server.js": SERVER, ...files, "a.cpuprofile": JSON.stringify(profile) });
const read = (folder) => folder.json("trace", ...BUDGET, "--from", "a.cpuprofile");

test("a profile that node --cpu-prof wrote in another folder is tied to the finding", () => {
  const elsewhere = project({ "srv/app/src/server.js": SERVER });
  execFileSync("node", ["--cpu-prof", "--cpu-prof-name=a.cpuprofile", "srv/app/src/server.js"], { cwd: elsewhere.root });
  const folder = project({ "src/server.js": SERVER, "a.cpuprofile": elsewhere.read("a.cpuprofile") });
  const { stalls, findings, command } = read(folder);
  const stall = stalls.find(({ call }) => call === "execSync");
  assert.deepEqual(places(stall), ["src/server.js:4", "src/server.js:7"]);
  assert.deepEqual([stall.fingerprint, stall.profile, command], [findings[0].fingerprint, "a.cpuprofile", null]);
  assert.equal(folder.run("trace", ...BUDGET, "--from", "a.cpuprofile").status, 1);
});

test("a stall is one task, however busy the loop is around it", () => {
  const next = randomInts(18);
  const lengths = Array.from({ length: 30 }, () => 310 + next(500));
  const busy = () => Array.from({ length: 2 * next(20) + 1 }, (_, at) => [1 + next(40), at % 2 ? "first" : "second"]);
  const stretches = lengths.flatMap((ms) => [...busy(), [ms, "first"]]);
  const { stalls } = read(withProfile(profileOf("/app/src/server.js", ...stretches, [10, "idle"])));
  assert.deepEqual(stalls.map(({ durationMs }) => durationMs), lengths.toSorted((a, b) => b - a));
});

test("paths of other systems find the file that holds the function", () => {
  for (const url of ["file:///usr/src/my%20app/src/server.js", "C:\\app\\src\\server.js", "/var/task/server.js"]) {
    const folder = withProfile(oneStall(url), { "tools/server.js": "console.log(1);" });
    assert.deepEqual(places(read(folder).stalls[0]), ["src/server.js:4"], url);
  }
});

test("code that is missing or has changed is told of", () => {
  const noteFor = (folder) => folder.run("trace", ...BUDGET, "--from", "a.cpuprofile").stderr;
  assert.match(noteFor(withProfile(oneStall("/app/dist/main.js"))), /no file of the project matches \/app\/dist\/main\.js/);
  const moved = withProfile(oneStall("/app/src/server.js"), { "src/server.js": "\n".repeat(9) + SERVER });
  assert.match(noteFor(moved), /src\/server\.js differs from the code that was profiled/);
});

test("the inspector's whole answer, saved with a byte order mark, gives the same stalls", () => {
  const profile = oneStall("/app/src/server.js");
  const folder = withProfile(profile);
  const { stalls } = read(folder);
  assert.equal(stalls.length, 1);
  folder.write({ "a.cpuprofile": `\ufeff${JSON.stringify({ profile }, null, 2).replaceAll("\n", "\r\n")}` });
  assert.deepEqual(read(folder).stalls, stalls);
});

test("a damaged or oversized profile is refused with status 2, and the others are still reported", () => {
  const whole = oneStall("/app/src/server.js");
  const changed = (fields) => JSON.stringify({ ...whole, ...fields });
  const refused = {
    empty: ["", "it is empty"],
    cut: [JSON.stringify(whole).slice(0, 900), "it is not JSON, or it was cut short"],
    zipped: [Buffer.from([0x1f, 0x8b, 8, 0]), "it is compressed"],
    events: ['{"traceEvents": []}', "it is a trace of events"],
    nothing: ["null", "it is not a CPU profile"],
    cycle: [changed({ nodes: whole.nodes.map((node) => ({ ...node, children: node.children ?? [1] })) }), "it is damaged"],
    stray: [changed({ samples: whole.samples.with(3, 99) }), "it is damaged: a sample names a node that is missing"],
    uneven: [changed({ timeDeltas: [1] }), "it is damaged: `samples` and `timeDeltas` differ"],
    huge: ["", "it is larger than the limit of 256 MB"],
  };
  const folder = withProfile(whole, Object.fromEntries(Object.entries(refused).map(([name, [text]]) => [name, text])));
  fs.truncateSync(folder.path("huge"), 257 * 2 ** 20);

  const { status, stdout, stderr } = folder.run("trace", ...BUDGET, "--from", ...Object.keys(refused), "missing");
  assert.deepEqual([status, stdout], [2, ""]);
  for (const [name, [, why]] of Object.entries(refused)) assert.ok(stderr.includes(`cannot read ${name}: ${why}`), stderr);
  assert.match(stderr, /cannot read missing: no such file/);

  const mixed = folder.run("trace", ...BUDGET, "--from", "cut", "a.cpuprofile");
  assert.equal(mixed.status, 2);
  assert.match(mixed.stdout, /400 ms \(a\.cpuprofile\)/);
});
