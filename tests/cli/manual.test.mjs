import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { project, repository, run } from "../support/project.mjs";

const overview = run(["--help"]).stdout;
const commands = [...overview.split("\n\n")[2].matchAll(/^ {2}(\w+)/gm)].map((match) => match[1]);
const options = new Set(commands.flatMap((name) => run([name, "--help"]).stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm)));

test("--version and --help succeed", () => {
  assert.match(run(["--version"]).stdout, /^stallcheck \d+\.\d+\.\d+\n$/);
  assert.ok(commands.includes("check") && options.has("--since") && options.has("--prune"));
});

test("the man page, the completions and docs/cli.md name every command and option", () => {
  const texts = ["man", "bash", "zsh", "fish"].map((what) =>
    run(["generate", what]).stdout.replaceAll("\\-", "-").replaceAll(" -l ", " --"),
  );
  for (const text of [...texts, fs.readFileSync(path.join(repository, "docs/cli.md"), "utf8")]) {
    assert.deepEqual(
      [...commands, ...options].filter((word) => !text.includes(word)),
      [],
    );
  }
});

test("bash completes commands, options, values and files", () => {
  const folder = project({ "completions.bash": run(["generate", "bash"]).stdout, "my app.js": "" });
  const script = `source completions.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _stallcheck; printf '%s\\n' "\${COMPREPLY[@]}"`;
  const complete = (...words) =>
    spawnSync("bash", ["-c", script, "bash", "stallcheck", ...words], { cwd: folder.root, encoding: "utf8" }).stdout;
  assert.equal(complete("ent"), "entries\n");
  assert.equal(complete("baseline", "--pr"), "--prune\n");
  assert.equal(complete("--format", "git"), "github\ngitlab\n");
  assert.equal(complete("explain", "sync"), "sync-call\n");
  assert.equal(complete("check", "my"), "my app.js\n");
});
