import assert from "node:assert/strict";
import test from "node:test";
import { Editor, frame } from "../support/editor.mjs";
import { run } from "../support/project.mjs";

const initialize = frame({ id: 1, method: "initialize", params: { capabilities: {} } });
const shutdown = frame({ id: 2, method: "shutdown" });
const exit = frame({ method: "exit" });

test("requests are refused before initialize and after shutdown", async () => {
  const editor = new Editor(["--stdio", "--clientProcessId=1"]);
  const errorOf = async (method, params) => (await editor.request(method, params)).error?.code;
  assert.equal(await errorOf("textDocument/hover", {}), -32002);
  assert.equal((await editor.initialize()).serverInfo.name, "stallcheck");
  assert.equal(await errorOf("initialize", {}), -32600);
  assert.equal(await errorOf("$/unknown"), -32601);
  assert.equal(await errorOf("textDocument/hover", { position: "here" }), -32602);
  editor.notify("$/unknown", {});
  assert.equal((await editor.request("shutdown")).result, null);
  assert.equal(await errorOf("textDocument/hover", {}), -32600);
  editor.notify("exit");
  assert.equal(await editor.ended, 0);
  assert.deepEqual(editor.received, []);
});

test("the status says whether shutdown came first", () => {
  assert.equal(run(["lsp"], { input: initialize + shutdown + exit }).status, 0);
  assert.equal(run(["lsp"], { input: initialize + exit }).status, 1);
  assert.equal(run(["lsp"], { input: initialize + shutdown.slice(0, -5) }).status, 1);
});

test("frames count bytes, and may have other headers and arrive in pieces", async () => {
  const editor = new Editor();
  await editor.initialize();
  const bytes = Buffer.from(`Content-Type: application/vscode-jsonrpc\r\n${frame({ id: "é😀", method: "ü" })}`);
  for (const byte of bytes) await new Promise((written) => editor.server.stdin.write(Buffer.of(byte), written));
  await editor.close();
  assert.deepEqual(editor.received, [{ jsonrpc: "2.0", id: "é😀", error: { code: -32601, message: "unknown method ü" } }]);
});

test("a bad message is answered, and the server carries on", async () => {
  const editor = new Editor();
  await editor.initialize();
  editor.server.stdin.write(frame("{not json") + frame("[]") + frame("[".repeat(1e5) + "]".repeat(1e5)));
  editor.notify("textDocument/didOpen", { textDocument: 5 });
  assert.equal(await editor.close(), 0);
  const seen = editor.received.map((message) => message.error?.code ?? message.method);
  assert.deepEqual(seen, [-32700, -32600, -32600, "window/logMessage"]);
});

test("input that is no frame ends the server with its cause", () => {
  for (const [input, cause] of [
    ["hello\r\n\r\n", /no Content-Length/],
    ["Content-Length: 99999999999\r\n\r\n", /larger than the limit/],
  ]) {
    const { status, stderr } = run(["lsp"], { input });
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});
