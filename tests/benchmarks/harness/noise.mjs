// Usage: node tests/benchmarks/harness/noise.mjs
// A job of 50 ms passes the budget by the clock when the machine is crowded. It must not be confirmed for that.
import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";

import { project } from "../../support/project.mjs";
import { duration, markdown, runAlone } from "./table.mjs";

const HOGS_PER_CORE = 4;
const HOG = "for (const end = Date.now() + 60000; Date.now() < end; );";

const server = (work) => `require("node:http").createServer((request, response) => {
    if (request.url !== "/health") { ${work} }
    response.end();
  }).listen(0, "127.0.0.1", function () { console.log("listening on", this.address()); });`;

function noise() {
  const folder = project({
    "fixture.toml": 'sizes = [1]\nrequest = "GET /work"',
    "blocking.cjs": server(
      "for (const from = process.cpuUsage(); Object.values(process.cpuUsage(from)).reduce((a, b) => a + b) < 50000; );",
    ),
    "fixed.cjs": server(""),
  });
  // Each has a session of its own, as the servers do, since Linux may share the cores out by session.
  const hogs = Array.from({ length: HOGS_PER_CORE * availableParallelism() }, () =>
    spawn(process.execPath, ["-e", HOG], { stdio: "ignore", detached: true }),
  );
  try {
    const [{ verdict, curves }] = folder.json("measure", ".").fixtures;
    const [{ stallMs, leastMs }] = curves[0].points;
    const table = markdown(
      ["by the clock", "less noise", "verdict"],
      [[duration(stallMs), duration(leastMs), verdict]],
    );
    return { table, met: verdict !== "confirmed" };
  } finally {
    for (const hog of hogs) hog.kill();
  }
}

await runAlone(import.meta.url, noise);
