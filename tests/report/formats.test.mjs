import assert from "node:assert/strict";
import { createRequire } from "node:module";
import test from "node:test";
import Ajv from "ajv";
import { project, run } from "../support/project.mjs";
import { acrossFiles, errs, server, warns } from "../support/route.mjs";

const require = createRequire(import.meta.url);

const name = 'app/[id]/a b,c:100%\n::"{0}"\x1b[2J😀#?.js';
const line = `  /* 😀 \x1b[31m \u202e */ ${warns}`;
const column = line.indexOf("readFileSync") + 1;
const source = "\ufeff" + server(line.trimStart(), errs, "/^(a{1,}b?)+$/.test(req.query.q);").replaceAll("\n", "\r\n");
const awkward = project({
  "server/stallcheck.toml": "",
  [`server/${name}`]: source.replace("/page", "/%0A::{x}\\u001b"),
  "server/broken.js": "function (((",
}).commit();
const render = (format) => awkward.run("server", "--format", format).stdout;
const { findings } = JSON.parse(render("json"));

test("no format lets a control character through", () => {
  for (const format of ["text", "concise", "json", "sarif", "github", "gitlab"]) {
    assert.doesNotMatch(render(format).replaceAll("\n", ""), /[\p{Cc}\u202e]/u, format);
  }
});

test("JSON has the documented fields, with names from the root and UTF-16 columns", () => {
  const [first] = findings;
  assert.deepEqual(
    [first.file, first.line, first.column, first.endLine, first.endColumn],
    [name, 4, column, 4, line.length],
  );
  assert.deepEqual([first.entry.kind, first.entry.name, first.entry.line], ["http", "GET /%0A::{x}\x1b", 3]);
  for (const key of ["message", "help", "fingerprint", "trace", "cost", "witness"]) assert.ok(key in first, key);
});

test("SARIF fits its schema and agrees with JSON", () => {
  const ajv = new Ajv({ schemaId: "auto", allErrors: true });
  ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
  const sarif = JSON.parse(render("sarif"));
  assert.ok(validate(sarif), ajv.errorsText(validate.errors));
  assert.ok(validate(JSON.parse(project().run("--format", "sarif").stdout)));
  assert.ok(!validate({ ...sarif, stray: true }));

  const [{ results, tool, invocations }] = sarif.runs;
  assert.deepEqual(
    results.map(({ ruleIndex, level, partialFingerprints, locations: [{ physicalLocation: place }] }) => [
      tool.driver.rules[ruleIndex].id,
      level,
      partialFingerprints["stallcheck/v1"],
      decodeURIComponent(place.artifactLocation.uri),
      place.region.startColumn,
    ]),
    findings.map((finding) => [finding.rule, finding.severity, finding.fingerprint, `server/${name}`, finding.column]),
  );
  const flow = results[0].codeFlows[0].threadFlows[0].locations.map(({ location }) => location);
  assert.match(flow[0].message.text, /^GET \/%0A::\{\{x\}\}/);
  assert.deepEqual(flow.at(-1).physicalLocation, results[0].locations[0].physicalLocation);
  assert.ok(tool.driver.rules.every((rule) => rule.help.text && rule.fullDescription.text.length <= 1000));
  assert.equal(invocations[0].toolExecutionNotifications.length, 1);
});

test("GitHub gets one command for each finding", () => {
  const lines = render("github").trimEnd().split("\n");
  assert.equal(lines.length, findings.length);
  const [, file, col] = lines.at(-1).match(/^::warning file=([^,:]+),line=4,endLine=4,col=(\d+),[^:]+::/);
  assert.deepEqual([decodeURIComponent(file), Number(col)], [`server/${name}`.replace("\x1b", "\\u{1b}"), column]);
});

test("GitLab gets paths from the repository's top", () => {
  const items = JSON.parse(render("gitlab"));
  assert.equal(new Set(items.map(({ fingerprint }) => fingerprint)).size, findings.length);
  const [{ check_name: rule, severity, location }] = items;
  assert.deepEqual([rule, severity, location.path, location.lines.begin], ["sync-call", "major", `server/${name}`, 4]);
});

test("text names files from the current folder", () => {
  const app = project(acrossFiles);
  assert.match(run([], { cwd: app.path("lib") }).stdout, /--> load.js:3:6[^]*\.\.\/app.js:3/);
  assert.match(render("text"), /--> server\/app\//);
});

test("fingerprints are unique, and outlive moved lines, layout and PATH", () => {
  const app = project({ "a.js": server(warns, warns), "b.js": server(warns) });
  const fingerprints = (...args) => app.json("check", ...args).findings.map(({ fingerprint }) => fingerprint);
  const before = fingerprints();
  assert.equal(new Set(before).size, 3);
  app.write({ "a.js": "\n// moved\n" + server(errs, "fs\n  .readFileSync( 'page.html' )", "", warns) });
  assert.deepEqual(fingerprints().slice(1), before);
  assert.deepEqual(fingerprints("b.js"), before.slice(2));
});

test("a name cannot start one of a runner's older commands", () => {
  const app = project({ "##[error]a.js": server(warns).replace("/page", "/##[group]"), "##[error]b.js": "let = = 1" });
  for (const format of ["github", "text"]) {
    const { stdout, stderr } = app.run("--format", format);
    for (const output of [stdout, stderr]) assert.ok(output.includes("##\\u{5b}error]") && !output.includes("##["), output);
  }
  for (const format of ["json", "sarif", "gitlab"]) assert.doesNotMatch(app.run("--format", format).stdout, /##\[/);
  assert.equal(app.json().findings[0].file, "##[error]a.js");
  assert.match(project({ "::warning::a.js": server(warns) }).run("--format", "concise").stdout, /^\.\/::warning::a\.js:4/);
});
