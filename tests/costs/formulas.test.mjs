// The formula of each route, without its measured figures.
import { checkCases, express } from "../support/cases.mjs";

const server = (routes) => `${express}
  import { setImmediate as pause } from "node:timers/promises";
  const join = (orders, refunds) => orders.filter((order) => refunds.some((refund) => refund.order === order.id));
  ${routes}`;

checkCases(
  {
    "a helper's cost is in its caller's sizes": server(`
      app.get("/all", async () => join(await db.order.findMany(), await db.refund.findMany())); // cost "orders × refunds"
      app.get("/none", (req, res) => res.end()); // cost "0"`),
    "a route is not charged for another's request": server(`
      app.get("/own", (req) => { // cost "ids × log2(ids)"
        box.ids = req.body.ids; sorted();
      });
      app.get("/other", () => { sorted(); }); // cost "0"
      let box;
      app.get("/new", () => { box = {}; });
      function sorted() { const { ids } = box; ids.sort(); }`),
    "nor for work behind many conditional calls": server(`
      const last = {};
      app.get("/near", (req) => { if (req.query.a) third(); }); // cost "sales × log2(sales)"
      app.get("/deep", (req) => { // cost "0"
        if (req.query.a) first();
      });
      function first() { if (last.a) second(); }
      function second() { if (last.b) third(); }
      function third() { if (last.c) fourth(); }
      function fourth() { if (last.d) fifth(); }
      function fifth() { const sales = new Array(1e6); sales.sort(); }`),
    "a yield ends a stall, and the longest one counts": server(`
      app.get("/", async () => { // cost "few × log2(few) + many × log2(many)"
        const few = await db.tag.findMany({ take: 9000 }), many = await db.sale.findMany({ take: 8000 });
        few.sort(); many.sort();
      });
      app.get("/paused", async () => { // cost "few × log2(few)"
        const few = await db.tag.findMany({ take: 9000 }), many = await db.sale.findMany({ take: 8000 });
        few.sort(); await pause(); many.sort();
      });`),
    "a branch takes the costlier side": server(`
      app.get("/", async (req) => { // cost "sales × log2(sales)"
        const sales = await db.sale.findMany({ take: 9000 }), tags = await db.tag.findMany({ take: 5000 });
        if (req.query.tags) return void tags.sort();
        sales.sort();
      });`),
    "a loop that yields on each turn multiplies nothing": server(`
      app.get("/", async () => { // cost "tags × log2(tags)"
        const sales = await db.sale.findMany(), tags = await db.tag.findMany({ take: 9000 });
        for (const sale of sales) { tags.sort(); await pause(); }
      });
      app.get("/seldom", async () => { // cost "sales × tags × log2(tags)"
        const sales = await db.sale.findMany(), tags = await db.tag.findMany({ take: 9000 });
        for (const sale of sales) { tags.sort(); if (sale.late) await pause(); }
      });`),
    "an accumulator is as long as its loop": server(`
      app.get("/", async () => { // cost "sales × sales"
        const sales = await db.sale.findMany();
        sales.reduce((all, sale) => [...all, sale], []);
      });`),
    "a route pays for its body's parse and its answer": `
      import Fastify from "fastify"; import { PrismaClient } from "@prisma/client";
      const app = Fastify(), db = new PrismaClient();
      app.post("/", async () => "done"); // cost "bytes(body)"
      app.get("/", async () => { const sales = await db.sale.findMany(); return sales; }); // cost "bytes(sales)"`,
  },
  "busy-wait",
);
