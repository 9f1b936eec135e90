// The plugin as it is packed, under the real ESLint.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { ESLint } from "eslint";
import { codeBlock } from "../support/docs.mjs";
import { environment, program, project, repository } from "../support/project.mjs";
import { acrossFiles, errs, server } from "../support/route.mjs";

const built = path.join(path.dirname(program), "npm");
const slow = "/\\s+$/.test(req.query.q);";
const fast = "/(?<!\\s)\\s+$/.test(req.query.q);";
Object.assign(process.env, { XDG_CACHE_HOME: environment.XDG_CACHE_HOME });

// The project's own stallcheck package starts a script that counts the runs.
function installed(files) {
  const folder = project({ "package.json": "{}", "eslint.config.mjs": codeBlock("eslint.md", "js"), ...files });
  fs.cpSync(path.join(built, "eslint"), folder.path("node_modules/eslint-plugin-stallcheck"), { recursive: true });
  fs.cpSync(path.join(built, "launcher"), folder.path("node_modules/stallcheck"), { recursive: true });
  const counter = `node_modules/stallcheck-${process.platform}-${process.arch}/bin/stallcheck`;
  folder.write({ [counter]: '#!/bin/sh\necho >>"$0.runs"\nexec "$0.real" "$@"\n' });
  fs.chmodSync(folder.path(counter), 0o755);
  fs.symlinkSync(program, folder.path(`${counter}.real`));
  const eslint = (...args) => {
    const script = path.join(repository, "tests/node_modules/eslint/bin/eslint.js");
    const options = { cwd: folder.root, env: environment, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(process.execPath, [script, "--format", "json", ...args], options);
    assert.equal(stderr, "");
    const messages = JSON.parse(stdout).flatMap(({ filePath, messages }) =>
      messages.map((message) => ({ ...message, file: path.relative(folder.root, filePath) })),
    );
    return { status, messages };
  };
  return { ...folder, eslint, runs: () => folder.read(`${counter}.runs`).length };
}

test("one analysis reports each finding in its own file, at its own severity", () => {
  const folder = installed({ ...acrossFiles, "other.js": server(errs) });
  const { status, messages } = folder.eslint();
  assert.deepEqual(
    messages.map(({ file, line, column, severity }) => [file, line, column, severity]),
    [["lib/load.js", 3, 6, 1], ["other.js", 4, 6, 2]],
  );
  assert.match(messages[0].message, /^sync-call: .*GET \/page/);
  assert.deepEqual([status, folder.runs()], [1, 1]);
});

test("--fix applies a safe fix, and an unsafe one is a suggestion", () => {
  const awkward = (text) => "\ufeff// 😀\u2028\r\n" + text.replace("function", "async function").replaceAll("\n", "\r\n");
  const folder = installed({ "app.js": awkward(server(`/* 😀 */ ${slow}`, 'fs.readFileSync("a");')) });
  const { messages } = folder.eslint("--fix");
  assert.equal(folder.read("app.js"), awkward(server(`/* 😀 */ ${fast}`, 'fs.readFileSync("a");')));
  assert.deepEqual(messages.map(({ suggestions }) => suggestions[0].fix.text), ["await fs.promises.readFile"]);
});

test("an editor's unsaved text is analysed, and a later run sees other files' changes", async () => {
  const folder = installed(acrossFiles);
  const eslint = new ESLint({ cwd: folder.root });
  const lines = async (results) => (await results)[0].messages.map(({ line }) => line);
  assert.deepEqual(await lines(eslint.lintFiles("lib/load.js")), [3]);
  assert.deepEqual(await lines(eslint.lintText("\n" + folder.read("lib/load.js"), { filePath: "lib/load.js" })), [4]);
  folder.write({ "app.js": server() });
  assert.deepEqual(await lines(eslint.lintFiles("lib/load.js")), []);
});

test("a missing program and a bad setting fail the run, and say why", () => {
  const folder = installed({ "app.js": server(), "stallcheck.toml": "budget = [" });
  assert.match(folder.eslint("app.js").messages[0].message, /^stallcheck failed: .*stallcheck\.toml/);
  const settings = '{ settings: { stallcheck: { program: "./absent" } } }';
  folder.write({ "eslint.config.mjs": folder.read("eslint.config.mjs").replace("];", `, ${settings}];`) });
  const { status, messages } = folder.eslint("app.js");
  assert.match(messages[0].message, /^Cannot start `\.\/absent`: .*ENOENT\. Install the stallcheck package/);
  assert.deepEqual([status, messages.length], [1, 1]);
});
