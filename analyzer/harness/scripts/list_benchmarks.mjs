// Usage: node list_benchmarks.mjs FILE OUTPUT. Writes the benchmarks of FILE as a JSON list, or its fault as a string.
import { writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";

import { loadBenchmarks } from "./benchmark.mjs";

const DEADLINE_MS = 120_000;

/** @param {string} specifier */
const packageOf = (specifier) =>
  isBuiltin(specifier) ? "node" : (/^(@[^/]+\/)?[^./][^/]*/.exec(specifier)?.[0] ?? "");

/** @param {[string, import("./benchmark.mjs").Benchmark]} entry */
function describe([key, { imports = [], summary = key, unit = "bytes", deadlineMs = DEADLINE_MS }]) {
  const names = [imports].flat().map(packageOf);
  const packages = names.filter((name) => name !== "" && name !== "node");
  return { key, summary, unit, deadlineMs, package: names[0] ?? "node", packages };
}

const [file, output] = process.argv.slice(2);
const listing = await loadBenchmarks(file).then(
  (benchmarks) => Object.entries(benchmarks).map(describe),
  (error) => String(error.message),
);
writeFileSync(output, JSON.stringify(listing));
process.exit(0);
