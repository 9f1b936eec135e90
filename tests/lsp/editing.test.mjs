import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { Editor, uriOf } from "../support/editor.mjs";
import { project, randomInts, temporaryFolder } from "../support/project.mjs";
import { app, blockingApp, blockingLoop, calmApp, helper } from "../support/servers.mjs";

async function edit(t, files, initializeParams = () => ({})) {
  const folder = project(files);
  const editor = new Editor();
  t.after(async () => assert.equal(await editor.close(), 0));
  await editor.initialize(initializeParams(folder));
  const uri = (name) => uriOf(folder.path(name));
  const diagnostics = async (name) => {
    await editor.settle();
    return editor.published.get(name.startsWith("file:") ? name : uri(name))?.diagnostics ?? [];
  };
  const shown = async (name) => (await diagnostics(name)).map((one) => `${one.range.start.line + 1} ${one.code}`);
  const open = (name) => editor.open(uri(name), folder.read(name));
  return { folder, editor, uri, open, diagnostics, shown };
}

const server = (text) => ({ "package.json": "{}", "helper.js": helper, "app.js": text });

test("an unsaved edit raises and clears a finding in another file", async (t) => {
  const { editor, uri, open, diagnostics, shown } = await edit(t, server(calmApp));
  open("app.js");
  assert.deepEqual(await shown("helper.js"), []);

  editor.change(uri("app.js"), blockingApp);
  await editor.analysed(uri("app.js"));
  const [finding] = await diagnostics("helper.js");
  assert.deepEqual([finding.code, finding.severity, finding.source], ["sync-call", 1, "stallcheck"]);
  assert.deepEqual(finding.range.start, { line: 2, character: 9 });
  const [entry] = finding.relatedInformation;
  assert.match(entry.message, /GET \/version/);
  assert.deepEqual([entry.location.uri, entry.location.range.start.line], [uri("app.js"), 4]);

  editor.notify("textDocument/didClose", { textDocument: { uri: uri("app.js") } });
  assert.deepEqual(await shown("helper.js"), []);
});

test("a burst of edits ends as a fresh check of the last one would", async (t) => {
  const { folder, editor, uri, open, shown } = await edit(t, server(calmApp));
  open("app.js");
  open("helper.js");
  const random = randomInts(7);
  for (let round = 0; round < 12; round++) {
    for (let burst = random(6); burst >= 0; burst--) {
      const name = random(2) ? "app.js" : "helper.js";
      const text = "\n".repeat(random(4)) + (name === "helper.js" ? helper : random(3) ? blockingApp : calmApp);
      editor.change(uri(name), text);
      folder.write({ [name]: text });
    }
    const expected = folder.json("check").findings.map(({ line, rule }) => `${line} ${rule}`);
    assert.deepEqual(await shown("helper.js"), expected);
  }
});

test("a file that is not saved yet is part of its project", async (t) => {
  const { editor, uri, shown } = await edit(t, server(calmApp));
  editor.open(uri("new.js"), blockingApp);
  assert.deepEqual(await shown("helper.js"), ["3 sync-call"]);
});

test("columns count UTF-16 units, and a lone CR ends a line", async (t) => {
  const { editor, uri, diagnostics } = await edit(t, server(blockingApp));
  const line = `  "😀é\u2028"; return execSync("date");`;
  editor.open(uri("helper.js"), helper.replace(/\n {2}return.*/, `\r${line}`));
  const [{ range }] = await diagnostics("helper.js");
  assert.deepEqual(range.start, { line: 2, character: line.indexOf("execSync") });
});

test("answers use the client's spelling of a URI, through a link too", async (t) => {
  const { folder, editor, shown } = await edit(t, { "[a] é%/app.js": blockingApp, "[a] é%/helper.js": helper });
  const link = path.join(temporaryFolder(), "link");
  fs.symlinkSync(folder.root, link);
  editor.open(`${uriOf(link)}/[a]%20%c3%a9%25/app.js`, blockingApp);
  assert.deepEqual(await shown(`${uriOf(link)}/%5Ba%5D%20%C3%A9%25/helper.js`), ["3 sync-call"]);
  editor.open(`${uriOf(link)}/[a]%20%c3%a9%25/helper.js`, helper);
  assert.deepEqual(await shown(`${uriOf(link)}/[a]%20%c3%a9%25/helper.js`), ["3 sync-call"]);
  assert.deepEqual(await shown(`${uriOf(link)}/%5Ba%5D%20%C3%A9%25/helper.js`), []);
});

test("the editor's folder is the root when nothing else marks one", async (t) => {
  const files = { "app.js": blockingApp.replace("./helper", "./lib/helper"), "lib/helper.js": helper };
  const { open, diagnostics } = await edit(t, files, (folder) => ({ rootUri: uriOf(folder.root), capabilities: {} }));
  open("lib/helper.js");
  const [finding] = await diagnostics("lib/helper.js");
  assert.equal(finding.relatedInformation, undefined);
  assert.match(finding.message, /app\.js:5: reached from GET \/version/);
});

test("a hover says what `why` says", async (t) => {
  const { folder, editor, uri, open } = await edit(t, server(blockingApp));
  open("helper.js");
  assert.equal((await editor.hover(uri("helper.js"), 2)).contents.value, folder.run("why", "helper.js:3").stdout);
  assert.equal(await editor.hover(uri("helper.js"), 99), null);
});

