// Usage: node tests/benchmarks/trace/routes.mjs
// Under concurrent requests, at least 95% of planted stalls must be given their own request and route.
import { program } from "../../support/project.mjs";
import { markdown, runAlone } from "../harness/table.mjs";
import { plannedStall, plantUnderLoad, scripts, serversProject, startServer } from "./servers.mjs";

const STALLS = 30;
const STALL_MS = 150;
const TARGET = 0.95;

// The async hooks go off after a few thousand requests, so the first way tests the naming without them.
const WAYS = {
  "one after every 8,000 requests": { atOnce: 1, between: 8000 },
  "three at once": { atOnce: 3, between: 200 },
};

async function named(folder, script, { atOnce, between }) {
  const plans = Array.from({ length: STALLS }, (_, index) => plannedStall(index, STALL_MS));
  const groups = Array.from({ length: STALLS / atOnce }, (_, at) => plans.slice(at * atOnce, (at + 1) * atOnce));
  const server = await startServer(folder, [program, "trace", "--format", "json", "--output", "trace.json", "--", "node", script]);
  await plantUnderLoad(server, groups, between);
  await server.stop();
  const stalls = JSON.parse(folder.read("trace.json")).stalls.filter(({ stack }) => stack[0]?.function === "stall");
  const isOf = (plan, { request, route }) => request === `${plan.method} ${plan.path}` && route === plan.route;
  return {
    right: plans.filter((plan) => stalls.some((stall) => isOf(plan, stall))).length,
    wrong: stalls.filter((stall) => stall.route && !plans.some((plan) => isOf(plan, stall))).length,
  };
}

export async function routes() {
  const folder = serversProject();
  const rows = [];
  let met = true;
  for (const [name, script] of Object.entries(scripts)) {
    const results = [];
    for (const way of Object.values(WAYS)) results.push(await named(folder, script, way));
    met &&= results.every(({ right }) => right >= TARGET * STALLS);
    const wrong = results.reduce((sum, result) => sum + result.wrong, 0);
    rows.push([name, ...results.map(({ right }) => `${right} of ${STALLS}`), wrong]);
  }
  return { table: markdown(["server", ...Object.keys(WAYS), "named wrongly"], rows), met };
}

await runAlone(import.meta.url, routes);
