import { checkCases, express, route } from "../support/cases.mjs";
import { clients, grows, rows, small, square, state, unknown } from "./square.mjs";

const cases = {
  "module state that handlers add to": route(
    `log.push(req.ip); seen.add(req.ip); byToken.set(req.body.token, 1); byName[req.body.name] = 1; history = [...history, 1];
     ${state("log")}
     ${state("[...seen]")}
     ${state("Array.from(byToken.values())")}
     ${state("Object.keys(byName)")}
     ${state("history")}`,
    `const log = [], seen = new Set(), byToken = new Map(), byName = {};
     let history = [];`,
  ),
  "state in an injected service, a static field and a closure": `
    import { Body, Controller, Injectable, Post } from "@nestjs/common";
    const journal = (() => { const lines = []; return { add: (line) => lines.push(line), all: () => lines }; })();
    @Injectable() class Carts {
      private readonly carts: Cart[] = [];
      static ids: string[] = [];
      add(cart: Cart) { this.carts.push(cart); Carts.ids.push(cart.id); journal.add(cart.id); }
      all() { return this.carts; }
    }
    @Controller() class Shop {
      constructor(private carts: Carts) {}
      @Post() add(@Body() cart: Cart) {
        this.carts.add(cart);
        ${state("this.carts.all()")}
        ${state("Carts.ids")}
        ${state("journal.all()")}
      }
    }`,
  "removal by key, by age or by draining is no cap": route(
    `sessions.set(req.body.id, {}); sessions.delete(req.body.old);
     recent.push({ at: Date.now() }); recent = recent.filter((hit) => hit.at > Date.now() - 60_000);
     outbox.push(req.body);
     ${state("[...sessions.keys()]")}
     ${state("recent")}
     ${state("outbox")}`,
    `const sessions = new Map(), outbox = [];
     let recent = [];
     setInterval(() => { while (outbox.length > 0) send(outbox.pop()); }, 1000);`,
  ),
  "a body that the server keeps is judged at an expected size": `${express}
    let layout = [];
    app.put("/", express.json({ limit: "1mb" }), (req, res) => { layout = req.body.parts; exports.theme = req.body.theme; });
    app.get("/", (req, res) => {
      ${grows("layout", "assumed: 20,000 items")}
      ${grows("exports.theme", "assumed: 20,000 items")}
    });`,
  "a kept body that another file reads is a note": {
    files: {
      "server.ts": `${express} import { keep, read } from "./layout";
        app.put("/", (req, res) => keep(req.body.parts)); app.get("/", read); app.use(express.json({ limit: "1mb" }));`,
      "layout.ts": `let layout = []; export const keep = (parts) => { layout = parts; };
        export function read() ${square("layout")} // note nested-loop "the client's data"`,
    },
  },
  "a database's catalogue is no table that grows": route(
    unknown(`(await pool.query("SELECT * FROM information_schema.columns")).rows`),
    `import { Pool } from "pg"; const pool = new Pool();`,
  ),
  "state that does not grow": route(
    `const local = [];
     local.push(req.ip); counts[req.method === "GET" ? "reads" : "writes"] = 1; ring[next++ % 100] = req.ip;
     const cart = new Cart(); cart.add(req.body);
     ${["local", "plugins"].map((list) => small(list, 1)).join("\n")}
     ${unknown("cart.lines")}
     ${unknown("Object.keys(counts)")}
     ${small("ring", 0)}`,
    `const plugins = [], counts = {}, ring = [];
     let next = 0;
     plugins.push("search");
     class Cart { lines = []; add(line) { this.lines.push(line); } }`,
  ),
  "a query with no limit": route(`
    ${rows("await db.user.findMany({ where: { active: true } })")}
    ${small("await db.user.findMany({ where: { id: { in: [1, 2, 3] } } })", 3)}`),
  "a folder and a file that handlers write": `${express}
    import fs from "node:fs/promises"; import path from "node:path";
    const UPLOADS = path.join(__dirname, "uploads"), LOG = path.join(__dirname, "visits.log"), STORE = "notes.json";
    app.post("/", async (req, res) => {
      await fs.writeFile(path.join(UPLOADS, req.body.name), req.body.text);
      await fs.appendFile(LOG, req.ip + "\\n");
      const notes = JSON.parse(await fs.readFile(STORE, "utf8"));
      notes.push(req.body);
      await fs.writeFile(STORE, JSON.stringify(notes));
    });
    app.get("/", async (req, res) => {
      ${grows("await fs.readdir(UPLOADS)", "a folder that grows")}
      ${grows(`(await fs.readFile(LOG, "utf8")).split("\\n")`, "a file that grows")}
      ${grows(`JSON.parse(await fs.readFile(STORE, "utf8"))`, "a file that grows")}
    });`,
  "a folder and a file that the client names": route(
    `${grows("await fs.readdir(`/srv/share/${req.query.folder}`)", "a folder that grows")}
     ${grows(`JSON.parse(await fs.readFile("/srv/share/" + req.query.file, "utf8"))`, "a file that grows")}`,
    `import fs from "node:fs/promises";`,
  ),
  "shipped files": route(
    `const countries = JSON.parse(await fs.readFile(__dirname + "/countries.json", "utf8"));
     ${unknown("countries")}
     ${unknown(`await fs.readdir(__dirname + "/themes")`)}`,
    `import fs from "node:fs/promises";`,
  ),
  "data from outside has an expected size": route(
    `${grows(`(await axios.get("https://crm.example/contacts")).data`, "assumed: 20,000 items")}
     ${grows(`(await (await fetch("https://crm.example/")).json()).contacts`, "from outside")}
     ${grows(`execSync("ls").toString().split("\\n")`, "from outside")}
     ${grows("[...sockets.clients]", "all live connections")}
     ${grows("await new Server().fetchSockets()", "all live connections")}`,
    `import axios from "axios"; import { Server } from "socket.io"; import { execSync } from "node:child_process"; import { WebSocketServer } from "ws";
     const sockets = new WebSocketServer({ port: 1 });`,
  ),
  "an inflated upload": route(
    `${square(`zlib.gunzipSync(Buffer.from(req.body.data, "base64")).toString().split(",")`)} // error nested-loop "inflated"`,
    `import zlib from "node:zlib";`,
  ),
  "a body is capped by the limit of its own route": `${express}
    const tiny = express(), bulk = express.Router();
    app.post("/usual", (req, res) => {
      ${clients("req.body.ids", "up to 17,066 items")}
    });
    tiny.post("/tiny", express.json({ limit: "2kb" }), (req, res) => {
      ${small("req.body.ids", 341)}
    });
    bulk.use(express.json({ limit: 600_000 }));
    bulk.post("/bulk", (req, res) => {
      ${clients("req.body.ids", "up to 100,000 items")}
    });
    tiny.use(bulk);`,
  "a URL and headers are short": route(`
    ${small(`req.query.ids.split(",")`, 2730)} // why "the client's data"
    ${small(`req.params.ids.split(",")`, 2731)} // why "the client's data"
    ${small(`req.headers.accept.split(",")`, 2731)} // why "the client's data"`),
  "socket and queue messages": `
    import { Server } from "socket.io"; import { Worker } from "bullmq";
    new Server(3000).on("connection", (socket) => socket.on("draw", ({ points }) => {
      ${clients("points")}
    }));
    new Worker("mail", async (job) => {
      ${clients("job.data.recipients")}
    });`,
  "a data layer that hides the driver": `${express}
    import { store } from "company-store";
    app.get("/", async (req, res) => {
      const members: Member[] = await store.members.load({ active: true });
      ${grows("members", "awaited and handled as a list")}
      ${grows("await store.invoices.findAll()", "taken to be a query")}
      ${unknown("await store.invoices.findAll({ limit: 50 })")}
      ${unknown("store.currencies.list()")}
    });`,
  "a repository behind an interface": `${express}
    interface Accounts { byRegion(region: string): Promise<Account[]> }
    export function mount(accounts: Accounts) {
      app.get("/", async (req, res) => {
        ${grows("await accounts.byRegion(req.query.region)", "taken to be a query")}
      });
    }`,
  "a cache's answer is no query": route(
    unknown("await regions()"),
    `import { cache } from "some-cache";
     async function regions(): Promise<Region[]> { const known = cache.get("regions"); return known; }`,
  ),
};

checkCases(cases, "nested-loop");
