// A small client of `stallcheck lsp`, for its tests and its benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { environment, program } from "./project.mjs";

export const uriOf = (file) => pathToFileURL(file).href;

export function frame(message) {
  const body = typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message });
  return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

export class Editor {
  /** The last publication for each URI. */
  published = new Map();
  /** Everything else that the server has sent, apart from the responses to `request`. */
  received = [];
  #responses = new Map();
  #versions = new Map();
  #unread = Buffer.alloc(0);
  #lastId = 0;
  #onPublished = () => {};

  constructor(args = []) {
    this.server = spawn(program, ["lsp", ...args], { env: environment, stdio: ["pipe", "pipe", "inherit"] });
    this.server.stdout.on("data", (bytes) => this.#read(bytes));
    this.ended = once(this.server, "close").then(([status]) => status);
  }

  #read(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(this.#unread.toString("latin1", 0, 64))); ) {
      const end = header[0].length + Number(header[1]);
      if (this.#unread.length < end) return;
      const message = JSON.parse(this.#unread.toString("utf8", header[0].length, end));
      this.#unread = this.#unread.subarray(end);
      if (message.method === "textDocument/publishDiagnostics") {
        this.published.set(message.params.uri, message.params);
        this.#onPublished(message.params);
      } else if (this.#responses.has(message.id)) {
        this.#responses.get(message.id)(message);
        this.#responses.delete(message.id);
      } else {
        this.received.push(message);
      }
    }
  }

  #unlessEnded(executor) {
    return new Promise((resolve, reject) => {
      const fail = (status) => reject(new Error(`the server ended with ${status}`));
      this.server.once("close", fail);
      executor((value) => {
        this.server.off("close", fail);
        resolve(value);
      });
    });
  }

  notify(method, params) {
    this.server.stdin.write(frame({ method, params }));
  }

  /** Resolves to the whole response. */
  request(method, params) {
    const id = ++this.#lastId;
    this.server.stdin.write(frame({ id, method, params }));
    return this.#unlessEnded((resolve) => this.#responses.set(id, resolve));
  }

  async initialize(params = {}) {
    const capabilities = { textDocument: { publishDiagnostics: { relatedInformation: true } } };
    const response = await this.request("initialize", { processId: process.pid, capabilities, ...params });
    this.notify("initialized", {});
    return response.result;
  }

  open(uri, text) {
    this.#versions.set(uri, 1);
    this.notify("textDocument/didOpen", { textDocument: { uri, languageId: "javascript", version: 1, text } });
  }

  change(uri, text) {
    const version = this.#versions.get(uri) + 1;
    this.#versions.set(uri, version);
    this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
  }

  /** Waits for the diagnostics of the text last sent for `uri`. */
  analysed(uri) {
    return this.#unlessEnded((resolve) => {
      this.#onPublished = (params) => params?.uri === uri && params.version === this.#versions.get(uri) && resolve();
      this.#onPublished(this.published.get(uri));
    });
  }

  /** Waits until all that was sent has had its effect: the server catches up before it answers a hover. */
  settle() {
    return this.hover("untitled:none", 0);
  }

  async hover(uri, line) {
    return (await this.request("textDocument/hover", { textDocument: { uri }, position: { line, character: 0 } })).result;
  }

  async close() {
    await this.request("shutdown");
    this.notify("exit");
    return this.ended;
  }
}
