// Run by `.ci/full action`. actionlint reads workflows only, so the action is checked through two of them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { parse, stringify } from "yaml";
import { codeBlock } from "../support/docs.mjs";
import { project, repository } from "../support/project.mjs";

const action = fs.readFileSync(path.join(repository, "action.yml"), "utf8");

function lint(workflow) {
  const folder = project({ "stallcheck/action.yml": action, ".github/workflows/ci.yml": workflow }).commit();
  const { status, stdout, error } = spawnSync("actionlint", { cwd: folder.root, encoding: "utf8" });
  assert.equal(status, 0, error ?? stdout);
}

test("the recipe in the manual, with the action's metadata", () => {
  lint(codeBlock("integrations.md", "yaml").replaceAll("OWNER/stallcheck@REF", "./stallcheck"));
});

test("the action's own steps", () => {
  const { inputs, runs } = parse(action);
  for (const input of Object.values(inputs)) input.type = "string";
  const jobs = { action: { "runs-on": "ubuntu-24.04", steps: runs.steps } };
  lint(stringify({ on: { workflow_call: { inputs } }, jobs }, { lineWidth: 0 }));
});
