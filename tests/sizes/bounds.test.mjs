import { checkCases, express, route } from "../support/cases.mjs";
import { clients, grows, rows, small, square, unknown } from "./square.mjs";

const cases = {
  "literals and enums": route(
    `${small(`["a", "b", "c"]`, 3)} // why "a fixed 3 items"
     ${small("Object.values(Role)", 2)} // why "a fixed 2 items"
     ${grows("new Array(50_000).fill(0)", "a fixed 50,000")}`,
    `enum Role { Admin = "admin", Guest = "guest" }`,
  ),
  "take, limit and LIMIT": route(
    `${small("await db.user.findMany({ take: PAGE })", 50)} // why "up to 50 rows"
     ${small("await db.user.findMany({ ...paging, where: {} })", 50)}
     ${small("await db.user.findMany({ take: Math.min(Number(req.query.size), 200) })", 200)}
     ${small(`await knex("users").limit(PAGE)`, 50)}
     ${small(`(await pool.query("select * from users limit 100")).rows`, 100)} // why "up to 100 rows"
     ${grows("await db.user.findMany({ take: 100_000 })", "up to 100,000 rows")}`,
    `import { Pool } from "pg"; import Knex from "knex";
     const PAGE = 50, paging = { take: PAGE }, pool = new Pool(), knex = Knex({});`,
  ),
  "a limit that the client sets is none": route(
    `{ const all = await db.user.findMany({ take: Number(req.query.size) }); ${square("all")} } // warning nested-loop "whose limit the client chooses"`,
  ),
  "slice and Math.min": route(`
    const users = await db.user.findMany(), start = Number(req.query.start), page = Number(req.query.page);
    ${small("users.slice(0, 100)", 100)} // why "up to 100 rows"
    ${small("users.slice(-10)", 10)}
    ${small("users.slice(start, start + 25)", 25)}
    ${small("users.slice(page * 25, (page + 1) * 25)", 25)}
    ${small("users.slice(0, Math.min(users.length, 300))", 300)}
    ${small("req.body.text.split(',', 20)", 20)}
    ${rows("users.slice(10)")}
    ${rows("users.slice(0, -1)")}`),
  "length guards with an early exit": route(
    `const { a, b, c, d, e } = req.body;
     if (a.length > 100) return res.sendStatus(413);
     if (!Array.isArray(b) || MAX < b.length) throw new Error("too many");
     assert(c.length <= MAX);
     requireFew(d);
     const count = e.length;
     if (count >= MAX) { res.sendStatus(413); return; }
     ${small("a", 100)} // why "up to 100 items"
     ${["b", "c", "d", "e"].map((list) => small(list, 200)).join("\n")}`,
    `import assert from "node:assert";
     const MAX = 200;
     function requireFew(list) { if (list.length > MAX) throw new RangeError("too many"); }`,
  ),
  "a guard covers only its own branch": route(`
    const { ids } = req.body;
    if (ids.length <= 100) {
      ${small("ids", 100)}
    } else {
      ${clients("ids")}
    }
    ${clients("ids")}`),
  "tests that bound nothing": route(`
    const { late, logged, other, partial, lower, loose } = req.body;
    ${clients("late")}
    if (late.length > 100) return;
    if (logged.length > 100) res.status(413).send("too many");
    ${clients("logged")}
    ${clients("other")}
    if (!req.user && partial.length > 100) return;
    ${clients("partial")}
    if (lower.length < 1) return;
    ${clients("lower")}
    if (loose.length > 16_000) return;
    ${clients("loose", "up to 16,000 items")}`),
  "a guard in one caller does not cover another": `${express}
    function guarded(ids) { ${small("ids", 50)} }
    function shared(ids) { ${square("ids")} } // error nested-loop via "POST /open"
    app.post("/checked", (req, res) => {
      if (req.body.ids.length > 50) return res.sendStatus(413);
      guarded(req.body.ids);
      shared(req.body.ids);
    });
    app.post("/open", (req, res) => shared(req.body.ids));`,
  "a guard in middleware": `${express}
    const few = (req, res, next) => (req.body.ids.length > 50 ? res.sendStatus(413) : next());
    function atMost(max) {
      return (req, res, next) => {
        if (req.body.ids.length > max) return res.sendStatus(413);
        next();
      };
    }
    app.post("/a", few, (req, res) => ${small("req.body.ids", 50)});
    app.post("/b", atMost(50), (req, res) => ${small("req.body.ids", 50)});`,
  "a length test caps state": route(
    `recent.push(req.ip);
     if (recent.length > 100) recent.shift();
     if (cache.size >= 500) cache.delete(cache.keys().next().value);
     cache.set(req.url, 1);
     if (waiting.length < 20) waiting.push(res);
     latest = [req.ip, ...latest].slice(0, 50);
     top.unshift(req.ip);
     top.length = Math.min(top.length, 10);
     tail.push(req.ip);
     tail.splice(0, tail.length - 10);
     ${Object.entries({ recent: 100, "[...cache.keys()]": 500, waiting: 20, latest: 50, top: 10, tail: 10 }).map(([list, most]) => small(list, most)).join("\n")}`,
    `const recent = [], cache = new Map(), waiting = [], top = [], tail = [];
     let latest = [];`,
  ),
  "zod": route(
    `const order = Order.parse(req.body), checked = Order.safeParse(req.body);
     ${small("order.lines", 50)} // why "up to 50 items"
     ${small("checked.data.lines", 50)}
     ${small("Order.extend({ id: z.string() }).parse(req.body).lines", 50)}
     ${clients("order.notes")}`,
    `import { z } from "zod";
     const Order = z.object({ lines: z.array(z.string()).max(50).optional(), notes: z.array(z.string().max(5)) });`,
  ),
  "Joi": route(
    `const { error, value } = schema.validate(req.body);
     if (error) return res.sendStatus(400);
     ${small("value.lines", 50)}
     ${small("(await schema.validateAsync(req.body)).lines", 50)}
     ${clients("value.notes")}`,
    `import Joi from "joi";
     const schema = Joi.object({ lines: Joi.array().items(Joi.string()).max(50), notes: Joi.array().min(1) });`,
  ),
  "known false alarm: a schema that checks the body in place": {
    todo: true,
    files: route(
      `if (schema.validate(req.body).error) return res.sendStatus(400);
       ${square("req.body.lines")}`,
      `import Joi from "joi";
       const schema = Joi.object({ lines: Joi.array().max(50) });`,
    ),
  },
  "a schema in the project's own middleware": `${express}
    import { z } from "zod";
    const validate = (schema) => (req, res, next) => { req.body = schema.parse(req.body); next(); };
    app.post("/", validate(z.object({ ids: z.array(z.number()).max(50) })), (req, res) => ${small("req.body.ids", 50)});`,
  "class-validator": `
    import { Body, Controller, Post } from "@nestjs/common"; import { ArrayMaxSize, IsArray } from "class-validator";
    class Order {
      @IsArray() @ArrayMaxSize(50) lines: string[];
      @IsArray() notes: string[];
    }
    @Controller() class Orders {
      @Post() place(@Body() order: Order) {
        ${small("order.lines", 50)}
        ${clients("order.notes")}
      }
    }`,
  "JSON Schema": `
    import Fastify from "fastify";
    const body = { type: "object", properties: { lines: { type: "array", maxItems: 50 }, notes: { type: "array" } } };
    Fastify().post("/", { schema: { body } }, async (request) => {
      ${small("request.body.lines", 50)}
      ${clients("request.body.notes")}
    });`,
  "a declared size": {
    files: {
      "stallcheck.toml": "[sizes]\ncountries = 300\n",
      "server.ts": route(`
        const countries = await db.country.findMany(), cities = await db.city.findMany();
        ${small("countries", 300)} // why "declared to be at most 300"
        ${rows("cities")}`),
    },
  },
  "rows picked by a list of their keys": route(
    `${unknown(`(await pool.query("SELECT * FROM users WHERE id = ANY($1)", [settings.admins])).rows`)}
     ${small(`await store.getAll("PRAGMA journal_mode")`, 1)}
     ${rows(`await store.getAll("SELECT * FROM users")`).replace("rows from a query", "taken to be a query")}`,
    `import { Pool } from "pg"; import { store, settings } from "elsewhere"; const pool = new Pool();`,
  ),
  "a bound that is defined by itself": route(
    `for (let at = 0; at < ends.low; at++) res.write(ends.text.trim().replace(/\\s+$/, ""));
     new RegExp(ends.twice); pool.query(ends.twice).then(({ rows }) => rows.sort());`,
    `import { Pool } from "pg"; const pool = new Pool(), ends = {};
     ends.low = Math.min(ends.high); ends.high = Math.min(ends.low);
     ends.text = ends.text.replace("a", "b"); ends.twice = ends.twice + ends.twice;`,
  ),
  "a limit that is set in a statement of its own": route(
    `const page = knex("orders").select("*"), all = knex("orders").select("*");
     page.orderBy("id").limit(50);
     ${small("await page", 50)}
     ${rows("await all")}`,
    `import connect from "knex"; const knex = connect({});`,
  ),
  "a guard in a helper that answers yes or no": route(
    `const { ids, tags } = req.body;
     if (!isShort(ids, 100)) return res.sendStatus(413);
     if (isShort(tags, 100)) res.write("short");
     ${small("ids", 100)}
     ${square("tags")} // error nested-loop`,
    `const isShort = (list, most) => Array.isArray(list) && list.length <= most;`,
  ),
  "the length that unshift gives caps state": route(
    `if (recent.unshift(req.ip) > 100) recent.pop(); ${small("recent", 100)}`,
    `const recent = [];`,
  ),
  "a bound that a class inherits": `
    import { Body, Controller, Post } from "@nestjs/common"; import { ArrayMaxSize } from "class-validator";
    class Base { @ArrayMaxSize(50) ids: number[]; }
    class Order extends Base {}
    @Controller() class Orders { @Post() add(@Body() order: Order) ${small("order.ids", 50)} }`,
  "a guard ends where its variable is assigned again": route(`
    let ids = req.body.few;
    if (ids.length > 10) return;
    ${small("ids", 10)}
    ids = req.body.many;
    ${clients("ids")}`),
  "a guard in a helper that is given the length": route(
    `requireFew(req.body.ids.length);
     ${small("req.body.ids", 30)}
     ${clients("req.body.tags")}`,
    `function requireFew(count) { if (count > 30) throw new RangeError("too many"); }`,
  ),
  "a list as long as a short one": route(`
    const { names, scores } = req.body;
    if (names.length > 40 || scores.length !== names.length) return;
    ${small("scores", 40)}`),
  "a limit on a query that gives rows and their count": route(
    small("(await source.getRepository(Lamp).findAndCount({ take: 15 }))[0]", 15),
    `import { DataSource } from "typeorm"; class Lamp {} const source = new DataSource({});`,
  ),
  "middleware that counts the bytes of the routes below it": `
    import express from "express"; const app = express();
    app.use("/small", (req, res, next) => {
      let total = 0;
      req.on("data", (chunk) => { total += chunk.length; if (total > 600) req.destroy(); });
      next();
    });
    app.post("/small/a", (req) => req.on("data", (chunk) => ${small("JSON.parse(chunk)", 100)}));
    app.post("/other", (req) => req.on("data", (chunk) => ${square("JSON.parse(chunk)")})); // error nested-loop`,
  "a limit that is set but cannot be read is not the default": `
    import { WebSocketServer } from "ws"; import { most } from "some-settings";
    new WebSocketServer({ port: 1, maxPayload: most }).on("connection", (socket) => socket.on("message", (data) => ${unknown("JSON.parse(data)")}));`,
};

checkCases(cases, "nested-loop");
