// Starts `stallcheck lsp`, which gives the diagnostics, hovers and quick fixes.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { CostLenses } = require("./costs.cjs");

const LANGUAGES = ["javascript", "javascriptreact", "typescript", "typescriptreact", "c", "cpp"];
const documentSelector = LANGUAGES.map((language) => ({ language, scheme: "file" }));

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
function findProgram(context) {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  /** @type {string | undefined} */
  const named = vscode.workspace.getConfiguration("stallcheck").get("program");
  if (named) return named.includes(path.sep) ? path.resolve(folders[0] ?? "", named) : named;
  for (const folder of folders) {
    try {
      // By way of the launcher's package, beside which every package manager puts the program's.
      const launcher = require.resolve("stallcheck/launcher.cjs", { paths: [folder] });
      const own = `stallcheck-${process.platform}-${process.arch}/bin/stallcheck`;
      return require.resolve(own, { paths: [path.dirname(launcher)] });
    } catch {
      continue;
    }
  }
  const bundled = context.asAbsolutePath("bin/stallcheck");
  return fs.existsSync(bundled) ? bundled : "stallcheck";
}

/** @param {vscode.ExtensionContext} context */
exports.activate = function (context) {
  const output = vscode.window.createOutputChannel("stallcheck");
  const lenses = new CostLenses(() => findProgram(context), output);

  async function start() {
    await exports.deactivate();
    const command = findProgram(context);
    output.appendLine(`Starting ${command}`);
    client = new LanguageClient("stallcheck", { command, args: ["lsp"] }, { documentSelector, outputChannel: output });
    await client.start().catch(() => {
      vscode.window.showErrorMessage(`Cannot start ${command}. Install stallcheck, or set "stallcheck.program".`);
    });
  }

  let started = start();
  context.subscriptions.push(
    output,
    lenses,
    vscode.languages.registerCodeLensProvider(documentSelector, lenses),
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (LANGUAGES.includes(document.languageId) || document.fileName.endsWith("stallcheck.toml")) lenses.forget();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("stallcheck")) lenses.forget();
      if (change.affectsConfiguration("stallcheck.program")) started = started.then(start);
    }),
  );
};

exports.deactivate = async function () {
  if (client?.isRunning()) await client.stop();
};
