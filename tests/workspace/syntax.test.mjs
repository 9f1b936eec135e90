import assert from "node:assert/strict";
import test from "node:test";
import { project, randomInts } from "../support/project.mjs";

const start = 'import fs from "node:fs";\nimport express from "express";\nconst app = express();\n';
const route = 'app.get("/", (req, res) => { res.send(fs.readFileSync(`a`)); });';

test("newer and older syntax is no error, and hides nothing on its line", () => {
  const both = ["for (using x of y) f(x);", "for (await using x of y) {}", 'import source m from "m";', 'import.defer("m");', "String.raw`C:\\users\\x`;", "f(a?.5:1);"];
  const typed = [
    "using a: A = f(); await using b: B = f();",
    "abstract class B extends A { accessor(a: string) {} abstract override accessor b: string; }",
    "type A<B extends string> = `a \\`${B}\\` \\n`;",
    "styled.h1<{ as?: string }>`a`;",
    'f<typeof import("x")>("x",);',
    "abstract class A { abstract accessor a: string; abstract async m(): Promise<void>; static [k: string]: any; }",
  ];
  const files = Object.entries({ js: both, ts: [...both, ...typed], tsx: [...both, ...typed] }).flatMap(([extension, lines]) =>
    lines.map((line, index) => [`${index}.${extension}`, `${start}${line} ${route}\n`]),
  );
  const { findings, problems } = project(Object.fromEntries(files)).json();
  assert.deepEqual([problems, findings.filter(({ severity }) => severity === "warning").length], [[], files.length]);
});

test("a route after a syntax error is found, or its line is named as lost", () => {
  const below = randomInts(5);
  const sample = 'function f(a, b) {\n  for (const c of a) {\n    g({ c, d: [b, "e"] }, `h${c}`);\n  }\n}\nclass A {\n  m() {}\n}';
  const pieces = ["", "", "`", '"', "(", "{", "[", "}", ")", "/*", "<", "=>", "class ", "/"];
  const files = Array.from({ length: 300 }, (_, index) => {
    const at = below(sample.length);
    const damaged = sample.slice(0, at) + pieces[below(pieces.length)] + sample.slice(at + below(4));
    return [`${index}.${index % 2 ? "js" : "ts"}`, `${start}${damaged}\n${route}\n`];
  });
  const { findings, problems } = project(Object.fromEntries(files)).json();
  const texts = new Map(files);
  const lost = problems.filter(({ file }) => !findings.some((finding) => finding.file === file && finding.severity === "warning"));
  const untold = lost.filter(({ file, message }) => Number(/(\d+) may not have been analysed/.exec(message)?.[1]) !== texts.get(file).split("\n").length - 1);
  assert.deepEqual(untold.map(({ file, message }) => `${file}: ${message}\n${texts.get(file)}`), []);
  assert.ok(lost.length > 0 && lost.length < problems.length / 3, `${lost.length} of ${problems.length}`);
});

test("a route that an open quote or comment swallows is named as lost", () => {
  const { problems } = project({ "a.js": `${start}const s = "abc ${route}\n`, "b.ts": `${start}/* x ${route}\n` }).json();
  const ofSyntax = problems.map(({ message }) => message).filter((message) => message.startsWith("syntax"));
  assert.deepEqual(ofSyntax, Array(2).fill("syntax error; line 4 may not have been analysed"));
});
