// Puts what `stallcheck costs` says about each route above it.
"use strict";

const { execFile } = require("node:child_process");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { rootOf } = require("../../packaging/eslint/root.cjs");

/**
 * @typedef {{entry: {name: string, file: string, line: number}, stallMs: number, growth: string, formula: string,
 *   terms: {file: string, line: number, column: number}[]}} Route
 */

/** @param {number} ms */
function duration(ms) {
  if (ms < 1) return "under 1 ms";
  const [amount, unit] = ms < 1000 ? [ms, "ms"] : [ms / 1000, "s"];
  return `about ${Number(amount.toPrecision(2)).toLocaleString("en")} ${unit}`;
}

/**
 * @param {string} root
 * @param {Route} route
 */
function lensFor(root, { entry, stallMs, growth, formula, terms: [costliest] }) {
  // In a title, `$(name)` would become an icon.
  const name = entry.name.replaceAll("$(", "\\$(");
  const title = `${name}: stalls ${duration(stallMs)}${growth === "1" ? "" : `, grows as ${growth}`}`;
  const at = new vscode.Position((costliest?.line ?? 1) - 1, (costliest?.column ?? 1) - 1);
  return new vscode.CodeLens(new vscode.Range(entry.line - 1, 0, entry.line - 1, 0), {
    title,
    tooltip: formula,
    command: costliest ? "vscode.open" : "",
    arguments: costliest && [vscode.Uri.file(path.join(root, costliest.file)), { selection: new vscode.Range(at, at) }],
  });
}

exports.CostLenses = class {
  /** @type {Map<string, Promise<Route[]>>} */
  #routesByRoot = new Map();
  #running = new AbortController();
  /** @type {vscode.EventEmitter<void>} */
  #changes = new vscode.EventEmitter();
  onDidChangeCodeLenses = this.#changes.event;

  /**
   * @param {() => string} program
   * @param {vscode.OutputChannel} output
   */
  constructor(program, output) {
    this.program = program;
    this.output = output;
  }

  forget() {
    this.#running.abort();
    this.#running = new AbortController();
    this.#routesByRoot.clear();
    this.#changes.fire();
  }

  dispose() {
    this.#running.abort();
    this.#changes.dispose();
  }

  /**
   * @param {string} root
   * @returns {Promise<Route[]>}
   */
  async #routesOf(root) {
    const { signal } = this.#running;
    try {
      const args = ["costs", "--format", "json", "--root", root, root];
      // Not from the root, where a folder named `costs` would turn the command into a PATH.
      const { stdout } = await promisify(execFile)(this.program(), args, { cwd: __dirname, signal, maxBuffer: Infinity });
      return JSON.parse(stdout).routes;
    } catch (error) {
      if (!signal.aborted) this.output.appendLine(String(error));
      return [];
    }
  }

  /** @param {vscode.TextDocument} document */
  async provideCodeLenses(document) {
    // The lines are those of the saved file.
    if (document.isDirty || !vscode.workspace.getConfiguration("stallcheck").get("costs")) return [];
    const folder = vscode.workspace.getWorkspaceFolder(document.uri);
    if (!folder) return [];
    const root = rootOf(document.fileName, folder.uri.fsPath);
    const routes = this.#routesByRoot.get(root) ?? this.#routesOf(root);
    this.#routesByRoot.set(root, routes);
    const isHere = (/** @type {Route} */ { entry }) => path.join(root, entry.file) === document.fileName;
    return (await routes).filter(isHere).map((route) => lensFor(root, route));
  }
};
