import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { hookedProject } from "./hooked_project.mjs";
import { project, repository } from "../support/project.mjs";
import { blockingApp, calmApp, helper } from "../support/servers.mjs";

// The hook that builds itself takes minutes, so tools/try-packages tries that one.
const manifest = ".pre-commit-hooks.yaml";
const hooks = project({ [manifest]: fs.readFileSync(path.join(repository, manifest)) }).commit();

test("a commit that only adds a route to an old blocking helper is refused", () => {
  const { commit } = hookedProject(hooks.root, "stallcheck-system");
  assert.equal(commit({ "app.js": calmApp, "helper.js": helper }).status, 0);
  const { status, stderr } = commit({ "app.js": blockingApp });
  assert.equal(status, 1);
  assert.match(stderr, /sync-call[^]*helper\.js:3/);
});

test("the hook sees .mts files, and leaves other files' findings and excluded files alone", () => {
  const { folder, commit } = hookedProject(hooks.root, "stallcheck-system");
  folder.write({ "app.js": blockingApp, "helper.js": helper, "stallcheck.toml": 'exclude = ["old.js"]\n' });
  folder.git("add", "--all");
  folder.git("commit", "--no-verify", "--message=legacy");
  assert.equal(commit({ "other.js": "exports.one = 1;\n", "old.js": blockingApp }).status, 0);
  assert.equal(commit({ "new.mts": blockingApp }).status, 1);
  assert.equal(folder.git("status", "--porcelain"), "A  new.mts\n");
});
