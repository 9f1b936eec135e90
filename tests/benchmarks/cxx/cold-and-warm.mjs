// Usage: node tests/benchmarks/cxx/cold-and-warm.mjs ROOT BUILD_FOLDER [JOBS] [ROUNDS]
// Times `clang -fsyntax-only` over a compilation database, then a cold and a warm check of the same units, and prints the
// fastest round of each. CPU time is printed too, since it changes less with the machine's load.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { program, temporaryFolder } from "../../support/project.mjs";

const [root, buildFolder, jobs = String(os.availableParallelism()), rounds = "1"] = process.argv.slice(2);
if (!buildFolder) {
  console.error("usage: cold-and-warm.mjs ROOT BUILD_FOLDER [JOBS] [ROUNDS]");
  process.exit(2);
}

const entries = JSON.parse(fs.readFileSync(path.join(buildFolder, "compile_commands.json"), "utf8"));
const units = [...new Map(entries.map((entry) => [path.resolve(entry.directory, entry.file), entry]))];

async function run(command, args, cwd, accepted) {
  const [status] = await once(spawn(command, args, { cwd, stdio: "ignore" }), "close");
  if (!accepted.includes(status)) throw new Error(`${command} ${args.join(" ")} ended with ${status}`);
}

/** The flags that decide how much there is to parse. A command with blanks inside a flag needs `arguments`. */
function parseFlags(entry) {
  const words = entry.arguments ?? entry.command.split(/\s+/).map((word) => word.replaceAll('\\"', '"'));
  const takesValue = (word) => ["-isystem", "-iquote", "-include", "-I", "-D"].includes(word);
  return words.filter((word, at) => /^-([DIU]|std=|isystem|iquote|include$|pthread|fPIC)/.test(word) || takesValue(words[at - 1]));
}

async function syntaxOnly() {
  const queue = [...units];
  const work = async () => {
    for (let next; (next = queue.shift()); ) {
      const [file, entry] = next;
      const compiler = file.endsWith(".c") ? "clang-19" : "clang++-19";
      await run(compiler, ["-fsyntax-only", "-w", ...parseFlags(entry), file], entry.directory, [0]);
    }
  };
  await Promise.all(Array.from({ length: Number(jobs) }, work));
}

/** Of the children that have ended, from the `cutime` and `cstime` of proc(5), in hundredths of a second. */
function childCpuSeconds() {
  const fields = fs.readFileSync("/proc/self/stat", "utf8").split(") ").at(-1).split(" ");
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

const best = {};
async function measure(name, work) {
  const [started, cpuBefore] = [performance.now(), childCpuSeconds()];
  await work();
  best[name] = {
    wall: Math.min(best[name]?.wall ?? Infinity, (performance.now() - started) / 1000),
    cpu: Math.min(best[name]?.cpu ?? Infinity, childCpuSeconds() - cpuBefore),
  };
}

for (let round = 0; round < Number(rounds); round++) {
  const options = ["--root", root, "-p", buildFolder, "--jobs", jobs, "--cache-dir", temporaryFolder()];
  const check = () => run(program, ["check", ...options], ".", [0, 1]);
  await measure("clang -fsyntax-only", syntaxOnly);
  await measure("cold check", check);
  await measure("warm check", check);
}

const base = best["clang -fsyntax-only"];
console.log(`${units.length} units, ${jobs} jobs`);
for (const [name, { wall, cpu }] of Object.entries(best)) {
  const figure = (seconds, of) => `${seconds.toFixed(2).padStart(8)} s (${(seconds / of).toFixed(3)}x)`;
  console.log(`${name.padEnd(20)} wall ${figure(wall, base.wall)}   CPU ${figure(cpu, base.cpu)}`);
}
