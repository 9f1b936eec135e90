import assert from "node:assert/strict";
import test from "node:test";
import { rowsJudged, shop } from "./shop.mjs";

const app = shop();
const exported = (csv, more = "") =>
  app.write({ "stallcheck.toml": `table-sizes = "sizes.csv"\n${more}`, "sizes.csv": csv });

test("[tables] matches in any letter case, with or without a schema, and wins over the export", () => {
  for (const key of ["order", "ORDER", "public.Order", `'public."Order"'`]) {
    assert.equal(rowsJudged(exported("order,5", `[tables]\n${key} = 31_000`)), 31000, key);
  }
});

test("an export gives the same size however it was saved", () => {
  for (const csv of [
    "order,2500000",
    "relname,n_live_tup\nusers,3\norder,2500000\n",
    '\ufeff"Name","Rows"\r\n"public.Order","2,500,000"\r\n\r\n',
    "TABLE_NAME\tTABLE_ROWS\nrecent\tNULL\nORDER\t2500000\n",
    "sep=;\rname;rows\rorder;2.500.000\r;\r",
    "order;2,5E+06;;\nempty;;;\n",
    'order , 2500000.0 ,,\n"a, ""b""",-1\n',
    'order,"2\u202f500\u202f000"',
    "archive.order,7\npublic.order,2.5e+06\nold.order,0",
  ]) {
    assert.equal(rowsJudged(exported(csv)), 2500000, csv);
  }
});

test("a bad row is named with its line, and gives status 2", () => {
  for (const [csv, message] of [
    ["name,rows\r\n\r\norder,many", "sizes.csv:3: `many` is not a number of rows"],
    ["order,12k", "sizes.csv:1: `12k` is not a number of rows"],
    ["a,1\norder,-5", "sizes.csv:2: `-5` is not"],
    ["order,-5x", "sizes.csv:1: `-5x` is not"],
    ["a,1\norder,inf", "sizes.csv:2: `inf` is not"],
    ["a,1\norder", "sizes.csv:2: a row must have two cells"],
    ["a,1\norder,2,000", "sizes.csv:2: a row must have two cells"],
    ['a,1\n"order,2', "sizes.csv:2: a quote is not closed"],
    ["a,1\n,2", "sizes.csv:2: the row names no table"],
    [Buffer.from("\ufefforder,5", "utf16le"), "save it as UTF-8"],
  ]) {
    const { status, stderr } = exported(csv).run();
    assert.equal(status, 2, csv);
    assert.ok(stderr.includes(message), stderr);
  }
  assert.match(exported("", '[tables]\norder = "many"').run().stderr, /toml:3: `order` must be a number of rows/);
  assert.match(app.write({ "stallcheck.toml": 'table-sizes = "none.csv"' }).run().stderr, /none.csv does not exist/);
});
