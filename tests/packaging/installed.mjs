// The last part of tools/try-packages, which passes the folder that it has installed everything in.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { environment, project } from "../support/project.mjs";
import { blockingApp, blockingLoop, calmApp, helper } from "../support/servers.mjs";
import { hookedProject } from "./hooked_project.mjs";

const scratch = process.argv[2];
const expected = JSON.parse(fs.readFileSync(path.join(scratch, "expected.json"), "utf8"));

function output(command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd: scratch, env: environment, encoding: "utf8" });
  assert.equal(status, 0, error ?? stderr);
  return stdout;
}

for (const [name, prefix, command = `${prefix}/bin/stallcheck`] of [
  ["the .deb", "deb/usr"],
  ["the tarball", "tarball"],
  ["npm", `npm/node_modules/stallcheck-${process.platform}-${process.arch}`, "npm/node_modules/.bin/stallcheck"],
  ["a git URL", "from-git"],
]) {
  const check = (root) => JSON.parse(output(command, "check", "--no-cache", "--fail-on", "never", "--format", "json", root));

  test(`${name}: checks a server and explains a rule`, () => {
    assert.notEqual(expected.findings.length, 0);
    assert.deepEqual(check("server"), expected);
    assert.match(output(command, "explain", "sync-call"), /sync-call/);
  });

  test(`${name}: checks C`, () => {
    const { findings, problems } = check(project({ "loop.c": blockingLoop }).root);
    assert.deepEqual([findings.map(({ rule }) => rule), problems], [["sync-call"], []]);
  });

  test(`${name}: finds its fixtures`, () => {
    const measured = output(command, "measure", "--rule", "busy-wait", "--language", "js", "--format", "json");
    assert.notEqual(JSON.parse(measured).fixtures.length, 0);
  });

  test(`${name}: is static, with a manual page and completions`, () => {
    assert.match(output("file", `${prefix}/bin/stallcheck`), /statically linked/);
    assert.match(output("man", "--local-file", `${prefix}/share/man/man1/stallcheck.1`), /--fail-on/);
    for (const [shell, file] of [
      ["bash", "bash-completion/completions/stallcheck"],
      ["zsh", "zsh/vendor-completions/_stallcheck"],
      ["fish", "fish/vendor_completions.d/stallcheck.fish"],
    ]) {
      output(shell, "-n", `${prefix}/share/${file}`);
    }
  });
}

test("the pre-commit hook builds itself, and refuses a new route to an old blocking helper", () => {
  const { commit } = hookedProject(path.join(scratch, "stallcheck.git"), "stallcheck");
  const first = commit({ "app.js": calmApp, "helper.js": helper });
  assert.equal(first.status, 0, first.stderr);
  const { status, stderr } = commit({ "app.js": blockingApp });
  assert.equal(status, 1);
  assert.match(stderr, /sync-call[^]*helper\.js:3/);
  assert.doesNotMatch(stderr, /Building/);
});
