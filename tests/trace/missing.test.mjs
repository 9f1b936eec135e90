// Each case takes the advice, and must then get a warning for the same stall.
import assert from "node:assert/strict";
import { test } from "node:test";

import { project } from "../support/project.mjs";

/** A project with a profile of one stall, whose `[file, function, its line]` are from the outermost frame. */
function stalledIn(files, frames, line) {
  const node = ([file, functionName, first], at) => ({
    id: at + 1,
    callFrame: { functionName, url: file && `/app/${file}`, lineNumber: first - 1, columnNumber: 0 },
    ...(at < frames.length ? { children: [at + 2] } : { positionTicks: [{ line, ticks: 1 }] }),
  });
  const nodes = [["", "(root)", 0], ...frames].map(node);
  const profile = { nodes, startTime: 0, samples: Array(300).fill(nodes.length), timeDeltas: Array(300).fill(1000) };
  return project({ "package.json": "{}", ...files, "a.cpuprofile": JSON.stringify(profile) });
}

const serverOf = (statement) => `const app = require("express")(), acme = require("@acme/kit");
app.get("/", function home(req, res) {
  ${statement}
});`;

function takeAdvice(folder, link, filesOf = (setting) => ({ "stallcheck.toml": setting })) {
  const traced = () => folder.json("trace", "--from", "a.cpuprofile");
  const { missing } = traced().stalls[0];
  assert.equal(missing?.link, link);
  assert.ok(folder.run("trace", "--from", "a.cpuprofile").stdout.includes(`no warning, since ${missing.message}:\n`));
  folder.write(filesOf(missing.setting));
  const { stalls, findings } = traced();
  assert.equal(stalls[0].missing, null);
  assert.match(findings.find(({ fingerprint }) => fingerprint === stalls[0].fingerprint).severity, /warning|error/);
}

test("a function with no known caller gets an entry", () => {
  const files = {
    "server.js": serverOf("res.end();"),
    "src/[id]/job.js": `const { load } = require("../load");\nexports.run = function run(job) {\n  load();\n};`,
    "src/load.js": `exports.load = function load() {\n  require("fs").readFileSync("a");\n};`,
  };
  takeAdvice(stalledIn(files, [["src/[id]/job.js", "run", 2], ["src/load.js", "load", 1]], 2), "caller");
});

test("a library with no cost gets a model", () => {
  for (const call of ["acme.render(req.url)", "new acme.Engine().render(req.url)", "acme().render(req.url)", "const render = acme; render(req.url)"]) {
    const frames = [["server.js", "home", 2], ["node_modules/@acme/kit/lib/a.js", "render", 1]];
    const folder = stalledIn({ "server.js": serverOf(`${call};`) }, frames, 1);
    takeAdvice(folder, "cost", (setting) => ({ "acme.toml": setting, "stallcheck.toml": 'models = ["acme.toml"]' }));
  }
});

test("a list of unknown size gets a declared one", () => {
  const loops = `const orders = acme.all();
  for (const a of orders) {
    for (const b of orders) {
      if (a.id === b.parent) res.write(".");
    }
  }`;
  takeAdvice(stalledIn({ "server.js": serverOf(loops) }, [["server.js", "home", 2]], 6), "size");
});
