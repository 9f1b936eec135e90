// Fixes that involve waiting: blocking calls that are awaited, and chunks that are joined once.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { Readable } from "node:stream";
import test from "node:test";
import { project, randomInts } from "../support/project.mjs";
import { assertFixed, fixAll } from "./pairs.mjs";

const CALLS = {
  readFileSync: 'return fs.readFileSync(a, "utf8").length;',
  existsSync: 'return [fs.existsSync(a), !fs.existsSync(a + ".absent")];',
  "a named import": "return [statSync(a).size, statSync(__dirname).isFile()];",
  pbkdf2Sync: 'return require("crypto").pbkdf2Sync(b, "salt", 10, 8, "sha256").toString("hex");',
  gzipSync: "return zlib.gzipSync(b);",
  execFileSync: 'return execFileSync("echo", [b]);',
  "execFileSync with an encoding": 'return execFileSync("echo", [b], { encoding: "utf8" }).trim();',
};
const top =
  'const fs = require("fs"), zlib = require("zlib");\nconst { statSync } = require("node:fs");\n' +
  'const { execFileSync } = require("child_process");\n';

for (const pair of fixAll(CALLS, { rule: "sync-call", top, async: true })) {
  test(`${pair.title} is awaited, and gives the same answer`, async () => {
    assertFixed(pair);
    assert.ok(pair.found.every(({ fix }) => fix.safety === "unsafe"));
    const [before, after] = pair.load();
    const random = randomInts(2);
    for (let round = 0; round < 3; round++) {
      const text = "é".repeat(random(50));
      const file = project({ file: text }).path("file");
      assert.deepEqual(await after(file, text), await before(file, text));
    }
  });
}

test("an import follows its last use, and no name is taken twice", () => {
  const rest = (read, stat) =>
    `import express from 'express'\n\nconst stat = 1\nexpress().get('/', async (req, res) => {\n` +
    `  res.send([${read}('a'), ${read}('b'), ${stat}('c'), stat])\n})\n`;
  const folder = project({ "app.mjs": "import { readFileSync, statSync } from 'node:fs'\n" + rest("readFileSync", "statSync") });
  assert.equal(folder.run("--fix", "--unsafe-fixes").status, 0);
  const imports = "import { readFile } from 'node:fs/promises'\nimport { stat as statAsync } from 'node:fs/promises'\n";
  const [first, ...others] = rest("await readFile", "await statAsync").split(/(?<=\n)/);
  assert.equal(folder.read("app.mjs"), first + imports + others.join(""));
});

const UNAWAITABLE = {
  "a callback that is not async": "return a.map((name) => fs.readFileSync(name));",
  "an option that the other form lacks": "return fs.statSync(a, { throwIfNoEntry: false });",
  "a file descriptor": "return fs.readFileSync(0);",
  "a child that reads input": 'return execFileSync("cat", [], { input: a });',
};
for (const { title, found, before, after } of fixAll(UNAWAITABLE, { rule: "sync-call", top, async: true })) {
  test(`no fix for ${title}`, () => assert.deepEqual([found.length, after], [1, before]));
}

test("chunks are joined once, and a limit on their length still holds", async () => {
  const app = `exports.handle = function (req, res) {
  let body = Buffer.alloc(0);
  req.on("data", (chunk) => {
    if (body.length > (res.limit ?? Infinity)) return;
    body = Buffer.concat([body, chunk]);
  });
  req.on("end", () => res.end(body));
};
if (require.main === module) require("http").createServer(exports.handle).listen(3000);
`;
  const folders = [project({ "app.js": app }), project({ "app.js": app })];
  assert.equal(folders[1].run("--fix").status, 0);
  assert.match(folders[1].read("app.js"), /bodyChunks\.push\(chunk\)/);
  const handlers = folders.map((folder) => createRequire(import.meta.url)(folder.path("app.js")).handle);
  const random = randomInts(3);
  for (let round = 0; round < 100; round++) {
    const chunks = Array.from({ length: random(6) }, () => Buffer.alloc(1 + random(9), random(256)));
    const limit = random(40);
    const answers = handlers.map((handle) => new Promise((end) => handle(Readable.from(chunks), { end, limit })));
    assert.deepEqual(await answers[1], await answers[0]);
  }
});
