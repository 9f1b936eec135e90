// Usage: node tests/benchmarks/harness/spins.mjs
// Both instruments must read spins of a known length to within 10%.
import fs from "node:fs";
import path from "node:path";

import { project, repository } from "../../support/project.mjs";
import { duration, markdown, runAlone } from "./table.mjs";

const SPINS_MS = [50, 200, 1000];
const TOLERANCE = 0.1;

export function spins() {
  const folder = project();
  fs.cpSync(path.join(repository, "fixtures/busy-wait/clock-spin"), folder.root, { recursive: true });
  folder.write({
    "fixture.toml": `sizes = [${SPINS_MS}]\nrequest = "GET /?ms={size}"`,
    "spin.mjs": `import { setTimeout as sleep } from "node:timers/promises";
      for (const ms of [${SPINS_MS}]) {
        await sleep(300);
        for (const end = performance.now() + ms; performance.now() < end; );
      }`,
  });
  const measured = folder.json("measure", ".").fixtures[0].curves[0].points.map(({ stallMs }) => stallMs);
  folder.run("trace", "--budget", "40", "--format", "json", "--output", "trace.json", "--", "node", "spin.mjs");
  const { stalls } = JSON.parse(folder.read("trace.json"));
  const traced = stalls
    .filter(({ stack }) => stack[0]?.file === "spin.mjs")
    .map(({ durationMs }) => durationMs)
    .reverse();

  const error = (readings, i) => (readings[i] ?? 0) / SPINS_MS[i] - 1;
  const cell = (readings, i) =>
    `${duration(readings[i] ?? 0)} (${(100 * Math.abs(error(readings, i))).toFixed(1)}% off)`;
  return {
    table: markdown(
      ["spin", "`measure` read", "`trace` read"],
      SPINS_MS.map((ms, i) => [`${ms} ms`, cell(measured, i), cell(traced, i)]),
    ),
    met: [measured, traced].every((readings) => SPINS_MS.every((_, i) => Math.abs(error(readings, i)) <= TOLERANCE)),
  };
}

await runAlone(import.meta.url, spins);
