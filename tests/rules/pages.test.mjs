// Runs the two examples on each rule's page.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { project, repository } from "../support/project.mjs";

function checkExample(page, heading) {
  const code = page.split(`## ${heading}\n\n\`\`\`js\n`)[1]?.split("```")[0];
  assert.ok(code, `no example under "${heading}"`);
  const { findings, problems, summary } = project({ "server.js": code }).json("check", "--level", "warning");
  assert.deepEqual(problems, []);
  assert.ok(summary.entryPoints > 0, "no handler was seen");
  return findings.map(({ rule }) => rule);
}

for (const { id } of project().json("rules").rules) {
  const page = fs.readFileSync(path.join(repository, "rules", id, "README.md"), "utf8");
  test(`${id}: the blocking example gives that finding alone`, () => assert.deepEqual(checkExample(page, "Blocking"), [id]));
  test(`${id}: the fixed example gives none`, () => assert.deepEqual(checkExample(page, "Fixed"), []));
}
