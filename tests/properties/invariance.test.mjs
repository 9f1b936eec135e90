// Changes that keep a program's meaning must keep its findings.
import assert from "node:assert/strict";
import test from "node:test";
import { project, randomInts, temporaryFolder } from "../support/project.mjs";
import { fileCount, randomServer, rules, shuffled, spread } from "./generate.mjs";
import { write } from "./write.mjs";

const seeds = Array.from({ length: 4 }, (_, index) => 7919 * (index + 1));

const withoutCode = (text) => text.replace(/`[^`]*`/g, "`…`");

/** The findings of a server, told without its layout and its names, and their fingerprints. */
function check(parts, style) {
  const { files, placeOf } = write(parts, style);
  const report = project(files).json("check", "--no-cache");
  assert.deepEqual(report.problems, []);
  const findings = report.findings.map(({ rule, severity, message, help, entry, trace, cost, witness, ...place }) => ({
    ...placeOf(place),
    rule,
    severity,
    message: withoutCode(message),
    help: withoutCode(help),
    route: entry?.name.replace("/again", ""),
    steps: trace.length,
    cost,
    witness,
  }));
  findings.sort((a, b) => a.part.localeCompare(b.part) || a.token - b.token);
  return { files, findings, fingerprints: report.findings.map(({ fingerprint }) => fingerprint).sort() };
}

const servers = seeds.map((seed) => {
  const parts = randomServer(randomInts(seed));
  return { seed, parts, ...check(parts) };
});

/** `change` gives other `parts`, another `style`, or both. */
function keepsFindings(title, change, { keepsFingerprints = false } = {}) {
  test(`${title} changes no finding`, () => {
    for (const before of servers) {
      const { parts = before.parts, style } = change(before.parts, randomInts(before.seed + 1));
      const after = check(parts, style);
      assert.notDeepEqual(after.files, before.files);
      assert.ok(before.findings.length >= rules.length);
      assert.deepEqual(after.findings, before.findings);
      if (keepsFingerprints) assert.deepEqual(after.fingerprints, before.fingerprints);
    }
  });
}

test("the servers break every rule, and their look-alikes break none", () => {
  assert.deepEqual(rules, project().json("rules").rules.map(({ id }) => id).sort());
  for (const { parts, findings } of servers) {
    assert.deepEqual(
      findings.filter(({ severity }) => severity !== "note").map(({ part, rule }) => `${part} ${rule}`).sort(),
      parts.filter(({ rule }) => rule).map(({ name, rule }) => `${name} ${rule}`).sort(),
    );
  }
});

// Some of these mean something elsewhere: in another function, at the top of the file, or to Node.
const names = ["a", "_", "$", "größe", "req", "res", "next", "err", "body", "limit", "config", "express", "module"];

function renamed(parts, random) {
  const pools = new Map(parts.map((part) => [part, shuffled(names, random)]));
  const localName = (local, part) => pools.get(part)[[...new Set(part.code.match(/\$\w+/g))].indexOf(local)];
  return { style: { localName } };
}

function reformatted(_, random) {
  const gaps = [" ", "\t", " /* a(b) */ ", "\n", "\r\n    ", "\n\n", " // }\n"];
  const mayBreak = (before, after) => !["return", "async"].includes(before) && after !== "=>";
  return { style: { gap: (before, after) => gaps[random(mayBreak(before, after) ? gaps.length : 3)] } };
}

const reordered = (parts, random) => ({ parts: shuffled(parts, random) });
const moved = (parts, random) => ({ parts: spread(parts, random) });
const asModules = () => ({ style: { isModule: true } });
const backwards = () => ({ style: { fileNames: Array.from({ length: fileCount }, (_, at) => `file${9 - at}.js`) } });

keepsFindings("renaming locals", renamed);
keepsFindings("reformatting", reformatted, { keepsFingerprints: true });
keepsFindings("reordering functions and routes", reordered, { keepsFingerprints: true });
keepsFindings("moving helpers to other files", moved);
keepsFindings("switching from CommonJS to ES modules", asModules, { keepsFingerprints: true });
keepsFindings("reversing the order of the files' names", backwards);
keepsFindings("all of that at once", (given, random) => {
  const { parts } = reordered(moved(given, random).parts, random);
  const styles = [renamed, reformatted, asModules, backwards].map((change) => change(parts, random).style);
  return { parts, style: Object.assign({}, ...styles) };
});

// tests/cache has edits and damage, on a few rules. Here every rule must find all that it needs in a stored summary.
test("neither the thread count, the order of PATHs nor the cache changes a byte", () => {
  for (const { seed, files } of servers) {
    const random = randomInts(seed);
    const app = project(files);
    const paths = Object.keys(files).filter((name) => name.endsWith(".js"));
    const output = (...args) => app.run("--format", "json", ...args);
    const expected = output("--no-cache", "--jobs", "1", ...paths);
    assert.ok(JSON.parse(expected.stdout).findings.length >= rules.length);
    assert.deepEqual(output("--no-cache", "--jobs", `${2 + random(15)}`, ...paths), expected);
    assert.deepEqual(output("--no-cache", ...paths.toReversed()), expected);
    const cache = ["--cache-dir", temporaryFolder()];
    assert.deepEqual(output(...cache, ...paths), expected);
    assert.deepEqual(output(...cache, ...shuffled(paths, random)), expected);
  }
});
