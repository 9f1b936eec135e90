// Code whose analysis would multiply. The ordinary route beside it must still be judged.
import assert from "node:assert/strict";
import test from "node:test";
import { callChain, times } from "../benchmarks/shapes.mjs";
import { project } from "../support/project.mjs";

const server = (body, more = "") => `const app = require("express")();\napp.post("/", (req, res) => { ${body} });\n${more}`;
const warned = ({ findings }) => findings.filter(({ severity }) => severity !== "note").map(({ file, rule }) => `${file} ${rule}`);

test("many files that pass one large registry around strain linking, which says so and goes on", () => {
  const relays = `${times(120, (n) => `function f${n}(one) { f${n + 1}(one); }`)}\nfor (const one of require("./registry")) f0(one);`;
  const report = project({
    "package.json": "{}",
    "registry.js": `module.exports = [${times(1000, () => "() => {},")}];`,
    ...Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`relay${n}.js`, relays])),
    "app.js": server('g0(require("fs"));', `${times(300, (n) => `function g${n}(fs) { g${n + 1}(fs); }`)}\nfunction g300(fs) { fs.readFileSync("a"); }`),
  }).json();
  assert.deepEqual(report.problems.map(({ message }) => message), ["linking met its step limit, so some calls were not followed"]);
  assert.equal(report.findings.find(({ rule }) => rule === "sync-call").entry.name, "POST /");
});

test("flags that are passed down through many callers are followed within the limit of one question", () => {
  const level = (name, inner) => `function ${name}(items, on) { if (!on) return; ${inner} }`;
  const calls = (callee) => `${callee}(items, false); ${times(400, () => `${callee}(items, true);`)}`;
  const levels = [level("a", "items.sort();"), level("b", calls("a")), level("c", calls("b")), `function d(items) { ${calls("c")} }`];
  const app = project({ "app.js": server("d(req.body.items); for (let at = 0; at < 5e9; at++) {}", levels.join("\n")) });
  assert.match(app.run("why", "app.js:3").stdout, /`items` is of unknown size, since the analysis met its limit/);
  assert.ok(warned(app.json()).includes("app.js unbounded-loop"));
});

test("a size is carried down a chain too long for one bound, and the path has each call once", () => {
  const { findings } = project({ "package.json": '{"type": "module"}', ...callChain(600) }).json();
  const { severity, trace } = findings.find(({ rule }) => rule === "nested-loop");
  assert.notEqual(severity, "note");
  assert.equal(new Set(trace.map(({ line, column }) => `${line}:${column}`)).size, trace.length);
});
