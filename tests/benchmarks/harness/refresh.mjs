// Usage: node tests/benchmarks/harness/refresh.mjs [costs] [libraries] [fixtures] [sizes] [stalls] [spins] [overhead] [routes] [profiles]
// Measures the named parts, or all, and rewrites the costs files, fixtures/measured.json and the tables in the docs.
// Run it on a quiet machine with a current build, and build again afterwards. It fails when a target is missed.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { shippedMeasurements } from "../../harness/fixtures.mjs";
import { repository, run } from "../../support/project.mjs";
import { profiles } from "../trace/profiles.mjs";
import { routes } from "../trace/routes.mjs";
import { overhead } from "./overhead.mjs";
import { sizes } from "./sizes.mjs";
import { spins } from "./spins.mjs";
import { stalls } from "./stalls.mjs";
import { duration, markdown } from "./table.mjs";

const FIXTURES_TARGET_S = 300;

const inRepository = (name) => path.join(repository, name);
const measure = (...args) => run(["measure", ...args], { timeout: 3_600_000, stdio: ["ignore", "pipe", "inherit"] });

function publish(page, marker, text) {
  const [open, close] = [`<!-- ${marker} -->`, `<!-- /${marker} -->`];
  const old = fs.readFileSync(inRepository(page), "utf8");
  assert.ok(old.includes(open) && old.includes(close), `${page} has no place for ${marker}`);
  fs.writeFileSync(
    inRepository(page),
    `${old.slice(0, old.indexOf(open))}${open}\n\n${text}\n\n${old.slice(old.indexOf(close))}`,
  );
  console.log(`${text}\n`);
}

function published(page, marker, { table, met }) {
  publish(page, marker, table);
  return met;
}

function routeTable(results) {
  const { curves } = results.fixtures.find(({ name }) => name === "nested-loop/join");
  const rows = curves.map(({ form, points }) => {
    const { idlePingMs, stallMs, utilisation } = points.at(-1);
    return [`\`${form}\``, duration(idlePingMs), duration(stallMs), `${Math.round(100 * utilisation)}%`];
  });
  return markdown(["form", "ping when idle", "slowest ping during the report", "loop utilisation"], rows);
}

const parts = {
  costs() {
    const file = inRepository("rules/costs.toml");
    const keysOf = (text) => text.match(/^[a-z0-9-]+(?= = )/gm);
    const { stdout } = measure("--calibrate");
    assert.deepEqual(
      keysOf(stdout),
      keysOf(fs.readFileSync(file, "utf8")),
      "the build is old, or a key was not measured",
    );
    fs.writeFileSync(file, stdout);
    return true;
  },
  libraries() {
    const { stdout, status } = measure("--calibrate", "--libraries", inRepository("fixtures/libraries"));
    assert.ok(status === 0 && !stdout.includes(" was skipped, "), stdout.match(/.* was skipped, .*/g)?.join("\n"));
    fs.writeFileSync(inRepository("rules/library-costs.toml"), stdout);
    return true;
  },
  fixtures() {
    const start = performance.now();
    const { stdout, status } = measure(inRepository("fixtures"), "--format", "json");
    const seconds = Math.round((performance.now() - start) / 1000);
    assert.ok(status < 2, `a fixture could not run: ${stdout.match(/"reason": ".*/g)}`);
    fs.writeFileSync(inRepository("fixtures/measured.json"), stdout);
    const table = measure("--from", inRepository("fixtures/measured.json")).stdout;
    publish("docs/measuring.md", "fixtures", `\`\`\`text\n${table}\`\`\``);
    const results = shippedMeasurements();
    publish("docs/measuring.md", "route", routeTable(results));
    return seconds < FIXTURES_TARGET_S && results.fixtures.every(({ verdict }) => verdict === "confirmed");
  },
  sizes: () => published("docs/measuring.md", "sizes", sizes()),
  stalls: () => published("docs/measuring.md", "stalls", stalls()),
  spins: () => published("docs/measuring.md", "spins", spins()),
  overhead: async () => published("docs/tracing.md", "overhead", await overhead()),
  routes: async () => published("docs/tracing.md", "routes", await routes()),
  profiles: async () => published("docs/tracing.md", "profiles", await profiles()),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
for (const name of chosen) assert.ok(name in parts, `no part is called ${name}`);
const missed = [];
for (const name of chosen) {
  if (!(await parts[name]())) missed.push(name);
}
console.log(missed.length > 0 ? `Targets missed: ${missed.join(", ")}` : "Every target is met.");
process.exitCode = missed.length > 0 ? 1 : 0;