for (const [name, text, expected] of [
  ["above the line", helper, /\n {2}\/\/ stallcheck-ignore sync-call -- .*\n {2}return/],
  ["with the file's line ending", helper.replaceAll("\n", "\r\n"), /\/\/ stallcheck-ignore [^\n]*\r\n/],
  ["inside a template", helper.replace(/execSync\(.*\)/, "`a\n${$&}`"), /`a\n\$\{\/\* stallcheck-ignore/],
  ["above another tool's", helper.replace("  return", "  // @ts-ignore\n$&"), /sync-call.*\n.*@ts-ignore\n {2}return/],
]) {
  test(`the code action adds an ignore comment ${name}`, async (t) => {
    const { editor, uri, diagnostics } = await edit(t, server(blockingApp));
    const textDocument = { uri: uri("helper.js") };
    editor.open(textDocument.uri, text);
    const [{ range }] = await diagnostics("helper.js");
    const { result } = await editor.request("textDocument/codeAction", { textDocument, range, context: {} });
    const [{ range: at, newText }] = result[0].edit.changes[textDocument.uri];
    const lines = text.split("\n");
    const line = lines[at.start.line];
    lines[at.start.line] = line.slice(0, at.start.character) + newText + line.slice(at.start.character);
    assert.match(lines.join("\n"), expected);
    editor.change(textDocument.uri, lines.join("\n"));
    assert.ok((await diagnostics("helper.js")).every(({ code }) => code !== "sync-call"));
  });
}

test("a half-typed file is named as a problem, and keeps its findings", async (t) => {
  const { editor, uri, diagnostics, shown } = await edit(t, server(calmApp));
  editor.open(uri("app.js"), `${app("revision()")}function half( {\n`);
  assert.match((await diagnostics("app.js"))[0].message, /syntax error/);
  assert.deepEqual(await shown("helper.js"), ["3 sync-call"]);
});

test("changes on disk are seen, and a bad configuration is shown once", async (t) => {
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  const { folder, editor, uri, open, shown } = await edit(t, server(calmApp), () => ({ capabilities }));
  const write = (name, text) => {
    folder.write({ [name]: text });
    editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: uri(name), type: 2 }] });
  };
  open("helper.js");
  await editor.settle();
  write("app.js", blockingApp);
  assert.deepEqual(await shown("helper.js"), ["3 sync-call"]);

  write("stallcheck.toml", "no-such-key = 1\n");
  assert.deepEqual(await shown("helper.js"), []);
  write("app.js", blockingApp);
  await editor.settle();
  assert.deepEqual(editor.received.map(({ method }) => method), ["client/registerCapability", "window/showMessage"]);
  assert.match(editor.received[1].params.message, /no-such-key/);

  folder.write({ "stallcheck.toml": "" });
  editor.notify("textDocument/didSave", { textDocument: { uri: uri("helper.js") } });
  assert.deepEqual(await shown("helper.js"), ["3 sync-call"]);
});

test("a new baseline takes effect at the next save", async (t) => {
  const { folder, editor, uri, open, shown } = await edit(t, server(blockingApp));
  open("helper.js");
  assert.deepEqual(await shown("helper.js"), ["3 sync-call"]);
  assert.equal(folder.run("baseline").status, 0);
  editor.notify("textDocument/didSave", { textDocument: { uri: uri("helper.js") } });
  assert.deepEqual(await shown("helper.js"), []);
});

test("C is checked when it is saved, and apart from JavaScript", async (t) => {
  const calmLoop = blockingLoop.replace("sleep(1)", "");
  const { folder, editor, uri, open, shown } = await edit(t, { ...server(calmApp), "loop.c": blockingLoop });
  open("app.js");
  assert.deepEqual(await shown("loop.c"), []);
  open("loop.c");
  assert.deepEqual(await shown("loop.c"), ["7 sync-call"]);
  editor.change(uri("loop.c"), calmLoop);
  assert.deepEqual(await shown("loop.c"), ["7 sync-call"]);
  folder.write({ "loop.c": calmLoop });
  editor.notify("textDocument/didSave", { textDocument: { uri: uri("loop.c") } });
  assert.deepEqual(await shown("loop.c"), []);
});

test("a document that is not well-formed Unicode is analysed, and keeps its columns", async (t) => {
  const { editor, uri, open, diagnostics } = await edit(t, server(blockingApp));
  const starts = async () => (await diagnostics("helper.js")).map(({ range }) => range.start);
  const after = (comment) => helper.replace(/^((?:.*\n){2})/, (lines) => `${lines}/*${comment}*/`);
  open("helper.js");
  const [{ line, character }] = await starts();
  for (const comment of ["\ud83d", "\ude00\ud83d\ud83d\ude00", "\\ud83d\ude00"]) {
    editor.change(uri("helper.js"), after(comment));
    assert.deepEqual(await starts(), [{ line, character: character + comment.length + 4 }]);
  }
  const params = { textDocument: { uri: uri("helper.js"), version: 9 }, contentChanges: [{ text: after("\xe9\xed\xa0\x80") }] };
  const body = JSON.stringify({ jsonrpc: "2.0", method: "textDocument/didChange", params });
  editor.server.stdin.write(Buffer.from(`Content-Length: ${body.length}\r\n\r\n${body}`, "latin1"));
  assert.deepEqual(await starts(), [{ line, character: character + 6 }]);
});
