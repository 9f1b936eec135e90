// Shared by the benchmarks of whole runs. It needs Linux, bash and GNU time.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { environment, program, temporaryFolder } from "../support/project.mjs";

const scratch = temporaryFolder();

// GNU time knows the peak memory, but only bash gives times to the millisecond.
const timed = `TIMEFORMAT='%3R %3U %3S'
{ time command time --quiet --format %M --output "$0/peak" "$@" 2>&3; } 3>&2 2>"$0/times"`;

/** Runs a command. Gives its `status`, `stdout` and `stderr`, its `wall` and `cpu` seconds, and its peak `megabytes`. */
export function measure(...command) {
  const options = { encoding: "utf8", maxBuffer: 1 << 29, env: { ...environment, LC_ALL: "C" } };
  const { error, status, stdout, stderr } = spawnSync("bash", ["-c", timed, scratch, ...command], options);
  if (error || status === 127) throw error ?? new Error(stderr);
  const numbers = (name) => fs.readFileSync(path.join(scratch, name), "utf8").split(" ").map(Number);
  const [wall, user, system] = numbers("times");
  return { status, stdout, stderr, wall, cpu: user + system, megabytes: numbers("peak")[0] / 1024 };
}

/** The command that checks a folder, as a project of its own. */
export const checkOf = (root, ...options) => [program, "check", "--root", root, "--format", "json", ...options, root];

/** Runs `{ name: () => command }` in turns, so that all meet the same load. Gives their medians and last outputs. */
export function inTurns(commands, rounds) {
  const runs = Object.keys(commands).map((name) => [name, []]);
  for (let round = 0; round < rounds; round++) {
    for (const [name, samples] of runs) {
      const sample = measure(...commands[name]());
      if (![0, 1].includes(sample.status)) throw new Error(`${name} ended with ${sample.status}\n${sample.stderr}`);
      samples.push(sample);
    }
  }
  const summary = (samples) => {
    const median = (key) => samples.map((sample) => sample[key]).sort((a, b) => a - b)[samples.length >> 1];
    return { stdout: samples.at(-1).stdout, wall: median("wall"), cpu: median("cpu"), megabytes: median("megabytes") };
  };
  return Object.fromEntries(runs.map(([name, samples]) => [name, summary(samples)]));
}

/** Copies a corpus, without what the search skips by name, and lists the scripts in the copy. */
export function copyCorpus(corpus, target) {
  const filter = (file) => !/^(node_modules|\.git)$|\.(d\.[cm]?ts|min\.[cm]?js)$/.test(path.basename(file));
  fs.cpSync(fs.realpathSync(corpus), target, { recursive: true, filter });
  const isScript = (name) => /\.([cm]?[jt]s|[jt]sx)$/.test(name) && fs.lstatSync(path.join(target, name)).isFile();
  return fs.readdirSync(target, { recursive: true }).filter(isScript).sort();
}

/** Prints rows in columns: the first to the left, the others to the right. */
export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => `${row[column]}`.length)));
  const aligned = (cell, column) => (column === 0 ? cell.padEnd(widths[0]) : `${cell}`.padStart(widths[column]));
  for (const row of rows) console.log(row.map(aligned).join("  ").trimEnd());
}

export function usage(text) {
  console.error(`usage: ${text}`);
  process.exit(2);
}
