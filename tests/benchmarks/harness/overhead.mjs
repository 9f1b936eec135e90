// Usage: node tests/benchmarks/harness/overhead.mjs (needs wrk)
// The throughput of a server that is never idle, with and without `trace`, must differ by less than 10%.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

import { environment, program, project } from "../../support/project.mjs";
import { grouped, markdown, runAlone } from "./table.mjs";

const SERVER_PAIRS = 3;
const TURNS = 4;
const TARGET = 0.1;

const SERVER = `const rows = Array.from({ length: 30 }, (_, id) => ({ id, name: "row " + id }));
  require("node:http").createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    response.end(JSON.stringify(rows.map((row) => ({ ...row, pathname }))));
  }).listen(0, "127.0.0.1", function () { console.log(this.address().port); });
  process.stdin.on("end", () => process.exit()).resume();`;

async function startServer(cwd, [name, ...args]) {
  const child = spawn(name, args, { cwd, env: environment, stdio: ["pipe", "pipe", "ignore"] });
  const port = Number(await once(child.stdout, "data"));
  const load = ["--threads=1", "--connections=32", "--duration=1s", `http://127.0.0.1:${port}/rows`];
  return {
    throughput: () => Number(/Requests\/sec:\s*([\d.]+)/.exec(execFileSync("wrk", load, { encoding: "utf8" }))[1]),
    stop: () => (child.stdin.end(), once(child, "close")),
  };
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

// The machine's speed drifts, so the two servers take turns, and each turn gives one ratio.
export async function overhead() {
  const { root } = project({ "server.cjs": SERVER });
  const turns = [];
  for (let pair = 0; pair < SERVER_PAIRS; pair++) {
    const plain = await startServer(root, ["node", "server.cjs"]);
    const traced = await startServer(root, [program, "trace", "--", "node", "server.cjs"]);
    for (let turn = 0; turn <= TURNS; turn++) {
      const figures = { plain: plain.throughput(), traced: traced.throughput() };
      if (turn > 0) turns.push(figures);
    }
    await Promise.all([plain.stop(), traced.stop()]);
  }
  const costs = turns.map(({ plain, traced }) => 1 - traced / plain);
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const row = [
    grouped(median(turns.map(({ plain }) => plain))),
    grouped(median(turns.map(({ traced }) => traced))),
    percent(median(costs)),
    `${percent(Math.min(...costs))} to ${percent(Math.max(...costs))}`,
  ];
  const head = ["requests a second, alone", "under `trace`", `cost, median of ${turns.length} turns`, "range"];
  return { table: markdown(head, [row]), met: median(costs) < TARGET };
}

await runAlone(import.meta.url, overhead);
