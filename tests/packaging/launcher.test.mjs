import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { project, repository } from "../support/project.mjs";

const platformPackage = `stallcheck-${process.platform}-${process.arch}`;

// The launcher as npm installs it, beside a platform package whose program is `script`.
function install({ script, listed = platformPackage }) {
  const folder = project({
    "node_modules/stallcheck/launcher.cjs": fs.readFileSync(path.join(repository, "packaging/npm/launcher.cjs")),
    "node_modules/stallcheck/package.json": JSON.stringify({ optionalDependencies: { [listed]: "1.0.0" } }),
  });
  if (script) {
    const file = `node_modules/${platformPackage}/bin/stallcheck`;
    fs.chmodSync(folder.write({ [file]: `#!/bin/sh\n${script}\n` }).path(file), 0o755);
  }
  return folder.path("node_modules/stallcheck/launcher.cjs");
}

const launch = (launcher, args = [], options = {}) =>
  spawnSync(process.execPath, [launcher, ...args], { encoding: "utf8", ...options });

test("arguments, input and the status pass through", () => {
  const { status, stdout } = launch(install({ script: 'cat; echo "$1"; exit 1' }), ["a $b"], { input: "in " });
  assert.deepEqual([status, stdout], [1, "in a $b\n"]);
});

test("a program that a signal ends is no success", () => {
  assert.equal(launch(install({ script: "kill -KILL $$" })).status, 137);
});

test("ending the launcher ends the program", async () => {
  const launcher = spawn(process.execPath, [install({ script: "echo ready; exec sleep 600" })]);
  await once(launcher.stdout, "data");
  launcher.kill("SIGTERM");
  assert.deepEqual(await once(launcher, "close"), [143, null]);
});

test("with no program, it names the way out", () => {
  const omitted = launch(install({}));
  assert.equal(omitted.status, 2);
  assert.match(omitted.stderr, /--omit=optional/);

  const elsewhere = install({ listed: "stallcheck-other-platform" });
  assert.match(launch(elsewhere).stderr, /tools\/install.*STALLCHECK_PROGRAM/);
  assert.equal(launch(elsewhere, ["own"], { env: { STALLCHECK_PROGRAM: "/bin/echo" } }).stdout, "own\n");
});
