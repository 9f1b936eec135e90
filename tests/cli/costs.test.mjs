import assert from "node:assert/strict";
import test from "node:test";
import { dedupe, express } from "../support/cases.mjs";
import { project } from "../support/project.mjs";

const server = (...routes) => [express, 'import { unique } from "./lib/unique";', ...routes, ""].join("\n");
const ping = 'app.get("/ping", (req, res) => res.send("ok"));';
const report = (path, times = 1) =>
  `app.get("${path}", async (req, res) => { const orders = await db.order.findMany(); ${"unique(orders); ".repeat(times)}res.end(); });`;
const shop = () =>
  project({
    "package.json": "{}",
    "server.ts": server(ping, report("/report")),
    "lib/unique.ts": `export const unique = (list) => ${dedupe("list")};`,
    "lib/idle.ts": "export const idle = 1;",
  });
const names = (app, ...args) => app.json("costs", ...args).routes.map(({ entry }) => entry.name);

test("every entry point is listed, worst first, and its terms add up", () => {
  const app = shop();
  const { version, routes } = app.json("costs");
  assert.deepEqual([version, ...names(app)], [1, "GET /report", "GET /ping"]);
  const [{ entry, stallMs, growth, sizes, terms, budgetReachedAt }] = routes;
  assert.deepEqual([entry.exposure, growth, sizes[0].origin, sizes[0].file], ["public", "n^2", "rows", "server.ts"]);
  assert.ok(stallMs > 100 && budgetReachedAt < sizes[0].judgedAt);
  const near = (left, right) => Math.abs(left / right - 1) < 0.1;
  assert.ok(near(terms.reduce((sum, { ms }) => sum + ms, 0), stallMs));
  const [{ ns, factors, ms, file, trace }] = terms;
  assert.ok(near(factors.reduce((time, { size, power }) => time * sizes[size].judgedAt ** power, ns / 1e6), ms));
  assert.deepEqual([file, trace[0].file], ["lib/unique.ts", "server.ts"]);
});

test("a term names the finding at its place, baselined or not, under any PATH", () => {
  const app = shop();
  const [{ fingerprint }] = app.json("check").findings;
  app.run("baseline");
  for (const path of [".", "lib"]) assert.equal(app.json("costs", path).routes[0].terms[0].fingerprint, fingerprint);
});

test("text gives the stall, the formula and where the budget is reached, with status 0", () => {
  const { status, stdout } = shop().run("costs");
  assert.equal(status, 0);
  assert.match(stdout, /s {2}GET \/report +server.ts:5:5\n +.* ns × .*; 100 ms at about [\d,]+ rows\n/);
  assert.match(stdout, /at {2}lib\/unique.ts:1:[^]*GET \/ping[^]*2 entry points, 1 over the budget/);
});

test("PATH keeps the routes that pass through it", () => {
  const app = shop();
  assert.deepEqual(names(app, "lib"), ["GET /report"]);
  assert.deepEqual(names(app, "lib/idle.ts"), []);
});

test("--since keeps the routes that are new or cost more, and follows one that moved", () => {
  const app = shop().commit();
  const [{ stallMs: before }] = app.json("costs").routes;
  assert.match(app.run("costs", "--since", "HEAD").stdout, /^No cost has risen since HEAD/);
  app.write({ "server.ts": server(ping), "moved.ts": server(report("/report")) });
  assert.deepEqual(names(app, "--since", "HEAD"), []);
  app.write({ "moved.ts": server(report("/report", 2), report("/new")) });
  assert.deepEqual(
    app.json("costs", "--since", "HEAD").routes.map(({ entry, previousMs }) => [entry.name, previousMs]),
    [["GET /report", before], ["GET /new", null]],
  );
  assert.match(app.run("costs", "--since", "HEAD").stdout, /GET \/report .* was [^]*GET \/new .* new\n/);
});
