// Which edits leave the linker's solution in use, and that the answer is then still that of a fresh run.
import assert from "node:assert/strict";
import test from "node:test";
import { randomServer } from "../properties/generate.mjs";
import { write } from "../properties/write.mjs";
import { project, randomInts } from "../support/project.mjs";
import { acrossFiles, server } from "../support/route.mjs";
import { cachedRuns } from "./cached_runs.mjs";

const solved = { solved: 1, restored: 0 };
const restored = { solved: 0, restored: 1 };

test("guards, counters and control flow change the findings, and nothing is linked again", () => {
  const random = randomInts(5);
  const parts = randomServer(random);
  const app = project(write(parts).files);
  const run = cachedRuns(app);
  assert.deepEqual(run("check"), solved);
  const edits = [
    (body) => `if ($data.length > ${1 + random(500)}) return; ${body}`,
    (body) => `if ($data > ${random(100)}) throw "too many"; ${body}`,
    (body) => `for (let $spin = 0; $spin < ${random(2) ? "5e9" : 7}; $spin += 1) {} ${body}`,
    (body) => `try { ${body} } finally {}`,
    (body) => `if (typeof $data === "name${random(9)}") { ${body} }`,
    (body) => body,
  ];
  const edited = (part) =>
    part.caller ? { ...part, code: part.code.replace(/\{ (.*) \}/, (_, body) => `{ ${edits[random(edits.length)](body)} }`) } : part;
  const seen = new Set();
  for (const command of ["check", "costs", "check", "entries", "check", "check"]) {
    app.write(write(parts.map(edited)).files);
    assert.deepEqual(run(command), restored);
    seen.add(app.json().findings.map(({ rule, severity }) => rule + severity).join());
  }
  assert.equal(seen.size, 6);
});

test("what moves an object, or what a model reads, is linked again", () => {
  const pairs = [
    ["let load = null; load();", 'let load = fs.readFileSync; load();'],
    ['let name = "stat"; fs[name]();', 'let name = "statSync"; fs[name]();'],
    ["let a = fs.statSync, b = null; { let a = b; a(); }", "let a = fs.statSync, b = null; { let b = a; b(); }"],
    ["const f = () => { fs; }; f().statSync();", "const f = () => { return fs; }; f().statSync();"],
    ["(req.ok ? null : cp).statSync();", "(req.ok ? null : fs).statSync();"],
  ];
  for (const [before, after] of pairs) {
    const app = project({ "app.js": server(before) });
    const run = cachedRuns(app);
    run("check");
    assert.deepEqual(app.findings(), [], before);
    app.write({ "app.js": server(after) });
    assert.deepEqual(run("check"), solved, after);
    assert.deepEqual(app.findings(), ["app.js:4 warning sync-call"], after);
  }
});

test("other settings and another PATH use the same solution, and another target of an import does not", () => {
  const imports = (name) => ({ "package.json": JSON.stringify({ imports: { "#load": `./lib/${name}.js` } }) });
  const app = project({ ...acrossFiles, ...imports("load"), "app.js": server('require("#load").load();'), "lib/quick.js": "exports.load = () => {};" });
  const run = cachedRuns(app);
  assert.deepEqual([run("check"), run("check", "--budget", "20"), run("check", "app.js")], [solved, restored, restored]);
  const before = app.findings();
  app.write(imports("quick"));
  assert.deepEqual(run("check"), solved);
  assert.notDeepEqual(app.findings(), before);
});

test("whatever token is replaced, the answer is that of a fresh run", () => {
  const random = randomInts(11);
  const text = `import fs from "node:fs";
import { EventEmitter } from "node:events";
import { Controller, Get, Body } from "@nestjs/common";
const bus = new EventEmitter();
class Store { items = []; get size() { return this.items.length + 1; } call(a, b) { return fs.statSync(a + b); } }
class Files extends Store {}
function wrap(work) { let turns = 0; return (a) => { turns += 1; if (turns > 2) return false; return work(a); }; }
@Controller("files") export class Api {
  store = new Files();
  @Get("all") all(@Body() body) {
    let count = 0, event = "saved", limit = 5;
    if (body.length > 100 || count === 3) throw "full";
    for (const item of body) { count += 2; if (body.includes(item) && limit > 1) this.store.items.push(item); }
    while (count < 4000000000) count += 1;
    switch (event) { case "saved": bus.emit(event, body); break; default: this.store.call(body, limit); }
    return wrap(JSON.stringify)(this.store.size);
  }
}
bus.on("saved", (list) => { if (list.length === 7) return; fs.readFileSync(list); });
`;
  const kinds = [/^\d+$/, /^"[a-z]+"$/, /^(?:count|limit|event|body)$/, /^(?:>|<|===|\|\||&&|\+)$/];
  const tokens = text.match(/"[^"]*"|\w+|===|\|\||&&|=>|\+=|[^]/g);
  const app = project({ "api.ts": text });
  const run = cachedRuns(app);
  run("check");
  const counts = { solved: 0, restored: 0 };
  for (let turn = 0; turn < 40; turn++) {
    const kind = kinds[turn % kinds.length];
    const places = [...tokens.keys()].filter((at) => kind.test(tokens[at]));
    const [from, to] = [places[random(places.length)], places[random(places.length)]];
    app.write({ "api.ts": tokens.map((token, at) => (at === to ? tokens[from] : token)).join("") });
    const result = run("check");
    counts.solved += result.solved;
    counts.restored += result.restored;
  }
  assert.ok(counts.solved >= 5 && counts.restored >= 5, JSON.stringify(counts));
});
