// tools/run on a pretended machine, whose package manager and build tools only record how they were called.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { project, repository } from "../support/project.mjs";

function machine({ lacks = [], buildFails = false }) {
  const installed = ["build", "cxx"]
    .flatMap((list) => fs.readFileSync(path.join(repository, `tools/packages/${list}.txt`), "utf8").split("\n"))
    .map((name) => `${lacks.includes(name) ? "config-files" : "installed"}=${name}`);
  const folder = project({ "examples/server/app.js": "", "js/app.js": "", "js/node_modules/addon.c": "", "native/src/main.cc": "" });
  fs.cpSync(path.join(repository, "tools"), folder.path("tools"), { recursive: true });
  for (const [name, script] of Object.entries({
    "bin/dpkg-query": `printf '%s ' ${installed.join(" ")}`,
    "bin/apt-get": `echo "apt-get $*" >>'${folder.path("calls")}'`,
    "bin/sudo": 'exec "$@"',
    "bin/cmake": "cat",
    "bin/ninja": buildFails ? "exit 1" : "cat; echo 'ninja: no work to do.'",
    "build/stallcheck": 'echo "$*"; cat; exit 1',
  })) {
    fs.chmodSync(folder.write({ [name]: `#!/bin/sh\n${script}\n` }).path(name), 0o755);
  }
  const env = { PATH: `${folder.path("bin")}:${process.env.PATH}` };
  return (...args) => {
    folder.write({ calls: "" });
    const result = spawnSync(folder.path("tools/run"), args, { cwd: folder.root, env, input: "input", encoding: "utf8" });
    return { ...result, installed: /--no-install-recommends (.*)/.exec(folder.read("calls"))?.[1] };
  };
}

test("with nothing to do it is silent, and the program gets the arguments, the input and the last word", () => {
  const { status, stdout, stderr, installed } = machine({})("check", "js");
  assert.deepEqual([status, stdout, stderr, installed], [1, "check js\ninput", "", undefined]);
});

test("it installs only what is missing, and says so", () => {
  const { stdout, stderr, installed } = machine({ lacks: ["libfmt-dev", "llvm-19-dev"] })();
  assert.equal(installed, "libfmt-dev");
  assert.match(stderr, /Installing.*libfmt-dev/);
  assert.match(stdout, /^check .*examples\/server\n/);
});

test("Clang is installed only for C and C++", () => {
  const run = machine({ lacks: ["llvm-19-dev"] });
  for (const args of [["js"], ["why", "js/app.js:1"], ["rules"], ["--version"], ["js", "--exclude", "native"]]) {
    assert.equal(run(...args).installed, undefined, args.join(" "));
  }
  for (const args of [["native"], ["."], ["check"], ["why", "native/src/main.cc:1"], ["js", "-p", "out"]]) {
    assert.equal(run(...args).installed, "llvm-19-dev", args.join(" "));
  }
});

test("--no-install leaves the installing to the user", () => {
  const { status, stderr, installed } = machine({ lacks: ["libfmt-dev"], buildFails: true })("--no-install", "js");
  assert.deepEqual([status, installed], [2, undefined]);
  assert.match(stderr, /sudo apt-get install libfmt-dev/);
});
