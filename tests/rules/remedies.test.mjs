// Doing what a finding's first remedy says must clear it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { route } from "../support/cases.mjs";
import { project } from "../support/project.mjs";

const setUp = `import zlib from "node:zlib"; import crypto from "node:crypto"; import fs from "node:fs"; import util from "node:util";
  import { setImmediate } from "node:timers/promises"; import { text as read } from "node:stream/consumers";
  import MarkdownIt from "markdown-it"; import pLimit from "p-limit";
  const log = [], scrypt = util.promisify(crypto.scrypt), markdown = new MarkdownIt();`;
const users = "const users = await db.user.findMany();";
const pair = "const { a, b } = req.body;";
const raw = "const text = await read(req);";
const chunks = `const parts = []; for await (const part of req) parts.push(part); const whole = Buffer.concat(parts);`;
const product = `let rows = [[]]; for (const list of req.body.lists) rows = rows.flatMap((row) => list.map((one) => [row, one]));`;

// The start of the remedy, the code that gets it, and the same code after following it.
const remedies = [
  ["index `users` in a Map", `${users} users.map((one) => users.find((other) => other.id === one.boss));`,
    `${users} const byId = new Map(users.map((one) => [one.id, one])); users.map((one) => byId.get(one.boss));`],
  ["refuse requests above a fixed length", `${pair} a.map((x) => b.map((y) => [x, y]));`,
    `${pair} if (a.length > 100 || b.length > 100) return; a.map((x) => b.map((y) => [x, y]));`],
  ["add to `all` in place", `${users} let all = []; for (const one of users) all = [...all, one];`,
    `${users} const all = []; for (const one of users) all.push(one);`],
  ["walk by index", `${users} while (users.length > 0) res.write(users.shift().id);`,
    `${users} for (let at = 0; at < users.length; at++) res.write(users[at].id); users.length = 0;`],
  ["do this once", `${users} for (const one of users) res.write([...users]);`,
    `${users} const copy = [...users]; for (const one of users) res.write(copy);`],
  ["cap or paginate the data", `${users} for (const x of users) for (const y of users) res.write(x.n * y.n);`,
    `const users = await db.user.findMany({ take: 200 }); for (const x of users) for (const y of users) res.write(x.n * y.n);`],
  ["refuse more than a few lists", product, `if (req.body.lists.length > 4 || req.body.lists.some((list) => list.length > 9)) return; ${product}`],
  ["collect the chunks", `let all = Buffer.alloc(0); req.on("data", (part) => { all = Buffer.concat([all, part]); });`,
    `const parts = []; req.on("data", (part) => { parts.push(part); }); req.on("end", () => res.end(Buffer.concat(parts)));`],
  ["check the length", `${raw} JSON.parse(text);`, `${raw} if (text.length > 100_000) return; JSON.parse(text);`],
  ["check the length", `${raw} JSON.parse(text);`, `${raw} if (Buffer.byteLength(text) > 100_000) return; JSON.parse(text);`],
  ["check the length", `${chunks} JSON.parse(whole.toString());`, `${chunks} if (whole.length > 100_000) return; JSON.parse(whole.toString());`],
  ["check the length", `${raw} JSON.parse(text);`,
    `if (Number(req.headers["content-length"]) > 100_000) return res.sendStatus(413); ${raw} JSON.parse(text);`],
  ["set `maxOutputLength`", `JSON.parse(await util.promisify(zlib.gunzip)(req.body.data));`,
    `JSON.parse(await util.promisify(zlib.gunzip)(req.body.data, { maxOutputLength: 100_000 }));`],
  ["paginate the query", `res.json(await db.user.findMany());`, `res.json(await db.user.findMany({ take: 100 }));`],
  ["cap the data", `log.push(req.ip); res.json(log);`, `log.push(req.ip); if (log.length > 1000) log.shift(); res.json(log);`],
  ["let the database sort", `${users} users.sort();`, `await db.user.findMany({ orderBy: { name: "asc" }, take: 10 });`],
  ["build one `Intl.Collator`", `req.body.names.sort((x, y) => x.localeCompare(y, "de", { numeric: true }));`,
    `req.body.names.sort(new Intl.Collator("de", { numeric: true }).compare);`],
  ["refuse or clamp counts", `for (let at = 0; at < Number(req.query.n); at++) res.write("a");`,
    `for (let at = 0; at < Math.min(Number(req.query.n), 100); at++) res.write("a");`],
  ["run a few at a time", `await Promise.all(req.body.pins.map((pin) => scrypt(pin, "s", 32)));`,
    `const limit = pLimit(2); await Promise.all(req.body.pins.map((pin) => limit(() => scrypt(pin, "s", 32))));`],
  ["limit the length", `${raw} markdown.render(text);`, `${raw} if (text.length > 1000) return; markdown.render(text);`],
  ["cap or paginate the items", `${users} users.map((one) => markdown.renderInline(one.name));`,
    `${users} users.slice(0, 100).map((one) => markdown.renderInline(one.name));`],
  ["escape the text", `new RegExp(req.query.q).test(req.path);`, `new RegExp(RegExp.escape(req.query.q)).test(req.path);`],
  ["use `await fs.promises.readFile`", `fs.readFileSync("a");`, `await fs.promises.readFile("a");`],
];

const helpsFor = (body) =>
  project({ "server.ts": route(body, setUp) }).json("check", "--no-cache", "--level", "warning").findings.map(({ help }) => help);

for (const [index, [remedy, before, after]] of remedies.entries()) {
  test(`${index + 1}: ${remedy}`, () => {
    assert.deepEqual(helpsFor(before).map((help) => help.slice(0, remedy.length)), [remedy]);
    assert.deepEqual(helpsFor(after), []);
  });
}
