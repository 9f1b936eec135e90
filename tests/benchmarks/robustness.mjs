// Usage: node tests/benchmarks/robustness.mjs FOLDER [JOBS]
// Checks each package under FOLDER, such as a node_modules tree, one at a time and under caps on memory and time. It
// lists crashes, hangs, slow packages and problems, and fails on a crash, a hang, or too many valid files misread.
// No code of the packages is run.
import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { checkOf, measure, printTable, usage } from "./measure.mjs";

const CAP_BYTES = 2 * 2 ** 30;
const CAP_SECONDS = 60;
const SLOW_SECONDS = 5;
const TARGET_PERCENT = 0.5;
const TIMED_OUT = 124;

const [folder, jobs = "1"] = process.argv.slice(2);
if (!folder) usage("robustness.mjs FOLDER [JOBS]");

/** A package's run covers all below it but its node_modules, so only there are more packages looked for. */
function packagesIn(parent) {
  const children = fs.readdirSync(parent, { withFileTypes: true }).filter((child) => child.isDirectory());
  return children.map(({ name }) => path.join(parent, name)).sort().flatMap((child) => {
    if (!fs.existsSync(path.join(child, "package.json"))) return packagesIn(child);
    const installed = path.join(child, "node_modules");
    return [child, ...(fs.existsSync(installed) ? packagesIn(installed) : [])];
  });
}

/** By the parser alone, which also accepts TypeScript's annotations in a .js file, and so the simpler ones of Flow. */
function isValid(file) {
  return ts.createSourceFile(file, fs.readFileSync(file, "utf8"), ts.ScriptTarget.Latest).parseDiagnostics.length === 0;
}

const counts = { packages: 0, files: 0, minified: 0, crashes: 0, hangs: 0, slow: 0, syntax: 0, valid: 0, others: 0 };
const worst = { wall: 0, megabytes: 0 };

function note(kind, place, text) {
  counts[kind]++;
  console.log(`${kind}: ${place}: ${text}`);
}

function countProblems(root, problems) {
  for (const { file, line, message } of problems) {
    const source = path.join(root, file);
    const place = file ? `${source}:${line}` : root;
    if (!message.includes("syntax error")) {
      note("others", place, message);
    } else if (isValid(source)) {
      counts.syntax++;
      note("valid", place, message);
    } else {
      note("syntax", place, message);
    }
  }
}

const caps = ["timeout", "--foreground", `${CAP_SECONDS}`, "prlimit", `--data=${CAP_BYTES}`, "--core=0"];
for (const root of packagesIn(folder)) {
  const { status, stdout, stderr, wall, cpu, megabytes } = measure(...caps, ...checkOf(root, "--no-cache", "--jobs", jobs));
  counts.packages++;
  worst.wall = Math.max(worst.wall, wall);
  worst.megabytes = Math.max(worst.megabytes, megabytes);
  const cost = `${wall.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${megabytes.toFixed(0)} MB`;
  if (status === TIMED_OUT) {
    note("hangs", root, cost);
  } else if (status !== 0 && status !== 1) {
    note("crashes", root, `status ${status} after ${cost}: ${stderr.trim().split("\n").at(-1)}`);
  } else {
    const { summary, problems } = JSON.parse(stdout);
    counts.files += summary.files;
    counts.minified += summary.minifiedFiles;
    if (wall > SLOW_SECONDS) note("slow", root, `${summary.files} files, ${cost}`);
    countProblems(root, problems);
  }
}

const percent = (count) => (100 * count) / counts.files;
const withShare = (count) => `${count} (${percent(count).toFixed(3)}%)`;
printTable([
  ["packages", counts.packages],
  ["files analysed", counts.files],
  ["files skipped as minified", counts.minified],
  [`crashes, or more than ${CAP_BYTES / 2 ** 30} GB`, counts.crashes],
  [`hangs of ${CAP_SECONDS} s`, counts.hangs],
  [`packages over ${SLOW_SECONDS} s`, counts.slow],
  ["longest run, highest peak", `${worst.wall.toFixed(1)} s, ${worst.megabytes.toFixed(0)} MB`],
  ["files with a syntax problem", withShare(counts.syntax)],
  ["of those, valid for TypeScript", withShare(counts.valid)],
  ["other problems", counts.others],
]);
process.exitCode = counts.crashes + counts.hangs === 0 && percent(counts.valid) < TARGET_PERCENT ? 0 : 1;
