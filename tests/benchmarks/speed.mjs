// Usage: node tests/benchmarks/speed.mjs CORPUS [ROUNDS]
// Times parsing alone, a cold check, and a warm check after one edit, on a copy of CORPUS. It prints the medians, and
// fails when the cold check misses a target. The target for memory is meant for about 1,000 files.
import fs from "node:fs";
import path from "node:path";
import { program, temporaryFolder } from "../support/project.mjs";
import { checkOf, copyCorpus, inTurns, measure, printTable, usage } from "./measure.mjs";

const TARGET_CPU = 1.6;
const TARGET_MEGABYTES = 150;

const [corpus, rounds = "5"] = process.argv.slice(2);
if (!corpus || !(rounds >= 1)) usage("speed.mjs CORPUS [ROUNDS]");

const root = temporaryFolder();
const scripts = copyCorpus(corpus, root);
if (scripts.length === 0) usage("speed.mjs CORPUS [ROUNDS], where CORPUS holds JavaScript or TypeScript");

const warmCheck = checkOf(root, "--cache-dir", temporaryFolder());
measure(...warmCheck);

let edits = 0;
const { parse, cold, warm } = inTurns(
  {
    parse: () => [path.join(path.dirname(program), "parse_benchmark"), root],
    cold: () => checkOf(root, "--no-cache"),
    warm() {
      fs.appendFileSync(path.join(root, scripts[0]), `\nfunction added${++edits}() {}\n`);
      return warmCheck;
    },
  },
  Number(rounds),
);

const row = (name, files, { wall, cpu, megabytes }) =>
  [name, files, wall.toFixed(3), cpu.toFixed(3), `${(cpu / parse.cpu).toFixed(2)}x`, megabytes.toFixed(0)];
const { files } = JSON.parse(cold.stdout).summary;
printTable([
  ["run", "files", "wall s", "CPU s", "CPU/parsing", "peak MB"],
  row("parsing alone", parseInt(parse.stdout), parse),
  row("cold check", files, cold),
  row("after one edit", files, warm),
]);
const met = cold.cpu <= TARGET_CPU * parse.cpu && cold.megabytes <= TARGET_MEGABYTES;
console.log(`cold, at most ${TARGET_CPU}x the CPU of parsing and ${TARGET_MEGABYTES} MB: ${met ? "met" : "missed"}`);
process.exitCode = met ? 0 : 1;
