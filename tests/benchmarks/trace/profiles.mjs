// Usage: node tests/benchmarks/trace/profiles.mjs
// A profile from `node --cpu-prof`, of a server that is never idle, must give each planted stall within 15% of the
// length that the server itself timed.
import { markdown, runAlone } from "../harness/table.mjs";
import { plannedStall, plantUnderLoad, scripts, serversProject, startServer } from "./servers.mjs";

const STALLS = 30;
const LENGTHS_MS = [120, 150, 200, 300, 500, 800, 130];
const TARGET = 0.15;

export async function profiles() {
  const folder = serversProject();
  const rows = [];
  let met = true;
  for (const [name, script] of Object.entries(scripts)) {
    const server = await startServer(folder, ["node", "--cpu-prof", "--cpu-prof-name=server.cpuprofile", script]);
    const plans = Array.from({ length: STALLS }, (_, at) => [plannedStall(at, LENGTHS_MS[at % LENGTHS_MS.length])]);
    await plantUnderLoad(server, plans, 1000);
    const { lengths } = await server.figures();
    await server.stop();

    // The report is by length and not by time, so both lists are paired in that order.
    const { stalls } = folder.json("trace", "--from", "server.cpuprofile");
    const byLength = (list) => list.toSorted((a, b) => b - a);
    const found = byLength(stalls.filter(({ stack }) => stack[0]?.function === "stall").map((stall) => stall.durationMs));
    const worst = Math.max(...byLength(lengths).map((ms, at) => Math.abs((found[at] ?? 0) / ms - 1)));
    met &&= found.length === STALLS && worst <= TARGET;
    rows.push([name, `${found.length} of ${STALLS}`, `${(100 * worst).toFixed(1)}%`, stalls.length - found.length]);
  }
  return { table: markdown(["server", "stalls found", "largest error", "other stalls reported"], rows), met };
}

await runAlone(import.meta.url, profiles);
