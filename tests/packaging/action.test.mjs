import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { parse } from "yaml";
import { environment, program, project, repository, temporaryFolder } from "../support/project.mjs";
import { blockingApp, helper } from "../support/servers.mjs";

const action = parse(fs.readFileSync(path.join(repository, "action.yml"), "utf8"));
const runnerTemp = temporaryFolder();
fs.mkdirSync(path.join(runnerTemp, "stallcheck/bin"), { recursive: true });
fs.symlinkSync(program, path.join(runnerTemp, "stallcheck/bin/stallcheck"));

// Runs one step as a runner would, with the program already restored from the cache.
function runStep(id, folder, inputs = {}) {
  const step = action.runs.steps.find((one) => one.id === id);
  const env = { ...environment, RUNNER_TEMP: runnerTemp, GITHUB_ACTION_PATH: repository, GITHUB_OUTPUT: folder.path("out") };
  for (const [name, expression] of Object.entries(step.env ?? {})) {
    const [, input] = /^\$\{\{ inputs\.(\S+) \}\}$/.exec(expression);
    env[name] = inputs[input] ?? action.inputs[input].default;
  }
  return spawnSync("bash", ["-eo", "pipefail", "-c", step.run], { cwd: folder.root, env, encoding: "utf8" });
}

const oddName = "my $(api)";
const server = () => project({ [`${oddName}/app.js`]: blockingApp, [`${oddName}/helper.js`]: helper }).commit();

test("by default the action annotates and fails", () => {
  const { status, stdout } = runStep("check", server());
  assert.equal(status, 1);
  assert.match(stdout, /^::error file=my \$\(api\)\/helper\.js,line=3,/m);
});

test("each input reaches the program as text", () => {
  const folder = server();
  assert.equal(runStep("check", folder, { since: "HEAD" }).status, 0);
  assert.equal(runStep("check", folder, { args: `--exclude\n${oddName}/app.js\n` }).status, 0);
  const inputs = { path: oddName, format: "sarif", output: "a report.sarif", "fail-on": "never" };
  assert.equal(runStep("check", folder, inputs).status, 0);
  assert.equal(JSON.parse(folder.read("a report.sarif")).runs[0].results.length, 1);
});

test("the cache key is a hash of the sources", () => {
  const folder = project();
  assert.equal(runStep("source", folder).status, 0);
  assert.match(folder.read("out"), /^hash=[0-9a-f]{64}\n$/);
});
