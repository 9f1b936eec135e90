// Usage: node tests/benchmarks/replay.mjs REPOSITORY [COMMITS [LAST]]
// Goes through the commits that lead up to LAST, in a clone. At each it runs a hook on the changed scripts and a whole
// check, both with one cache, and tells a language server. It fails when an answer differs from that of a fresh run.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Editor, uriOf } from "../support/editor.mjs";
import { program, project, temporaryFolder } from "../support/project.mjs";
import { measure, printTable, usage } from "./measure.mjs";

const [repository, count = "30", last = "HEAD"] = process.argv.slice(2);
if (!repository) usage("replay.mjs REPOSITORY [COMMITS [LAST]]");

const clone = project();
clone.git("clone", "--quiet", "--shared", "--no-checkout", path.resolve(repository), ".");
const [first, ...commits] = clone.git("rev-list", "--first-parent", "--reverse", `-${Number(count) + 1}`, last).trim().split("\n");
clone.git("checkout", "--quiet", first);

const cache = ["--cache-dir", temporaryFolder()];
const check = (...args) => measure(program, "check", "--root", clone.root, "--format", "json", ...args);
const { findings } = JSON.parse(check(...cache).stdout);
if (findings.length === 0) usage("replay.mjs needs a repository that has findings");

const editor = new Editor(["--root", clone.root]);
await editor.initialize();
const openUri = uriOf(clone.path(findings[0].file));
editor.open(openUri, clone.read(findings[0].file));
const shown = () =>
  [...editor.published.values()].flatMap(({ uri, diagnostics }) =>
    diagnostics.filter(({ severity, code }) => severity <= 2 && code).map(({ range, code }) => `${uri}:${range.start.line + 1} ${code}`),
  );

const rows = [["commit", "scripts", "hook s", "fresh s", "differs"]];
for (const commit of commits) {
  const changed = clone.git("diff", "--name-only", "-z", "--diff-filter=d", "HEAD", commit).split("\0");
  const scripts = changed.filter((name) => /\.[cm]?[jt]sx?$/.test(name)).map(clone.path);
  clone.git("checkout", "--quiet", commit);
  const [hook, freshHook] = scripts.length === 0 ? [] : [check(...cache, ...scripts), check("--no-cache", ...scripts)];
  const [whole, fresh] = [check(...cache), check("--no-cache")];
  if (fs.existsSync(clone.path(findings[0].file))) editor.change(openUri, clone.read(findings[0].file));
  editor.notify("textDocument/didSave", { textDocument: { uri: openUri } });
  await editor.settle();
  const warnings = JSON.parse(fresh.stdout).findings.filter(({ severity }) => severity !== "note");
  const agrees = {
    hook: hook?.stdout === freshHook?.stdout,
    whole: whole.stdout === fresh.stdout,
    editor: isDeepStrictEqual(shown().sort(), warnings.map(({ file, line, rule }) => `${uriOf(clone.path(file))}:${line} ${rule}`).sort()),
  };
  const differs = Object.keys(agrees).filter((name) => !agrees[name]);
  if (differs.length > 0) process.exitCode = 1;
  rows.push([commit.slice(0, 8), scripts.length, hook?.wall ?? "", freshHook?.wall ?? "", differs.join(" ")]);
}
await editor.close();
printTable(rows);
