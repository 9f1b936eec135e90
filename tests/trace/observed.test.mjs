import assert from "node:assert/strict";
import { test } from "node:test";

import { project } from "../support/project.mjs";
import { WORK, trace } from "./tracing.mjs";

const health = `const app = require("express")();\napp.get("/health", (req, res) => res.end());`;
const withStalls = (stalls) =>
  project({ "package.json": "{}", "a.js": health, "b.js": health, "stalls.json": JSON.stringify({ version: 1, stalls }) });

test("costs shows what trace saw of a route", () => {
  const folder = project({
    "package.json": "{}",
    "server.js": `${WORK}
const http = require("node:http");
const server = http.createServer((request, response) => response.end());
server.listen(0, "127.0.0.1", () => {
  setInterval(function sweep() {
    work();
    setTimeout(process.exit, 0);
  }, 50);
});`,
  });
  const { routes: [seen] } = trace(folder, "node", "server.js");
  const { routes } = folder.json("costs", "--trace", "report.json");
  assert.deepEqual([routes[0].entry.kind, routes[0].observed], ["timer", { stalls: seen.stalls, maxMs: seen.maxMs }]);
  assert.equal(routes[1].observed, null);
});

test("the stack decides between routes of one name, and stalls of no route are counted", () => {
  const stall = (durationMs, route) => ({ durationMs, route, stack: [{ file: "b.js", line: 2 }] });
  const folder = withStalls([stall(250, "GET /health"), stall(400, "GET /health"), stall(300, "GET /gone"), stall(300, null)]);
  const { stdout, stderr } = folder.run("costs", "--trace", "stalls.json");
  assert.match(stdout, /^.*GET \/health +b\.js:2:\d+\n +observed: 2 stalls, the longest 400 ms\n.*a\.js/);
  assert.match(stderr, /2 stalls of stalls\.json/);
});

test("a file that trace did not write is refused", () => {
  for (const text of ["", "[]", '{"findings": []}', '{"stalls": 3}', '{"stalls": [{"durationMs": "long"}]}']) {
    const { status, stderr } = withStalls([]).write({ "stalls.json": text }).run("costs", "--trace", "stalls.json");
    assert.equal(status, 2, text);
    assert.match(stderr, /stalls\.json is not what `stallcheck trace --format json` writes/);
  }
});
