import assert from "node:assert/strict";
import { test } from "node:test";

import { project } from "../support/project.mjs";
import { BUDGET, WORK, places, trace } from "./tracing.mjs";

/** A server that sends itself `paths` all at once. Its `handle` may be asynchronous. */
const serverOf = (handle, paths) => `${WORK}
const http = require("node:http");
const { setTimeout: sleep } = require("node:timers/promises");
${handle}
const server = http.createServer(async (request, response) => {
  await handle(request.url);
  response.end();
});
server.listen(0, "127.0.0.1", async () => {
  const get = (path) => new Promise((resolve) => http.get({ host: "127.0.0.1", port: server.address().port, path }, resolve));
  await Promise.all(${JSON.stringify(paths)}.map(get));
  process.exit();
});`;

const ofWork = (stalls) => stalls.filter(({ stack }) => stack[0]?.function === "work");

test("among concurrent requests each stall names its own, without the query, and routes are summed", () => {
  const handle = `async function handle(url) {
    if (url.startsWith("/now")) work();
    await sleep(5);
    if (url.startsWith("/later")) work();
  }`;
  const paths = ["/quick", "/later/7?token=secret", "/now", "/quick", "/later/8"];
  const folder = project({ "server.js": serverOf(handle, paths) });
  const { stalls, routes } = trace(folder, "node", "server.js");
  const slow = ofWork(stalls);
  assert.deepEqual(slow.map(({ request }) => request).sort(), ["GET /later/7", "GET /later/8", "GET /now"]);
  assert.doesNotMatch(folder.read("report.json"), /secret/);
  const later = slow.filter(({ route }) => route === "GET /later/:id").map(({ durationMs }) => durationMs);
  const sum = routes.find(({ route }) => route === "GET /later/:id");
  assert.deepEqual([sum.stalls, sum.maxMs], [2, Math.max(...later)]);
  assert.ok(Math.abs(sum.totalMs - later[0] - later[1]) < 0.02);
});

test("the text names the request, and has a table of routes", () => {
  const folder = project({ "server.js": serverOf("const handle = work;", ["/orders/12?page=2"]) });
  const { stderr } = folder.run("trace", ...BUDGET, "--", "node", "server.js");
  assert.match(stderr, /\n {4}for GET \/orders\/12\n.*route or job\n.* ms +1 {2}GET \/orders\/:id\n/s);
});

test("a repeating timer is named as a job, with no request", () => {
  const folder = project({
    "server.js": `${WORK}
require("node:http").createServer().listen(0, "127.0.0.1", () => {
  setInterval(function sweep() {
    work();
    setTimeout(process.exit, 0);
  }, 50);
});`,
  });
  const [{ request, route }] = ofWork(trace(folder, "node", "server.js").stalls);
  assert.equal(request, null);
  assert.match(route, /^setInterval/);
});

test("a worker that serves is traced, and one that computes is not", () => {
  const folder = project({
    "serves.js": serverOf("const handle = work;", ["/report"]),
    "computes.js": `${WORK}\nsetTimeout(work, 20);`,
    "main.js": `const { Worker } = require("node:worker_threads");
new Worker("./computes.js").on("exit", () => new Worker("./serves.js", { env: {} }));`,
  });
  const slow = ofWork(trace(folder, "node", "main.js").stalls);
  assert.deepEqual(
    slow.map((stall) => [places(stall)[0], stall.request, stall.thread > 0]),
    [["serves.js:3", "GET /report", true]],
  );
});
