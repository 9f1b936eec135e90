// Runs a table of small projects. Each line of a case says what is expected of it, in a comment at its end.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.mjs";

function marks(files) {
  return Object.entries(files).flatMap(([file, text]) =>
    text.split("\n").flatMap((line, index) => {
      const rules = /\/\/ finds (.*)$/.exec(line)?.[1].split(" ") ?? [];
      return rules.map((rule) => `${file}:${index + 1} ${rule}`);
    }),
  );
}

/**
 * `cases` maps a title to `{ files, entries, needs }`, where `files` may be the text of `server.ts` alone.
 * The warnings and errors must be exactly those marked `// finds RULE`. `entries` lists the names of all entry points,
 * and `needs` the dependencies in package.json.
 */
export function checkCases(cases) {
  for (const [title, { files: given, entries, needs = [] }] of Object.entries(cases)) {
    test(title, () => {
      const files = typeof given === "string" ? { "server.ts": given } : given;
      const dependencies = Object.fromEntries(needs.map((name) => [name, "1"]));
      const folder = project({ "package.json": JSON.stringify({ dependencies }), ...files });
      const { findings, problems } = folder.json("check", "--no-cache", "--level", "warning");
      assert.deepEqual(problems, []);
      assert.deepEqual(findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort(), marks(files).sort());
      if (entries === undefined) return;
      const names = folder.json("entries", "--no-cache").entries.map(({ name }) => name);
      assert.deepEqual([...new Set(names)].sort(), [...entries].sort());
    });
  }
}

// Each of these is one expression, so that it fits wherever a case needs it.
export const block = `require("fs").readFileSync("a")`;

/** Quadratic in the length of `list`: a finding when that can be some thousands. */
export const dedupe = (list) => `${list}.filter((item, at) => ${list}.indexOf(item) === at)`;
