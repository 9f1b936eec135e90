// Places where a library does something other than what its commonest form suggests.
import { block, checkCases, dedupe, express, route } from "../support/cases.mjs";

const SLOW = "/^(a+)+$/";

checkCases({
  "Express sends objects as JSON, and text as it is": route(`
    const rows = await db.event.findMany();
    res.send(rows.map((row) => row.name).join());
    res.status(200).location("/").send(rows); // finds large-json`),
  "uploads are as large as their reader lets them be": `${express}
    import multer from "multer";
    const small = multer({ limits: { fileSize: 65536 } }), large = multer();
    app.post("/a", small.single("a"), (req) => JSON.parse(req.file.buffer.toString()));
    app.post("/b", large.single("a"), (req) => JSON.parse(req.file.buffer.toString())); // finds large-json
    app.post("/c", large.array("a"), (req) => JSON.parse(req.files[0].buffer.toString())); // finds large-json
    app.post("/d", (req) => JSON.parse(req.files.dump.data.toString())); // finds large-json`,
  "Apollo's standalone server takes 50 MB": `
    import { startStandaloneServer } from "@apollo/server/standalone";
    import { ApolloServer } from "@apollo/server";
    const server = new ApolloServer({ resolvers: { Query: { a: () => 1 } } });
    startStandaloneServer(server); // error large-json help "expressMiddleware"`,
  "Koa's limit reaches its routes": `
    const app = new (require("koa"))(), router = new (require("@koa/router"))();
    app.use(require("@koa/bodyparser").bodyParser({ textLimit: "100mb" }));
    router.post("/", (ctx) => JSON.parse(ctx.request.body)); // finds large-json
    app.use(router.routes());`,
  "each of hapi's listed routes has its own limit": `
    const large = { maxBytes: 1e8 }; // finds large-json
    require("@hapi/hapi").server({ routes: { payload: { maxBytes: 2000 } } }).route([
      { method: "POST", path: "/a", options: { payload: large }, handler: (q) => 1 },
      { method: "POST", path: "/b", options: { payload: { maxBytes: 1e8, output: "stream" } }, handler: (q) => 1 },
      { method: "POST", path: "/c", options: { payload: { maxBytes: 1e6 } }, handler: (q) => ${dedupe("q.payload")} }, // finds nested-loop
      { method: "POST", path: "/d", handler: (q) => ${dedupe("q.payload")} },
    ]);`,
  "tRPC gets only what Fastify lets through": `
    const t = require("@trpc/server").initTRPC.create();
    const router = t.router({ a: t.procedure.mutation(({ input }) => ${dedupe("input")}) });
    require("fastify")({ bodyLimit: 2000 }).register(plugin, { trpcOptions: { router } });`,
  "Fastify's route hooks, and its wildcard": `
    const app = require("fastify")();
    app.get("/a", { onSend: () => ${block}, handler() {} }); // finds sync-call
    app.get("/b/*", (q) => /^.*-.*-.*x$/.test(q.params["*"])); // finds catastrophic-regex
    app.get("/c/:name", (q) => /^.*_.*_.*x$/.test(q.params.name));`,
  "ws takes a listener as a property": `
    new (require("ws").WebSocketServer)().on("connection", (socket) => {
      socket.onmessage = (event) => JSON.parse(event.data); // finds large-json
    });`,
  "discord.js is ready once": `
    const { Client, Events } = require("discord.js"), client = new Client();
    client.on(Events.ClientReady, () => ${block});
    client.on(Events.MessageCreate, () => ${block}); // finds sync-call`,
  "Next.js answers some routes at build time": {
    needs: ["next"],
    files: {
      "proxy.ts": `export default (request) => ${block}; // finds sync-call`,
      "app/a/route.ts": `export const dynamic = "force-static"; export const GET = () => ${block};`,
      "app/b/route.ts": `export const dynamic = "auto"; export const GET = () => ${block}; // finds sync-call`,
      "app/opengraph-image.ts": `export default () => ${block};`,
      "app/[id]/opengraph-image.ts": `export default () => ${block}; // finds sync-call`,
      "app/sitemap.ts": `export const dynamic = "force-dynamic"; export default () => ${block}; // finds sync-call`,
    },
  },
  "Astro's actions": {
    needs: ["astro", "@astrojs/node"],
    files: {
      "src/actions/index.ts": `import { defineAction } from "astro:actions";
        export const save = defineAction({ handler: (ids) => ${dedupe("ids")} }); // finds nested-loop`,
    },
  },
  "graphql-ws, Mercurius, Connect and openapi-backend": `
    import { useServer } from "graphql-ws/use/ws";
    import { connectNodeAdapter } from "@connectrpc/connect-node";
    import { OpenAPIBackend } from "openapi-backend";
    useServer({ onConnect: () => ${block} }); // finds sync-call
    const resolvers = { Query: { a: (_, { ids }) => ${dedupe("ids")} } }; // finds nested-loop
    require("fastify")().register(require("mercurius"), { resolvers });
    connectNodeAdapter({ routes: (router) => router.service(Notes, { add: (q) => ${dedupe("q.ids")} }) }); // finds nested-loop
    const api = new OpenAPIBackend({ handlers: { a: (c) => ${dedupe("c.request.requestBody")} } }); // finds nested-loop
    api.register("b", () => ${block}); // finds sync-call`,
  "the blocking calls of Bun, Deno and node:sqlite": route(
    `
    Bun.password.hashSync("a"); // finds sync-call
    Bun.spawnSync(["a"]); // finds sync-call
    new Database("a").query("SELECT 1").get(); // finds sync-call
    Deno.writeTextFileSync("a", "b"); // finds sync-call
    new Deno.Command("a").outputSync(); // finds sync-call
    new DatabaseSync("a").createTagStore().get\`SELECT 1\`; // finds sync-call
    await Bun.password.hash("a");`,
    `import { Database } from "bun:sqlite"; import { DatabaseSync } from "node:sqlite";`,
  ),
  "text that a method makes a pattern of": route(`
    req.body.a.match("^(a+)+$"); // finds catastrophic-regex
    req.body.a.search(req.body.b); // finds catastrophic-regex
    req.body.a.replaceAll(req.body.b, "");
    req.body.a.match("^a+$");
    require("some-index").search(req.body.b);
    require("some-router").match("*(");`),
  "a URL or a header holds no line break": route(`
    /^(.+)+$/.test(req.url); // note catastrophic-regex "line break"
    /^(.+)+$/.test((req.headers["x-a"] ?? "").trim());
    /^(.+)+$/.test(req.get("x-a"));
    /^(.+)+$/.test(req.params.a); // finds catastrophic-regex
    /^(.+)+$/.test(decodeURIComponent(req.url)); // finds catastrophic-regex
    /^(.+)+x$/.test(req.url); // finds catastrophic-regex`),
  "a maximum guards a pattern only when a failure stops the checks": `${express}
    import { z } from "zod"; import Joi from "joi"; import * as yup from "yup"; import { body } from "express-validator";
    app.get("/", () => {});
    z.string().max(9).regex(${SLOW}); // finds catastrophic-regex
    z.string().max(9, { abort: true }).trim().regex(${SLOW});
    z.string().max(9).pipe(z.string().regex(${SLOW}));
    Joi.string().max(9).pattern(${SLOW});
    Joi.string().pattern(${SLOW}).max(9); // finds catastrophic-regex
    yup.string().max(9).matches(${SLOW}); // finds catastrophic-regex
    body("a").isLength({ max: 9 }).matches(${SLOW}); // finds catastrophic-regex
    body("a").isLength({ max: 9 }).bail().matches(${SLOW});`,
  "zod 4 bounds lists in newer forms": route(
    [
      "z.object({ ids: z.array(z.string()).check(z.maxLength(9)) })",
      "z.object({}).safeExtend({ ids })",
      `z.discriminatedUnion("kind", [z.object({ ids })])`,
      "z.intersection(z.object({}), z.object({ ids }))",
      "z.object({ ids: z.array(z.string()).check(z.minLength(9)) })",
    ]
      .map((schema) => `\n{ const list = ${schema}.parse(req.body).ids; ${dedupe("list")}; }`)
      .join("") + " // finds nested-loop",
    `import * as z from "zod/mini"; const ids = z.array(z.string()).max(9);`,
  ),
});
