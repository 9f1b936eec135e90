// The page in headless Chromium. `.ci/full page` runs this.
/* global document, getComputedStyle, window */
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { project } from "../support/project.mjs";
import { launch } from "./chromium.mjs";
import { MARKUP, shop } from "./shop.mjs";

const browser = await launch();
after(() => browser.close());

/** The test fails at its end if the page has thrown, logged an error or asked for anything. */
async function open(t, folder, { args = [], ...options } = {}) {
  assert.equal(folder.run("costs", "--format", "html", "--output", "costs.html", ...args).status, 0);
  const address = pathToFileURL(folder.path("costs.html")).href;
  const page = await browser.newPage({ offline: true, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

const names = (page) => page.locator(".row > :first-child").allTextContents();
const opened = (page) => page.textContent("#detail h2");

async function shownMs(page) {
  const [number, unit] = (await page.textContent("#answer .time")).split(" ");
  return Number(number) * { µs: 1e-3, ms: 1, s: 1e3, min: 6e4, h: 3.6e6 }[unit];
}

const assertNear = (actual, expected) => assert.ok(Math.abs(actual / expected - 1) < 0.01, `${actual} is not ${expected}`);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("routes come worst first, and the search and filters narrow them", async (t) => {
  const folder = shop();
  const page = await open(t, folder);
  assert.deepEqual(await names(page), folder.json("costs").routes.map(({ entry }) => entry.name));
  assert.equal(await opened(page), "GET /report");
  await page.fill("#search", "get REPORT.js");
  assert.deepEqual(await names(page), ["GET /report"]);
  await page.fill("#search", "");
  await page.selectOption("#exposure", "operator");
  assert.deepEqual([await names(page), await opened(page)], [["GET /internal/refunds"], "GET /internal/refunds"]);
  await page.selectOption("#kind", "timer");
  assert.deepEqual([await names(page), await page.textContent("#detail")], [[], "No entry point matches."]);
});

test("a slider gives the stall that the command gives for a table ten times as large", async (t) => {
  const folder = shop();
  const page = await open(t, folder);
  const stallWith = (order, refund) =>
    folder.write({ "stallcheck.toml": `[tables]\norder = ${order}\nrefund = ${refund}\n` }).json("costs").routes[0].stallMs;
  assertNear(await shownMs(page), stallWith(20_000, 10_000));
  await page.getByRole("slider", { name: "orders" }).focus();
  await press(page, "ArrowRight", "ArrowRight", "ArrowRight");
  assertNear(await shownMs(page), stallWith(200_000, 10_000));
  assert.match(await page.getAttribute("#detail svg", "aria-label"), /^The stall against orders, in rows/);
  await page.getByRole("slider", { name: "All together" }).fill("12");
  assertNear(await shownMs(page), stallWith(200_000, 100_000));
});

test("the keyboard reaches everything, and the address keeps the route", async (t) => {
  const page = await open(t, shop());
  const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.tagName);
  const all = await names(page);
  await press(page, "/", "ArrowDown", "End");
  assert.equal(await opened(page), all.at(-1));
  await press(page, "Home", "ArrowDown");
  await page.reload();
  assert.equal(await opened(page), all[1]);
  await press(page, "Escape", "ArrowUp", "Enter", "Tab");
  assert.equal(await focused(), "INPUT");
  for (let tabs = 0; tabs < 9 && (await focused()) !== "SUMMARY"; tabs++) await press(page, "Tab");
  assert.equal(await page.isVisible(".term .marked"), true);
  await press(page, "Enter");
  assert.equal(await page.isVisible(".term .marked"), false);
});

test("a term shows its path and source, and users' text stays text", async (t) => {
  const page = await open(t, shop());
  assert.match(await page.textContent(".term ol"), /GET \/report server\.js:\d+.*calls `refunded`.*report\.js:2/s);
  assert.ok((await page.textContent(".term .marked")).endsWith(MARKUP));
  await page.fill("#search", "<img");
  assert.equal(await opened(page), `GET /${MARKUP}`);
  assert.deepEqual(await page.evaluate(() => [window.ran, document.images.length]), [undefined, 0]);
});

test("code that nothing reaches is listed with its setting", async (t) => {
  const page = await open(t, shop());
  await page.click("#unreached summary");
  assert.match(await page.innerText("#unreached li"), /^plugins: 1 of 1 function\s+exportAll plugins\/export\.js:2\s+entry = \["plugins\//);
});

test("observed stalls stand beside the estimate", async (t) => {
  const stalls = [900, 450].map((durationMs) => ({ durationMs, route: "GET /report", stack: [] }));
  const folder = shop().write({ "stalls.json": JSON.stringify({ version: 1, stalls }) });
  const page = await open(t, folder, { args: ["--trace", "stalls.json"] });
  assert.equal(await page.textContent("#detail .observed"), "Observed: 2 stalls, the longest 900 ms.");
  assert.equal(await page.locator("svg .seen").count(), 1);
});

test("text has enough contrast in light and in dark, and a narrow window does not scroll sideways", async (t) => {
  const page = await open(t, shop(), { viewport: { width: 380, height: 700 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  const luminance = (colour) =>
    colour.match(/\d+/g).reduce((sum, part, at) => sum + [0.2126, 0.7152, 0.0722][at] * ((part / 255 + 0.055) / 1.055) ** 2.4, 0);
  const colourOf = (selector, name) => page.$eval(selector, (one, key) => getComputedStyle(one)[key], name).then(luminance);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const ground = await colourOf(".row", "backgroundColor");
    assert.equal(ground < 0.5, colorScheme === "dark");
    for (const selector of ["h2", ".faint", ".time.over", ".time.under"]) {
      const [darker, lighter] = [ground, await colourOf(selector, "color")].sort((a, b) => a - b);
      assert.ok((lighter + 0.05) / (darker + 0.05) >= 4.5, `${selector} in ${colorScheme}`);
    }
  }
});

test("2,000 routes make a small file, and only the rows in view exist", async (t) => {
  const route = (_, at) => `app.get("/list/${at}", async (req, res) => res.json(refunded(await db.order.findMany(), await db.refund.findMany())));`;
  const folder = shop(Array.from({ length: 2000 }, route).join("\n"));
  const page = await open(t, folder);
  assert.ok(fs.statSync(folder.path("costs.html")).size < 5e6);
  await press(page, "Escape", "End");
  assert.equal(await page.getAttribute('.row[aria-selected="true"]', "aria-posinset"), "2004");
  assert.ok((await names(page)).length < 40);
  await page.fill("#search", "/list/1999");
  assert.equal(await opened(page), "GET /list/1999");
});

test("a project with no entry point says so", async (t) => {
  const page = await open(t, project({ "package.json": "{}", "a.js": "console.log(1);" }));
  assert.equal(await page.textContent("#detail"), "There is no entry point to show.");
});
