// Runs the program, once for all the files of a project.
"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { rootOf } = require("./root.cjs");

/**
 * @typedef {{line: number, column: number, endLine: number, endColumn: number}} Range
 * @typedef {{safety: string, message: string, edits: (Range & {text: string})[]}} Fix
 * @typedef {Range & {file: string, rule: string, severity: string, message: string, help: string,
 *   entry: {name: string} | null, fix: Fix | null}} Finding
 * @typedef {{findings: Finding[], problems: {file: string, line: number, message: string}[], failure?: string}} Report
 */

/** @type {Map<string, {report: Report, startedMs: number, asked: Set<string>}>} */
const runs = new Map();

/**
 * @param {string} file
 * @param {string | undefined} named
 */
function commandFor(file, named) {
  if (named) return [named];
  try {
    return [process.execPath, require.resolve("stallcheck/launcher.cjs", { paths: [path.dirname(file)] })];
  } catch {
    return ["stallcheck"];
  }
}

/**
 * @param {string[]} command
 * @param {string} root
 * @param {string[]} operands
 * @param {string} [input]
 * @returns {Report}
 */
function check([program, ...leading], root, operands, input) {
  const args = [...leading, "check", "--format", "json", "--fail-on", "never", "--root", root, ...operands];
  const { error, stdout, stderr } = spawnSync(program, args, { input, encoding: "utf8", maxBuffer: Infinity });
  try {
    return JSON.parse(stdout || "no output");
  } catch {
    const failure =
      error && !stderr
        ? `Cannot start \`${program}\`: ${error.message}. Install the stallcheck package, or name the program in ` +
          "`settings.stallcheck.program`."
        : `stallcheck failed: ${stderr.trim()}`;
    return { findings: [], problems: [], failure };
  }
}

/**
 * What the program says about `text` as the contents of `file`.
 * @param {{file: string, text: string, cwd: string, program?: string}} request
 * @returns {Report}
 */
exports.reportOn = function ({ file, text, cwd, program }) {
  const root = rootOf(file, cwd);
  const command = commandFor(file, program ?? process.env.STALLCHECK_PROGRAM);
  const saved = fs.statSync(file, { throwIfNoEntry: false });
  let report;
  if (saved && fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "") === text) {
    const key = JSON.stringify([root, command]);
    let run = runs.get(key);
    // An editor keeps the plugin loaded. A file that comes a second time, or has been saved since, starts a new run.
    if (!run || run.asked.has(file) || saved.mtimeMs > run.startedMs) {
      run = { startedMs: Date.now(), report: check(command, root, [root]), asked: new Set() };
      runs.set(key, run);
    }
    run.asked.add(file);
    report = run.report;
  } else {
    report = check(command, root, ["--stdin-filename", file], text);
  }
  const name = path.relative(root, file).split(path.sep).join("/");
  return {
    findings: report.findings.filter((finding) => finding.file === name),
    problems: report.problems.filter((problem) => problem.file === name),
    failure: report.failure,
  };
};
