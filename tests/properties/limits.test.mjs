// Extreme input, through every stage. A crash or a hang fails `run`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import test from "node:test";
import { environment, program, project, run } from "../support/project.mjs";
import { errs, server, warns } from "../support/route.mjs";

const depthLimit = 10_000;
const tooDeep = "nested more than 10000 levels deep; the rest of the file was analysed";
const read = "fs.readFileSync(req.query.name)";

// One level a line, or the file would be skipped as minified.
const around = (opening, closing, levelsEach = 1) => (depth) =>
  `${opening}\n`.repeat(depth / levelsEach) + read + `${closing}\n`.repeat(depth / levelsEach);

const nestings = {
  arrays: around("[", "]"),
  objects: around("{ a:", "}"),
  calls: around("String(", ")"),
  "operators that group to the right": around("req.query.n **", ""),
  "operators that group to the left": around("", "+ req.query.n"),
  conditionals: around("req.a ? 1 :", ""),
  members: around("", ".a"),
  "method calls": around("", ".slice(1)", 2),
  "arrow functions": around("() =>", ""),
  callbacks: around("setImmediate(() =>", ")", 2),
};

const statements = {
  ...Object.fromEntries(Object.entries(nestings).map(([name, nest]) => [name, (depth) => `res.send(${nest(depth)});`])),
  "if and else": around("if (req.a) return; else", ""),
  ifs: around("if (req.query.a)", ""),
  blocks: around("{", "}"),
};

const apisOf = ({ findings }) => findings.filter(({ rule }) => rule === "sync-call").map(({ api }) => api);

for (const [name, statement] of Object.entries(statements)) {
  const check = (depth) => project({ "app.js": server(statement(depth), errs) }).json("check");

  test(`${name}, just under the limit of depth, are analysed to the bottom`, () => {
    const report = check(depthLimit - 50);
    assert.deepEqual(report.problems, []);
    assert.deepEqual(apisOf(report), ["fs.readFileSync", "child_process.execSync"]);
  });

  test(`${name}, past the limit of depth, are analysed or named, and hide nothing after them`, () => {
    const report = check(depthLimit + 50);
    const apis = apisOf(report);
    assert.equal(apis.at(-1), "child_process.execSync");
    if (apis.length === 1) assert.deepEqual(report.problems.map(({ message }) => message), [tooDeep]);
  });
}

test("a chain of 5,000 functions is followed to its end, in every format", () => {
  const length = 5000;
  const links = Array.from({ length }, (_, n) => `function f${n}(list) { return f${n + 1}(list); }\n`);
  const last = `function f${length}(list) {\n  ${warns}\n  return list.filter((item, at) => list.indexOf(item) === at);\n}\n`;
  const app = project({ "app.js": server("f0(req.body.tags);") + links.join("") + last });
  const { findings, problems } = app.json("check");
  assert.deepEqual(problems, []);
  // The size of `list` is asked for too, but lies further away than docs/limits.md promises to look.
  const [{ rule, severity, line, trace }] = findings;
  assert.deepEqual([rule, severity, trace.length > length], ["sync-call", "warning", true]);
  for (const format of ["text", "sarif", "github", "gitlab"]) assert.equal(app.run("--format", format).status, 1, format);
  assert.equal(app.json("why", `app.js:${line + 1}`).entry.name, "GET /page");
});

test("a file of 32 MB is analysed, and one of a byte more is named", () => {
  const ofSize = (bytes) => `${server(warns)}//`.padEnd(bytes, "x");
  const report = project({ "at.js": ofSize(32 << 20), "past.js": ofSize((32 << 20) + 1) }).json("check", "--no-cache");
  assert.deepEqual(report.findings.map(({ file }) => file), ["at.js"]);
  assert.deepEqual(report.problems.map(({ file }) => file), ["past.js"]);
});

// tests/cli has both faults of output for a short report in text. These reports are more than a pipe holds.
const noisy = project({ "app.js": server(...Array(2000).fill(errs)) });
const reports = ["text", "json", "sarif", "github", "gitlab"].map((format) => ["check", "--format", format]);
const others = ["entries", "why app.js:4", "rules", "explain sync-call", "generate man", "--help", "--version"];

test("a full disk gives status 2 and says so, whatever the command", () => {
  const full = fs.openSync("/dev/full", "w");
  for (const args of [...reports, ...others.map((command) => command.split(" "))]) {
    const { status, stderr } = run(args, { cwd: noisy.root, stdio: ["ignore", full, "pipe"] });
    assert.equal(status, 2, args.join(" "));
    assert.match(stderr, /no space left/, args.join(" "));
  }
});

test("a reader that leaves in the middle of a report changes no status", async () => {
  for (const args of reports) {
    for (const [failOn, status] of [["warning", 1], ["never", 0]]) {
      const child = spawn(program, [...args, "--fail-on", failOn], { cwd: noisy.root, env: environment });
      child.stdout.once("data", () => child.stdout.destroy());
      const ending = await Promise.all([once(child, "close"), text(child.stderr)]);
      assert.deepEqual(ending, [[status, null], ""], args.join(" "));
    }
  }
});

test("a pattern may nest exactly 100 deep", () => {
  const problemsAt = (depth) =>
    project({ "app.js": server(`/${"(?:".repeat(depth)}a${")".repeat(depth)}/.test(req.query.name);`) })
      .json()
      .problems.map(({ message }) => message);
  assert.deepEqual([problemsAt(100), problemsAt(101)], [[], ["cannot judge this pattern: it nests more than 100 levels deep"]]);
});
