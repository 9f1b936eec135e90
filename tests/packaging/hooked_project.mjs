import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { environment, program, project, temporaryFolder } from "../support/project.mjs";

/** A repository in which pre-commit runs the hook `id` of the repository `hooks`. */
export function hookedProject(hooks, id) {
  const env = { ...environment, PRE_COMMIT_HOME: temporaryFolder(), PATH: `${path.dirname(program)}:${process.env.PATH}` };
  const folder = project();
  const start = (command, ...args) => spawnSync(command, args, { cwd: folder.root, env, encoding: "utf8" });
  const rev = folder.git("-C", hooks, "rev-parse", "HEAD").trim();
  folder.write({ ".pre-commit-config.yaml": JSON.stringify({ repos: [{ repo: hooks, rev, hooks: [{ id }] }] }) }).commit();
  const installed = start("pre-commit", "install");
  assert.equal(installed.status, 0, installed.error ?? installed.stdout);
  return {
    folder,
    commit(files) {
      folder.write(files).git("add", "--all");
      return start("git", "commit", "--message=change");
    },
  };
}
