import assert from "node:assert/strict";
import test from "node:test";
import { dedupe, route } from "../support/cases.mjs";
import { project } from "../support/project.mjs";
import { errs, server, warns } from "../support/route.mjs";

const count = (text, pattern) => text.match(pattern)?.length ?? 0;
const uncalled = `exports.unused = () => {\n${`${warns}\n`.repeat(12)}};`;
const busy = project({ "app.js": server(...Array(12).fill(warns), errs) + uncalled });

test("text shows ten findings in full and the rest in a line each, unless it is unfolded", () => {
  const { stdout } = busy.run();
  assert.deepEqual([count(stdout, /^ *--> /gm), count(stdout, /^app.js:\d+:\d+: warning\[sync-call\] /gm)], [10, 3]);
  assert.match(stdout, /^error[^]*1 error, 12 warnings/);
  assert.equal(count(busy.run("--unfold").stdout, /^ *--> /gm), 13);
});

test("concise gives a line for each finding and nothing else", () => {
  const { status, stdout, stderr } = busy.run("--format", "concise");
  const lineOf = (it) => `${it.file}:${it.line}:${it.column}: ${it.severity}[${it.rule}] ${it.message}`;
  const linesOf = (...args) => busy.json(...args).findings.map(lineOf).sort();
  assert.equal(status, 1);
  assert.deepEqual(stdout.trimEnd().split("\n").sort(), linesOf("--level", "warning"));
  assert.match(stderr, /12 notes[^]*1 entry point/);
  assert.deepEqual(busy.run("--format", "concise", "--level", "note").stdout.trimEnd().split("\n").sort(), linesOf());
});

test("GitHub gets every warning, but ten notes unless more are asked for", () => {
  const { stdout } = busy.run("--format", "github");
  assert.deepEqual([count(stdout, /^::warning/gm), count(stdout, /^::notice/gm)], [12, 10]);
  assert.match(stdout, /^Not shown: 2 more notes/m);
  assert.equal(count(busy.run("--format", "github", "--level", "note").stdout, /^::notice/gm), 12);
});

test("a route's finding ranks before a timer's", () => {
  const app = project({ "app.js": `setInterval(() => require("fs").readFileSync("a"), 1000);\n${server(warns)}` });
  assert.match(app.run("--format", "concise").stdout, /^app.js:5:.*\napp.js:1:/);
});

test("each format and `why` say why a finding was lowered", () => {
  const app = project({ "app.js": server(errs), "stallcheck.toml": '[rules]\nsync-call = "note"' });
  const reason = /the project's settings lower it/;
  for (const format of ["text", "json", "sarif", "github", "gitlab"]) {
    assert.match(app.run("--level", "note", "--format", format).stdout, reason, format);
  }
  assert.match(app.run("why", "app.js:4").stdout, reason);
  assert.match(app.json("why", "app.js:4").findings[0].lowered, reason);
});

test("findings that one query causes share a group, which outlives moved lines and is shown once", () => {
  const source = route(`
    const orders = await db.order.findMany(), users = await db.user.findMany();
    ${dedupe("orders")};
    ${dedupe("orders")};
    ${dedupe("users")};`);
  const app = project({ "server.ts": source });
  const groups = () => app.json("--level", "warning").findings.map(({ group }) => group);
  const [id] = groups();
  assert.match(id, /^[0-9a-f]+$/);
  assert.deepEqual(groups(), [id, id, null]);
  const { stdout } = app.run();
  assert.deepEqual([count(stdout, /^ *--> /gm), count(stdout, /same cause: /g)], [2, 1]);
  app.write({ "server.ts": `\n\n${source.replace("findMany()", "findMany( )")}` });
  assert.deepEqual(groups(), [id, id, null]);
  const [{ results }] = JSON.parse(app.run("--level", "warning", "--format", "sarif").stdout).runs;
  const { group, evidence, exposure, stallMs } = results[0].properties;
  assert.deepEqual([group, evidence, exposure], [id, { path: "exact", size: "expected" }, "public"]);
  assert.ok(stallMs > 100);
});
