// Usage: node tests/benchmarks/scaling.mjs [--rounds N] [--only SHAPE]... [CORPUS]
// Checks programs of each shape, cold, at some size and at ten times that size. It prints the medians and their ratios,
// and fails when one passes the target. SHAPE is a key of `shapes` below; `copies` needs a CORPUS of real code.
import { parseArgs } from "node:util";
import { project } from "../support/project.mjs";
import { checkOf, copyCorpus, inTurns, printTable, usage } from "./measure.mjs";
import { callChain, importCycle, longFunction, manyCallers, reassignments } from "./shapes.mjs";

const TARGET = 12;
const DEADLINE_SECONDS = "300";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "3" }, only: { type: "string", multiple: true } },
});
const [corpus] = positionals;

/** One program: its root imports each copy's index, and that imports every script of the copy. */
function connectedCopies(count) {
  const folder = project();
  const importsOf = (names) => names.map((name) => `import ${JSON.stringify(`./${name}`)};\n`).join("");
  const indexes = Array.from({ length: count }, (_, n) => {
    folder.write({ [`copy${n}/every-script.mjs`]: importsOf(copyCorpus(corpus, folder.path(`copy${n}`))) });
    return `copy${n}/every-script.mjs`;
  });
  return folder.write({ "root.mjs": importsOf(indexes) });
}

const generated = (shape) => (size) => project({ "package.json": '{"type": "module"}', ...shape(size) });

// The smaller run of each takes some tenths of a second, so that starting the program does not flatter the ratio.
const shapes = {
  ...(corpus && { copies: [1, connectedCopies] }),
  chain: [3000, generated(callChain)],
  callers: [2000, generated(manyCallers)],
  cycle: [2000, generated(importCycle)],
  function: [2000, generated(longFunction)],
  reassigned: [200, generated(reassignments)],
};

const chosen = values.only ?? Object.keys(shapes);
if (!(values.rounds >= 1) || !chosen.every((name) => name in shapes)) {
  usage(`scaling.mjs [--rounds N] [--only ${Object.keys(shapes).join("|")}]... [CORPUS]`);
}

const rows = [["shape", "size", "findings", "wall s", "", "CPU s", "", "peak MB", ""]];
const remarks = [];
let met = true;
for (const name of chosen) {
  const [size, make] = shapes[name];
  const commands = [size, 10 * size].map((count) => {
    const command = ["timeout", "--foreground", DEADLINE_SECONDS, ...checkOf(make(count).root, "--no-cache")];
    return [`${name} of ${count}`, () => command];
  });
  const results = inTurns(Object.fromEntries(commands), Number(values.rounds));

  // A run that gives up early scales well for the wrong reason.
  const counts = Object.entries(results).map(([title, { stdout }]) => {
    const { findings, problems } = JSON.parse(stdout);
    for (const { file, message } of problems) if (!file || name !== "copies") remarks.push(`${title}: ${message}`);
    return findings.filter(({ severity }) => severity !== "note").length;
  });

  const [small, large] = Object.values(results);
  const figures = Object.entries({ wall: 2, cpu: 2, megabytes: 0 }).flatMap(([key, digits]) => {
    const ratio = large[key] / small[key];
    met &&= ratio <= TARGET;
    return [`${small[key].toFixed(digits)} > ${large[key].toFixed(digits)}`, `${ratio.toFixed(1)}x`];
  });
  rows.push([name, `${size} > ${10 * size}`, counts.join(" > "), ...figures]);
}
printTable(rows);
for (const remark of remarks) console.log(remark);
console.log(`ten times the size, at most ${TARGET}x the time and memory: ${met ? "met" : "missed"}`);
process.exitCode = met ? 0 : 1;
