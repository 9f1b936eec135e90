// The JSON files in cases/0.1.0/ are what commit cff517c wrote for the project beside them. They must never be written again.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { project } from "../support/project.mjs";

const folder = new URL("cases/0.1.0/", import.meta.url);
const app = project(Object.fromEntries(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(new URL(name, folder))])));
const written = (name) => JSON.parse(app.read(name));

// A release may drop a note, or raise a finding, which is then new.
const severities = ["note", "warning", "error"];
const oldFindings = written("check.json").findings;
const oldWarnings = oldFindings.filter(({ severity }) => severity !== "note");

/** Each field that is not null, as in "findings[].entry.line: number". */
function fieldsOf(value, path = "") {
  if (value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${path}.${key}`));
}

test("its settings are accepted, and its baseline still covers each finding", () => {
  const { findings, problems, summary } = app.json("check");
  const known = new Map(oldFindings.map(({ fingerprint, severity }) => [fingerprint, severities.indexOf(severity)]));
  assert.deepEqual(findings.filter(({ fingerprint, severity }) => severities.indexOf(severity) <= known.get(fingerprint)), []);
  // Its two sizes and its `entry` glob match nothing, which is listed and fails no run.
  const others = problems.filter(({ message }) => !/ matches no (file|variable)/.test(message));
  assert.deepEqual([others, problems.length, summary.silenced], [[], 3, 1]);
  assert.ok(summary.baselined > 10 && summary.staleBaseline <= oldFindings.length - oldWarnings.length);
});

test("the findings of every rule keep their places and fingerprints", () => {
  const identify = ({ rule, line, column, fingerprint }) => `${line}:${column} ${rule} ${fingerprint}`;
  const today = app.json("check", "--no-baseline").findings.map(identify);
  assert.deepEqual(oldWarnings.map(identify).filter((old) => !today.includes(old)), []);
});

test("every field of its JSON is still there, with its type", () => {
  for (const [command, ...args] of [["check", "--no-baseline"], ["entries"], ["why", "server.ts:26"]]) {
    const [old, today] = [written(`${command}.json`), app.json(command, ...args)];
    const fields = new Set(fieldsOf(today));
    assert.deepEqual(fieldsOf(old).filter((field) => !fields.has(field)), [], command);
    assert.equal(today.version, old.version);
  }
});
