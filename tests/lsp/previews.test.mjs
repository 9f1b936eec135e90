// In a large project an edit is answered from its own file first, and from the whole project after a pause.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor, frame, uriOf } from "../support/editor.mjs";
import { project, randomInts } from "../support/project.mjs";

const FILES = 200;
const read = `require("fs").readFileSync("a");`;
const app = `const app = require("express")(), { serve, idle } = require("./helper");
app.use(require("express").json());
app.post("/", (req) => serve(req.body.ids));
`;
const helper = (serving = "", idle = "") => `exports.serve = (ids) => {
  ${serving}
  ids.filter((id, at) => ids.indexOf(id) === at);
};
exports.idle = () => {
  ${idle}
};
`;

async function openLargeProject(t) {
  const padding = Array.from({ length: FILES }, (_, at) => [`lib/${at}.js`, `exports.number = ${at};`]);
  const folder = project({ "package.json": "{}", "app.js": app, "helper.js": helper(), ...Object.fromEntries(padding) });
  const editor = new Editor();
  t.after(async () => assert.equal(await editor.close(), 0));
  await editor.initialize();
  const uri = (name) => uriOf(folder.path(name));
  for (const name of ["app.js", "helper.js"]) editor.open(uri(name), folder.read(name));
  await editor.settle();
  const shown = (name) =>
    (editor.published.get(uri(name))?.diagnostics ?? []).map(({ range, severity, code }) => `${range.start.line + 1} ${severity} ${code}`).sort();
  const edit = (name, text) => {
    editor.change(uri(name), text);
    return editor.analysed(uri(name));
  };
  return { folder, editor, uri, shown, edit };
}

test("edited lines are judged as their functions served, and the other findings move along", async (t) => {
  const { editor, uri, shown, edit } = await openLargeProject(t);
  await edit("helper.js", helper(`\n${read}`));
  assert.deepEqual(shown("helper.js"), ["3 2 sync-call", "4 1 nested-loop"]);
  const pathOf = () => editor.published.get(uri("helper.js")).diagnostics.find(({ code }) => code === "sync-call").relatedInformation;
  assert.equal(pathOf(), undefined, "the first answer knows no route");
  await editor.settle();
  assert.match(pathOf()[0].message, /POST \//);

  await edit("helper.js", helper(`\n${read}`, read));
  assert.deepEqual(shown("helper.js"), ["3 2 sync-call", "4 1 nested-loop", "7 3 sync-call"]);
});

test("what an edit does to another file follows by itself", { timeout: 120_000 }, async (t) => {
  const { editor, uri, shown, edit } = await openLargeProject(t);
  await edit("helper.js", helper("", read));
  await editor.settle();
  await edit("app.js", `${app}app.get("/idle", idle);`);
  while (!shown("helper.js").includes("6 2 sync-call")) await sleep(20, null, { signal: t.signal });
  assert.match((await editor.hover(uri("helper.js"), 5)).contents.value, /GET \/idle/);
});

test("a cancelled request says so", async (t) => {
  const { editor, uri } = await openLargeProject(t);
  const textDocument = { uri: uri("app.js"), version: 2 };
  const messages = [
    { method: "textDocument/didChange", params: { textDocument, contentChanges: [{ text: `${app};` }] } },
    { id: "late", method: "textDocument/hover", params: { textDocument, position: { line: 0, character: 0 } } },
    { method: "$/cancelRequest", params: { id: "late" } },
  ];
  editor.server.stdin.write(messages.map(frame).join(""));
  await editor.settle();
  assert.equal(editor.received.find(({ id }) => id === "late").error.code, -32800);
});

test("after any edits, saves, renames and deletions, the answer is that of a fresh check", async (t) => {
  const { folder, editor, uri, shown, edit } = await openLargeProject(t);
  const random = randomInts(16);
  const pick = (choices) => choices[random(choices.length)];
  const texts = { "app.js": app, "helper.js": helper() };
  const steps = [
    () => edit("helper.js", (texts["helper.js"] = helper(pick(["", read, "if (ids.length > 9) return;", "f("]), pick(["", read])))),
    () => edit("app.js", (texts["app.js"] = app + pick(["", `app.get("/idle", idle);`, `app.get("/extra", require("./extra").run);`]))),
    () => edit("helper.js", (texts["helper.js"] = `// moved\n${texts["helper.js"]}`)),
    () => folder.write({ [pick(["extra.js", "spare.js"])]: `exports.run = () => { ${pick([read, `require("./helper").idle();`])} };` }),
    () => fs.existsSync(folder.path("spare.js")) && fs.renameSync(folder.path("spare.js"), folder.path("extra.js")),
    () => fs.rmSync(folder.path("extra.js"), { force: true }),
    () => {},
  ];
  const seen = new Set();
  for (let turn = 0; turn < 24; turn++) {
    await pick(steps)();
    folder.write(texts);
    editor.notify("textDocument/didSave", { textDocument: { uri: uri("app.js") } });
    await editor.settle();
    const { findings } = folder.json("check", "--no-cache");
    for (const name of ["helper.js", "extra.js"]) {
      const fresh = findings
        .filter(({ file, severity }) => file === name && (name in texts || severity !== "note"))
        .map(({ line, severity, rule }) => `${line} ${["error", "warning", "note"].indexOf(severity) + 1} ${rule}`);
      assert.deepEqual(shown(name).filter((one) => !one.endsWith("undefined")), fresh.sort(), `${name} in turn ${turn}`);
      seen.add(`${name} ${fresh}`);
    }
  }
  assert.ok(seen.size > 4, "the steps change the findings");
});
