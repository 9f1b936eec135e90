// Usage: node tests/benchmarks/page.mjs SERVER [PICTURE.png]
// The size of a server's page of costs, and the time from its request to its first frame with rows.
/* global requestAnimationFrame */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { launch } from "../page/chromium.mjs";
import { run, temporaryFolder } from "../support/project.mjs";

const RUNS = 5;

const [server, picture] = process.argv.slice(2);
const file = path.join(temporaryFolder(), "costs.html");
const { status, stderr } = run(["costs", "--root", server, server, "--format", "html", "--output", file], { timeout: 900_000 });
assert.equal(status, 0, stderr);

const browser = await launch();
const times = [];
let page;
for (let at = 0; at < RUNS; at++) {
  await page?.close();
  page = await browser.newPage({ viewport: { width: 1200, height: 780 } });
  await page.goto(pathToFileURL(file).href);
  times.push(await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())))));
}
if (picture) await page.screenshot({ path: picture });
const sorted = times.map(Math.round).sort((a, b) => a - b);
console.log(await page.textContent("#summary"));
console.log(`${(fs.statSync(file).size / 1e6).toFixed(2)} MB; opens in ${sorted[RUNS >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`);
await browser.close();
