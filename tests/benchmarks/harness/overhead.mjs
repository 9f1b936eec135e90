// Usage: [PAIRS=10] node tests/benchmarks/harness/overhead.mjs
// `trace` must add at most 5% to the CPU time of a request, in a server that is never idle.
//
// A machine's speed drifts, and no two processes compile alike. So a plain and a traced server take short turns, each
// such pair gives one ratio, and the spread is that of the mean over many new pairs. Sampling costs by the clock, so
// other work on the machine raises the figure.
import { setTimeout as sleep } from "node:timers/promises";

import { program } from "../../support/project.mjs";
import { scripts, serversProject, startServer, times } from "../trace/servers.mjs";
import { markdown, runAlone } from "./table.mjs";

const PAIRS = Number(process.env.PAIRS ?? 10);
const WARM_UP_REQUESTS = 8000;
const TURNS = 40;
const REQUESTS_IN_TURN = 200;
const IDLE_MS = 500;
const TARGET = 0.05;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Half the width of the 95% confidence interval of the mean, with an approximation of Student's t. */
function margin(values) {
  const [centre, freedom] = [mean(values), values.length - 1];
  const variance = values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / freedom;
  return (1.96 + 2.4 / freedom + 3 / freedom ** 2) * Math.sqrt(variance / values.length);
}

async function cpuUsOf(server, work) {
  const before = await server.figures();
  await work();
  return (await server.figures()).cpuUs - before.cpuUs;
}

async function measurePair(folder, script, tracedFirst) {
  const commands = [
    ["node", script],
    [program, "trace", "--output", "trace.txt", "--", "node", script],
  ];
  const servers = await Promise.all(commands.map((command) => startServer(folder, command)));
  const order = tracedFirst ? [1, 0] : [0, 1];
  for (const at of order) await servers[at].load(times(WARM_UP_REQUESTS));
  const spent = [0, 0];
  for (let turn = 0; turn < TURNS; turn++) {
    for (const at of order) spent[at] += await cpuUsOf(servers[at], () => servers[at].load(times(REQUESTS_IN_TURN)));
  }
  const idle = await Promise.all(servers.map((server) => cpuUsOf(server, () => sleep(IDLE_MS))));
  await Promise.all(servers.map((server) => server.stop()));
  return {
    plainUs: spent[0] / (TURNS * REQUESTS_IN_TURN),
    cost: spent[1] / spent[0] - 1,
    idleShare: (idle[1] - idle[0]) / (IDLE_MS * 1000),
  };
}

export async function overhead() {
  const folder = serversProject();
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const rows = [];
  let met = true;
  for (const [name, script] of Object.entries(scripts)) {
    const pairs = [];
    for (let pair = 0; pair < PAIRS; pair++) pairs.push(await measurePair(folder, script, pair % 2 === 1));
    const [plainUs, costs, idleShares] = ["plainUs", "cost", "idleShare"].map((key) => pairs.map((pair) => pair[key]));
    met &&= mean(costs) + margin(costs) <= TARGET;
    const cost = `${percent(mean(costs))} ± ${percent(margin(costs))}`;
    rows.push([name, `${Math.round(mean(plainUs))} µs`, cost, `${percent(mean(idleShares))} of a core`]);
  }
  const head = ["server", "CPU time of a request, alone", `added by \`trace\`, over ${PAIRS} pairs`, "added while idle"];
  return { table: markdown(head, rows), met };
}

await runAlone(import.meta.url, overhead);
