// What a run with the cache does not do again, and that its answer is still that of a fresh run.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { randomServer, spread } from "../properties/generate.mjs";
import { write } from "../properties/write.mjs";
import { brief, project, randomInts } from "../support/project.mjs";
import { acrossFiles, errs, server, warns } from "../support/route.mjs";
import { cachedRuns } from "./cached_runs.mjs";

/** Gives the number of programs that a run analysed. */
function analyses(app) {
  const run = cachedRuns(app);
  return (...args) => {
    const { solved, restored } = run(...args);
    return solved + restored;
  };
}

test("a change of blanks and comments moves every place, and analyses nothing", () => {
  for (const seed of [1, 2]) {
    const random = randomInts(seed);
    const parts = randomServer(random);
    const app = project(write(parts).files);
    const analyse = analyses(app);
    const commands = [["check"], ["costs"], ["entries", "--unreached"]];
    assert.deepEqual(commands.map((command) => analyse(...command)), [1, 1, 0]);
    const before = app.json().findings;
    const gaps = [" ", "\t ", " /* a(b) */ "];
    app.write(write(parts, { gap: () => gaps[random(gaps.length)] }).files);
    assert.deepEqual(commands.map((command) => analyse(...command)), [0, 0, 0]);
    assert.notDeepEqual(app.json().findings, before);
  }
});

test("an edit of browser code analyses nothing", () => {
  const view = (body) => ({ "web/page.jsx": `import "react";\nexport default () => ${body};` });
  const app = project({ ...acrossFiles, ...view("1") });
  const analyse = analyses(app);
  assert.equal(analyse("check"), 1);
  app.write(view("<p>{greet()}</p>"));
  assert.equal(analyse("check"), 0);
});

test("--since analyses the past once", () => {
  const app = project(acrossFiles).commit();
  const analyse = analyses(app);
  const since = (statement) => {
    app.write({ "app.js": server(statement) });
    return analyse("check", "--since", "HEAD", "app.js");
  };
  assert.deepEqual([since(warns), since(errs)], [2, 1]);
});

test("after any edits, renames and deletions, the answer is that of a fresh run", () => {
  const random = randomInts(16);
  const pick = (choices) => choices[random(choices.length)];
  const names = ["a.js", "b.js", "lib/c.js", "lib/index.js", "test/d.js", "plug-in/e.js"];
  const load = (name) => `require("${name.includes("/") ? ".." : "."}/${pick(names)}")`;
  const texts = [
    (name) => server(pick([warns, errs, ""]), `${load(name)}.help(req.query.q);`),
    (name) => `exports.help = (text) => {\n  /^(a+)+$/.test(text);\n  ${load(name)}.help(text);\n};`,
    (name) => `require("react");\nexports.help = (text) => /^(b+)+$/.test(text) && ${load(name)}.help();`,
    (name) => `module.exports = ${load(name)};`,
  ];
  const app = project({ "package.json": "{}", "plug-in/package.json": "{}", ...Object.fromEntries(names.map((name) => [name, pick(texts)(name)])) }).commit();
  const present = () => names.filter((name) => fs.existsSync(app.path(name)));
  const rewrite = (name = pick(names)) => app.write({ [name]: pick(texts)(name) });
  const steps = [
    rewrite,
    rewrite,
    rewrite,
    (name = pick(present())) => app.write({ [name]: pick(["\n", "// one\n", "let = (;\n"]) + app.read(name) }),
    () => present().length > 3 && fs.renameSync(app.path(pick(present())), app.path(pick(names))),
    () => present().length > 3 && fs.rmSync(app.path(pick(present()))),
    () => app.commit(),
  ];
  const analyse = analyses(app);
  const seen = new Set();
  for (let turn = 0; turn < 40; turn++) {
    pick(steps)();
    analyse("check", ...pick([[], [], ["--since", "HEAD"], [pick(present())]]));
    seen.add(app.findings().join());
  }
  assert.ok(seen.size > 10, "the steps change the findings");
});

test("a check of one file, which judges only what that file leads to, finds all that a whole check finds there", () => {
  const random = randomInts(3);
  const { files } = write(spread(randomServer(random), random));
  const app = project(files);
  const all = app.json().findings;
  assert.ok(new Set(all.map(({ file }) => file)).size > 1);
  for (const name of Object.keys(files).filter((file) => file.endsWith(".js"))) {
    const inFile = (findings) => findings.filter(({ file }) => file === name).map((one) => `${brief(one)} ${one.fingerprint}`);
    assert.deepEqual(inFile(app.json("--root", ".", name).findings), inFile(all));
  }
});

test("a file that the cache knows by its stamp is read again after an edit that keeps its size and time", async () => {
  const load = (call) => ({ "lib/load.js": `exports.load = () => require("fs").${call}("page.html");` });
  const app = project({ ...acrossFiles, ...load("readFileSync"), "lib/bundle.js": "a;".repeat(2000) });
  const backdate = () => fs.utimesSync(app.path("lib/load.js"), 1e9, 1e9);
  const analyse = analyses(app);
  backdate();
  // A stamp counts only once the file system's clock has moved on.
  await sleep(200);
  assert.deepEqual([analyse("check"), analyse("check")], [1, 0]);
  assert.equal(app.findings().length, 1);
  app.write(load("readFile    "));
  backdate();
  assert.equal(analyse("check"), 1);
  assert.deepEqual(app.findings(), []);
});

test("a file's fixes follow its text, and the findings that other files give it", () => {
  const helper = (call) => ({ "lib/load.js": `const fs = require("fs");\nexports.load = async () => {\n  return ${call};\n};\n` });
  const app = project({ ...acrossFiles, ...helper('fs.readFileSync("a")') });
  const analyse = analyses(app);
  const seen = new Set();
  for (const files of [{}, {}, helper('fs.statSync("a")'), { "app.js": server("") }]) {
    app.write(files);
    analyse("check");
    seen.add(JSON.stringify(app.json().findings.map(({ severity, fix }) => [severity, fix.edits])));
  }
  assert.equal(seen.size, 3);
});
