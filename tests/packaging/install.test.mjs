import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { program, temporaryFolder } from "../support/project.mjs";

test("`cmake --install` lays out the program, its manual and its completions", () => {
  const prefix = temporaryFolder();
  const { status, stderr } = spawnSync("cmake", ["--install", path.dirname(program), "--prefix", prefix], { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  for (const name of ["bin/stallcheck", "share/man/man1/stallcheck.1", "share/bash-completion/completions/stallcheck"]) {
    assert.ok(fs.statSync(path.join(prefix, name)).size > 0, name);
  }
});
