// What a run with the cache does not do again, and that its answer is still that of a fresh run.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { randomServer, spread } from "../properties/generate.mjs";
import { write } from "../properties/write.mjs";
import { brief, project, randomInts, temporaryFolder } from "../support/project.mjs";
import { acrossFiles, errs, server, warns } from "../support/route.mjs";

/** Runs with a cache of its own, compares with a fresh run, and gives the number of programs that it linked. */
function linker(app) {
  const cache = temporaryFolder();
  return (...args) => {
    const warm = app.run(...args, "--root", ".", "--format", "json", "--timings", "--cache-dir", cache);
    assert.ok(warm.status <= 1, warm.stderr);
    assert.equal(warm.stdout, app.run(...args, "--root", ".", "--format", "json", "--no-cache").stdout);
    return warm.stderr.match(/^link /gm)?.length ?? 0;
  };
}

test("a change of blanks and comments moves every place, and links nothing", () => {
  for (const seed of [1, 2]) {
    const random = randomInts(seed);
    const parts = randomServer(random);
    const app = project(write(parts).files);
    const links = linker(app);
    const commands = [["check"], ["costs"], ["entries", "--unreached"]];
    assert.deepEqual(commands.map((command) => links(...command)), [1, 1, 0]);
    const before = app.json().findings;
    const gaps = [" ", "\t ", " /* a(b) */ "];
    app.write(write(parts, { gap: () => gaps[random(gaps.length)] }).files);
    assert.deepEqual(commands.map((command) => links(...command)), [0, 0, 0]);
    assert.notDeepEqual(app.json().findings, before);
  }
});

test("an edit of browser code links nothing", () => {
  const view = (body) => ({ "web/page.jsx": `import "react";\nexport default () => ${body};` });
  const app = project({ ...acrossFiles, ...view("1") });
  const links = linker(app);
  assert.equal(links("check"), 1);
  app.write(view("<p>{greet()}</p>"));
  assert.equal(links("check"), 0);
});

test("--since links the past once", () => {
  const app = project(acrossFiles).commit();
  const links = linker(app);
  const since = (statement) => {
    app.write({ "app.js": server(statement) });
    return links("check", "--since", "HEAD", "app.js");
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
  const links = linker(app);
  const seen = new Set();
  for (let turn = 0; turn < 40; turn++) {
    pick(steps)();
    links("check", ...pick([[], [], ["--since", "HEAD"], [pick(present())]]));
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
