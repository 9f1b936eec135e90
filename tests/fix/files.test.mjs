// How fixes reach files, patches, reports, editors and the compiler.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import ts from "typescript";
import { Editor, uriOf } from "../support/editor.mjs";
import { project, run } from "../support/project.mjs";
import { serving } from "./pairs.mjs";

const app = (...lines) =>
  [
    "\ufeffconst express = require('express')",
    "express().use(express.json()).post('/', (req, res) => {",
    "\tconst ids = [...req.body.ids], idsSet = '😀'",
    ...lines,
    "})",
  ].join("\r\n");
const slow = app("\t// the known ones", "\tres.json(req.body.all.filter((id) => ids.includes(id))) // why");
const fast = app(
  "\tconst idsSet2 = new Set(ids)",
  "\t// the known ones",
  "\tres.json(req.body.all.filter((id) => idsSet2.has(id))) // why",
);

// Edits are `[line, column, endLine, endColumn, text]`, from 1.
function edited(text, edits) {
  const starts = [1, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offset = (line, column) => starts[line - 1] + column - 1;
  return edits.reduceRight((all, [a, b, c, d, added]) => all.slice(0, offset(a, b)) + added + all.slice(offset(c, d)), text);
}

test("a fix keeps the byte order mark, line ends, layout, comments and mode", () => {
  const folder = project({ "app.js": slow });
  fs.chmodSync(folder.path("app.js"), 0o750);
  assert.match(folder.run().stdout, /`--fix` fixes 1 finding/);
  assert.equal(folder.run("--fix").status, 0);
  assert.deepEqual([folder.read("app.js"), fs.statSync(folder.path("app.js")).mode & 0o777], [fast, 0o750]);
});

test("--diff writes nothing, and git applies its patch", () => {
  const folder = project({ "a b.js": slow }).commit();
  const { status, stdout } = folder.run("--diff");
  assert.deepEqual([status, folder.read("a b.js")], [1, slow]);
  assert.equal(spawnSync("git", ["apply"], { cwd: folder.root, input: stdout }).status, 0);
  assert.deepEqual([folder.read("a b.js"), folder.run("--diff").status], [fast, 0]);
});

test("standard input is filtered, and files outside PATH or with a syntax error are left alone", () => {
  const broken = slow + "\nfunction (((";
  const folder = project({ "package.json": "{}", "app.js": slow, "other.js": slow, "broken.js": broken });
  assert.equal(run(["--fix", "--stdin-filename", "app.js"], { cwd: folder.root, input: slow }).stdout, fast);
  assert.equal(folder.read("app.js"), slow);
  folder.run("--fix", "app.js", "broken.js");
  assert.deepEqual(["app.js", "other.js", "broken.js"].map(folder.read), [fast, slow, broken]);
});

test("JSON, SARIF and the language server give the same fix", async () => {
  const folder = project({ "package.json": "{}", "app.js": slow });
  const { fix } = folder.json().findings[0];
  assert.equal(edited(slow, fix.edits.map((e) => [e.line, e.column, e.endLine, e.endColumn, e.text])), fast);

  const [{ artifactChanges }] = JSON.parse(folder.run("--format", "sarif").stdout).runs[0].results[0].fixes;
  const replacements = artifactChanges[0].replacements.map(({ deletedRegion: r, insertedContent }) => [
    r.startLine, r.startColumn, r.endLine, r.endColumn, insertedContent.text,
  ]);
  assert.equal(edited(slow, replacements), fast);

  const editor = new Editor();
  const uri = uriOf(folder.path("app.js"));
  await editor.initialize();
  editor.open(uri, slow.slice(1));
  await editor.settle();
  const { range } = editor.published.get(uri).diagnostics[0];
  const { result } = await editor.request("textDocument/codeAction", { textDocument: { uri }, range, context: {} });
  await editor.close();
  const edits = result[0].edit.changes[uri].map(({ range: { start, end }, newText }) => [
    start.line + 1, start.character + 1, end.line + 1, end.character + 1, newText,
  ]);
  assert.deepEqual([edited(slow, edits), result[0].isPreferred], [fast, true]);
});

test("fixed TypeScript passes the strict compiler", () => {
  const bodies = [
    "return a.map((x) => b.find((y) => y.id === x.parent)?.id);",
    "return a.map((x) => b.filter((y) => y.parent === x.id).map((y) => y.id));",
    "return a.filter((x) => b.some(({ id }) => id === x.parent));",
    "return a.map((x) => b.findIndex((y) => y.id === x.id) + 1);",
    "const ids = b.map((y) => y.id);\n  return a.filter((x) => ids.indexOf(x.id) >= 0);",
    "return b.concat(a.filter((x, i) => a.findIndex((y) => y.id === x.id) === i));",
    "const out: Row[] = [...b];\n  for (const x of a) {\n    if (!out.some((y) => y.id === x.id)) out.push(x);\n  }\n  return out;",
    "return a.reduce((all, x) => ({ ...all, [x.id]: b }), {});",
    "return a.reduce<Row[]>((all, x) => all.concat(x), []).concat(b);",
    "const queue = [...a];\n  while (queue.length) b.push(queue.shift()!);",
  ];
  const modules = bodies.map(
    (body) => `type Row = { id: string; parent?: string };\nexport function run(a: Row[], b: Row[]) {\n  ${body}\n}\n`,
  );
  const folder = serving(modules, { extension: "ts" });
  folder.run("--fix", "--unsafe-fixes");
  const names = modules.map((_, number) => `case${number}.ts`);
  names.forEach((name, number) => assert.notEqual(folder.read(name), modules[number]));
  const strict = { strict: true, noUncheckedIndexedAccess: true, noUnusedLocals: true, noUnusedParameters: true };
  const compiled = ts.createProgram(names.map(folder.path), { ...strict, target: ts.ScriptTarget.ES2020, lib: ["lib.es2020.d.ts"], types: [], skipLibCheck: true });
  assert.deepEqual(ts.getPreEmitDiagnostics(compiled).map(({ file, messageText }) => [file?.text, messageText]), []);
});
