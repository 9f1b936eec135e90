import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "a lifted limit": `${express}
    const MAX_IMPORT = 25 * 1024 * 1024;
    app.post("/a", express.json({ limit: "50mb" }), (req, res) => res.end()); // error large-json "up to 50 MB" grows "n" at 2e6
    app.post("/b", express.json({ limit: MAX_IMPORT }), (req, res) => res.end()); // error large-json "up to 25 MB"
    app.post("/c", express.json({ limit: "1mb" }), (req, res) => res.end());
    app.post("/d", express.raw({ limit: "50mb" }), (req, res) => res.end());`,
  "a limit with a default for a setting": `${express}
    import bodyParser from "body-parser";
    app.use(bodyParser.json({ limit: process.env.BODY_LIMIT || "100mb" })); // error large-json "up to 100 MB"
    app.post("/", (req, res) => res.end());`,
  "a body collected by hand": `
    import { createServer } from "node:http";
    createServer((req, res) => {
      let body = "";
      req.on("data", (chunk) => { body += chunk; });
      req.on("end", () => res.end(JSON.parse(body).id)); // error large-json "the client's data with no limit" at 2e6
    });`,
  "a body collected by a helper": `
    import { createServer } from "node:http";
    function readAll(stream) {
      return new Promise((resolve, reject) => {
        const chunks = [];
        stream.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
        stream.on("end", () => resolve(Buffer.concat(chunks).toString("utf8")));
      });
    }
    createServer(async (req, res) => {
      res.end(JSON.parse(await readAll(req)).id); // error large-json "the client's data"
    });`,
  "a body whose bytes are counted": `
    import { createServer } from "node:http";
    createServer(async (req, res) => {
      const chunks = [];
      let size = 0;
      for await (const chunk of req) {
        size += chunk.length;
        if (size > 64 * 1024) return res.writeHead(413).end();
        chunks.push(chunk);
      }
      res.end(JSON.parse(Buffer.concat(chunks).toString()).id);
    });`,
  "socket messages": `
    import { WebSocketServer } from "ws";
    new WebSocketServer({ port: 1 }).on("connection", (socket) => {
      socket.on("message", (data) => JSON.parse(data.toString())); // error large-json "up to 100 MB"
    });`,
  "socket messages with a limit": `
    import { WebSocketServer } from "ws";
    new WebSocketServer({ port: 1, maxPayload: 65536 }).on("connection", (socket) => {
      socket.on("message", (data) => JSON.parse(data.toString()));
    });`,
  "every way to write out or copy all rows": route(
    `const events = await db.event.findMany();
     res.json({ data: events }); // warning large-json "serialised" "query with no limit" at 2e7 help "paginate"
     res.send(JSON.stringify(events.map((event) => ({ id: event.id })))); // warning large-json
     structuredClone(events); // warning large-json "copied" at 4e6
     cloneDeep(events); // warning large-json "copied"
     worker.postMessage({ events }); // warning large-json "copied"
     new Worker("./sum.js", { workerData: events }); // warning large-json "copied"`,
    `import cloneDeep from "lodash/cloneDeep"; import { Worker } from "node:worker_threads";
     const worker = new Worker("./sum.js");`,
  ),
  "state that a timer saves": route(
    `sessions[req.body.token] = { at: Date.now() };`,
    `import { writeFile } from "node:fs/promises";
     const sessions = {};
     setInterval(() => writeFile("sessions.json", JSON.stringify(sessions)), 5000); // warning large-json "state that serving code adds to"`,
  ),
  "an inflated upload": route(
    `const packed = Buffer.from(req.body.data, "base64");
     JSON.parse((await gunzip(packed)).toString()); // error large-json "inflated" help "maxOutputLength"
     JSON.parse((await gunzip(packed, { maxOutputLength: 500_000 })).toString());`,
    `import zlib from "node:zlib"; import { promisify } from "node:util";
     const gunzip = promisify(zlib.gunzip);`,
  ),
  "small parts of large data": route(`
    const events = await db.event.findMany();
    res.json({ count: events.length, last: events.at(-1), first: events[0] });
    res.json(events.slice(0, 50));
    res.json(events.find((event) => event.id === req.body.id));
    res.json({ total: events.reduce((sum, event) => sum + event.amount, 0) });
    for (const event of events) res.write(JSON.stringify(event));`),
  "data of usual or unknown size": route(
    `JSON.parse(JSON.stringify(req.body));
     JSON.parse(req.query.filter);
     JSON.parse(await readFile(new URL("./package.json", import.meta.url), "utf8"));
     res.json(await (await fetch("https://rates.example/today")).json());`,
    `import { readFile } from "node:fs/promises";`,
  ),
  "a JSON that is not the built-in": route(
    `JSON.stringify(await db.event.findMany());`,
    `const JSON = { stringify: (rows) => rows.length };`,
  ),
  "a lifted limit is the one finding, however often the body is written out": `
    import express from "express";
    const app = express();
    app.use(express.json({ limit: "50mb" })); // error large-json
    app.post("/", (req, res) => fetch("/next", { body: JSON.stringify(req.body) })); // note large-json`,
  "rows deep inside a record": route(
    `res.json({ page: { owner: { profile: { badges: await db.badge.findMany() } } } }); // warning large-json`,
  ),
  "a table that handlers fill is too small to matter": route(`
    await db.badge.create({ data: req.body });
    res.json(await db.badge.findMany()); // note large-json "assumed: 20,000 rows"`),
  "state that entries also leave holds only those in use": route(
    `open.push(req.body); open = open.filter((one) => one.id !== req.body.closes); all.push(req.body);
     res.json(open); // note large-json "assumed: 20,000"
     res.json(all); // warning large-json`,
    `let open = []; const all = [];`,
  ),
  "an object whose maker is not known proves no lasting state": route(
    `const draft: Draft = req.draft;
     draft.add(req.body);
     res.json(draft.lines); // note large-json`,
    `class Draft { constructor() { this.lines = []; } add(line) { this.lines.push(line); } }`,
  ),
  "what a framework writes for a handler": `
    import { Controller, Get } from "@nestjs/common"; import Koa from "koa"; import { PrismaClient } from "@prisma/client";
    const db = new PrismaClient();
    @Controller() class Sales {
      @Get() all() { return db.sale.findMany(); } // warning large-json "by the framework"
      @Get("page") page() { return db.sale.findMany({ take: 50 }); } // why "up to 5 kB"
    }
    new Koa().use(async (ctx) => {
      const sales = await db.sale.findMany();
      let total = 0;
      for (const sale of sales) total += sale.cents;
      ctx.body = { total }; // why "a fixed"
      ctx.body = { sales }; // warning large-json
    });`,
};

checkCases(cases, "large-json");
