import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { codeBlock } from "../support/docs.mjs";
import { brief, repository, run } from "../support/project.mjs";

const cwd = path.join(repository, "examples/server");
const { findings } = JSON.parse(run(["check", "--format", "json", "--level", "warning"], { cwd }).stdout);

test("the example server has one finding of each headline rule", () => {
  assert.deepEqual(findings.map(brief), [
    "lib/passwords.js:5 error sync-call",
    "lib/printer.js:13 error recursive-tick",
    "routes/accounts.js:4 error catastrophic-regex",
    "routes/orders.js:13 error large-json",
    "routes/orders.js:21 warning nested-loop",
  ]);
});

test("the manual's task for VS Code matches every finding", () => {
  const [{ args, problemMatcher }] = JSON.parse(codeBlock("editors.md", "json")).tasks;
  const [headline, place] = problemMatcher.pattern;
  const lines = run(args, { cwd }).stdout.split("\n");
  const matched = lines.flatMap((line, index) => {
    const first = new RegExp(headline.regexp).exec(line);
    const second = new RegExp(place.regexp).exec(lines[index + 1] ?? "");
    if (!first || !second) return [];
    return `${second[place.file]}:${second[place.line]} ${first[headline.severity]} ${first[headline.code]}`;
  });
  assert.deepEqual(matched.sort(), findings.map(brief));
});
