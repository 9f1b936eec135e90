// Files that only browser code loads are not parsed.
import assert from "node:assert/strict";
import test from "node:test";
import { project } from "../support/project.mjs";
import { server, warns } from "../support/route.mjs";

const slowPattern = "export const isWord = (text) => /^(a+)+$/.test(text);";
const site = {
  "package.json": "{}",
  "app.js": server(warns),
  "web/page.tsx": `import React from "react";\nimport { isWord } from "./words";\nlet = = 1;`,
  "web/words.ts": slowPattern,
};
const ofServer = "app.js:4 warning sync-call";
const ofBrowser = "web/words.ts:1 note catastrophic-regex";

test("browser code and its helpers are parsed only when they are asked for", () => {
  const app = project(site);
  const { summary, problems } = app.json();
  assert.deepEqual([app.findings(), problems, summary.files], [[ofServer], [], 3]);
  assert.deepEqual(app.findings("--root", ".", "web/words.ts"), [ofBrowser]);
  assert.deepEqual(app.json("--root", ".", "web").problems.map(({ file }) => file), ["web/page.tsx"]);
});

test("a server's import, by any means, makes it server code", () => {
  const view = `import "react";\nexport function render() {\n  for (let at = 0; at < 5e9; at++) {}\n}`;
  for (const call of ['require("./web/view").render();', "require(`./web/${req.query.view}`).render();", 'require(__dirname + "/web/view").render();']) {
    const app = project({ "package.json": "{}", "app.js": server(call), "web/view.jsx": view });
    assert.match(app.findings().join(), /web\/view.jsx:3 (warning|error) unbounded-loop$/, call);
  }
});

test("a framework's handler in a view is parsed", () => {
  const route = `import "react";\nimport { read } from "../read";\nexport const loader = () => read();\nexport default () => <p />;`;
  const app = project({
    "package.json": '{"dependencies": {"@remix-run/node": "2", "@remix-run/react": "2"}}',
    "app/routes/home.tsx": route,
    "app/read.ts": "export function read() {\n  for (let at = 0; at < 5e9; at++) {}\n}",
  });
  assert.match(app.findings().join(), /^app\/read.ts:2 (warning|error) unbounded-loop$/);
});

test("a file is parsed when a server takes a type from it", () => {
  const app = project({ ...site, "types.ts": 'import "node:fs";\nimport type { Word } from "./web/words";' });
  assert.deepEqual(app.findings(), [ofServer, ofBrowser]);
});

test("--since parses the same files in the past", () => {
  const app = project(site).commit();
  assert.deepEqual(app.findings("--root", ".", "--since", "HEAD", "web"), []);
  assert.deepEqual(app.findings("--root", ".", "web"), [ofBrowser]);
});
