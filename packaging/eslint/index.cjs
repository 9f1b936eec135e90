// ESLint gives a rule one severity, while a finding's depends on its route and data. So there is a rule for each severity.
"use strict";

const { reportOn } = require("./program.cjs");

/**
 * The parts of ESLint's interface that are used here.
 * @typedef {{text: string, getLocFromIndex(index: number): object}} Source
 * @typedef {{filename: string, physicalFilename: string, cwd: string, sourceCode: Source,
 *   settings: {stallcheck?: {program?: string}}, report(message: object): void}} Context
 */

/** @type {WeakMap<Source, import("./program.cjs").Report>} */
const reports = new WeakMap();

/**
 * @param {Context} context
 * @param {string} severity
 */
function lint(context, severity) {
  const { filename: file, cwd, sourceCode: source, settings } = context;
  // A block that a processor cut out of another file is no part of the server.
  if (file !== context.physicalFilename || file === "<text>") return;
  let report = reports.get(source);
  if (!report) {
    report = reportOn({ file, cwd, text: source.text, program: settings.stallcheck?.program });
    reports.set(source, report);
    if (report.failure) context.report({ loc: { line: 1, column: 0 }, message: report.failure });
  }
  if (severity === "warning") {
    for (const { line, message } of report.problems) context.report({ loc: { line, column: 0 }, message });
  }

  // Not ESLint's own lines, which also end at U+2028.
  const starts = [0, ...[...source.text.matchAll(/\r\n?|\n/g)].map((match) => match.index + match[0].length)];
  /** @param {import("./program.cjs").Range} range */
  const offsets = ({ line, column, endLine, endColumn }) => [starts[line - 1] + column - 1, starts[endLine - 1] + endColumn - 1];

  for (const finding of report.findings.filter((one) => one.severity === severity)) {
    const [start, end] = offsets(finding).map((offset) => source.getLocFromIndex(offset));
    const fix = () => finding.fix?.edits.map((edit) => ({ range: offsets(edit), text: edit.text }));
    const route = finding.entry ? ` (${finding.entry.name})` : "";
    context.report({
      loc: { start, end },
      message: `${finding.rule}: ${finding.message}${route}; ${finding.help}`,
      fix: finding.fix?.safety === "safe" ? fix : undefined,
      suggest: finding.fix?.safety === "unsafe" ? [{ desc: finding.fix.message, fix }] : [],
    });
  }
}

/** @param {string} severity */
function ruleFor(severity) {
  return {
    meta: {
      type: "problem",
      docs: { description: `Report stallcheck's ${severity}s` },
      fixable: "code",
      hasSuggestions: true,
      schema: [],
    },
    create: (/** @type {Context} */ context) => ({ Program: () => lint(context, severity) }),
  };
}

const plugin = {
  meta: { name: "eslint-plugin-stallcheck" },
  rules: { error: ruleFor("error"), warning: ruleFor("warning"), note: ruleFor("note") },
  /** @type {Record<string, object>} */
  configs: {},
};
plugin.configs.recommended = {
  name: "stallcheck/recommended",
  plugins: { stallcheck: plugin },
  rules: { "stallcheck/error": "error", "stallcheck/warning": "warn" },
};
module.exports = plugin;
