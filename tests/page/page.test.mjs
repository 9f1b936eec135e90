// What can be checked without a browser. browser.mjs has the rest.
import assert from "node:assert/strict";
import { test } from "node:test";

import { MARKUP, shop } from "./shop.mjs";

const dataOf = (html) => JSON.parse(/<script id="data" type="application\/json">(.*)<\/script>/.exec(html)[1]);

test("the page holds the routes of the JSON, and the lines that it shows", () => {
  const folder = shop();
  const { status, stdout } = folder.run("costs", "--format", "html");
  assert.equal(status, 0);
  const { routes, shared, sources, unreached } = dataOf(stdout);
  const expected = folder.json("costs").routes;
  const brief = ({ entry, stallMs }) => [entry.name, stallMs];
  assert.deepEqual(routes.map(brief), expected.map(brief));
  assert.deepEqual(routes[0].terms.map(([term]) => shared[term].ms), expected[0].terms.map(({ ms }) => ms));
  assert.equal(sources["report.js"][2], folder.read("report.js").split("\n")[1]);
  assert.deepEqual(unreached, folder.json("entries", "--unreached").unreached);
});

test("the page names nothing outside itself, and users' text makes no tag", () => {
  const { stdout } = shop().run("costs", "--format", "html");
  assert.ok(dataOf(stdout).routes.some(({ entry }) => entry.name === `GET /${MARKUP}`));
  assert.deepEqual([stdout.match(/<\/script>/g).length, stdout.includes("<img"), stdout.includes("<!--")], [2, false, false]);
  assert.deepEqual(stdout.match(/https?:\/\/[^"]*/g), ["http://www.w3.org/2000/svg"]);
});
