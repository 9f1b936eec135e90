import { block, checkCases, dedupe } from "../support/cases.mjs";

checkCases({
  "Fastify routes, hooks and plugins": {
    entries: ["GET /a", "PUT /b", "GET /v1/c", "GET /v2/d", "hook onRequest", "GET /e", "POST /f"],
    files: `
      import Fastify, { FastifyInstance } from "fastify";
      import fp from "fastify-plugin";
      const app = Fastify();
      app.get("/a", async () => ${block}); // finds sync-call
      app.route({ method: "PUT", url: "/b", handler: () => ${block} }); // finds sync-call
      app.register(async (child) => { ${block}; child.get("/c", () => child.load()); }, { prefix: "/v1" })
        .register(async (child) => { child.get("/d", () => 1); }, { prefix: "/v2" });
      app.decorate("load", () => ${block}); // finds sync-call
      app.addHook("onRequest", async () => ${block}); // finds sync-call
      app.addHook("onClose", async () => ${block});
      app.addHook("onReady", async () => ${block});
      export const shared = fp(async (instance) => { instance.get("/e", { handler: () => 1 }); });
      export function typed(server: FastifyInstance) { server.post("/f", (q) => ${dedupe("q.body")}); } // finds nested-loop`,
  },
  "Fastify limits and schemas": {
    files: `
      const app = require("fastify")({ bodyLimit: 2000 });
      app.post("/small", (q) => ${dedupe("q.body")});
      app.post("/large", { bodyLimit: 50e6 }, (q) => 1); // finds large-json
      app.post("/medium", { bodyLimit: 1e6 }, (q) => ${dedupe("q.body")}); // finds nested-loop
      const schema = { body: { type: "object", properties: { ids: { type: "array", maxItems: 50 } } } };
      app.post("/checked", { bodyLimit: 1e6, schema }, (q) => ${dedupe("q.body.ids")});`,
  },
  "a Fastify plugin that is loaded by its folder": {
    entries: ["POST /a"],
    files: `export default async function (fastify) {
      ${block};
      fastify.route({ method: "POST", url: "/a", handler: (q) => ${dedupe("q.body")} }); // finds nested-loop
    }`,
  },
  "Koa with a router": {
    entries: ["middleware", "POST /api/items/a", "POST /api/items/b", "POST /api/items/c"],
    files: `
      import Koa from "koa";
      import Router from "@koa/router";
      import { bodyParser } from "@koa/bodyparser";
      const app = new Koa(), api = new Router({ prefix: "/api" }), items = new Router();
      app.use(bodyParser({ jsonLimit: "20mb" })); // finds large-json
      app.use((c, n) => { c.state.load = () => ${block}; return n(); }); // finds sync-call
      items.post("/a", (c) => { c.state.load(); ${dedupe("c.request.body")}; }); // finds nested-loop
      items.post("/b", (c) => { const ids = c.request.body; if (ids.length > 50) c.throw(413); ${dedupe("ids")}; });
      items.post("/c", (c) => { const ids = c.request.body; c.assert(ids.length < 50, 413); ${dedupe("ids")}; });
      api.use("/items", items.routes());
      app.use(api.routes());`,
  },
  "raw-body": {
    files: `
      const read = require("raw-body");
      require("http").createServer(async (req) => {
        JSON.parse(await read(req)); // finds large-json
        JSON.parse(await read(req, { limit: "50mb" })); // finds large-json
        JSON.parse(await read(req, { limit: "64kb" }));
      });`,
  },
  hapi: {
    entries: ["GET /a", "POST /b", "POST /c", "GET /d", "extension onPreHandler", "auth strategy simple"],
    files: `
      const Joi = require("joi");
      const server = require("@hapi/hapi").server({ routes: { payload: { maxBytes: 30e6 } } }); // finds large-json
      server.route([
        { method: "GET", path: "/a", handler: () => ${block} }, // finds sync-call
        { method: "POST", path: "/b", options: { handler: (q) => ${dedupe("q.payload")} } }, // finds nested-loop
      ]);
      const validate = { payload: Joi.object({ ids: Joi.array().max(20) }) };
      server.route({ method: "POST", path: "/c", options: { validate }, handler: (q) => ${dedupe("q.payload.ids")} });
      server.register({ name: "p", register(inner) { inner.route({ method: "GET", path: "/d", handler: () => 1 }); } });
      server.ext("onPreHandler", () => ${block}); // finds sync-call
      server.ext("onPreStart", () => ${block});
      server.auth.strategy("simple", "basic", { validate: () => ${block} }); // finds sync-call`,
  },
  "NestJS controllers": {
    entries: ["POST /items/a", "POST /items/b", "Guard.canActivate", "Trim.transform", "Local.validate"],
    files: `
      import { Body, Controller, Injectable, PipeTransform, Post } from "@nestjs/common";
      import { NestFactory } from "@nestjs/core";
      import { PassportStrategy } from "@nestjs/passport";
      import { ArrayMaxSize } from "class-validator";
      class Few { @ArrayMaxSize(20) ids: string[]; }
      @Controller("items") class Items {
        @Post("a") a(@Body() ids: string[]) { return ${dedupe("ids")}; } // finds nested-loop
        @Post("b") b(@Body() few: Few) { return ${dedupe("few.ids")}; }
      }
      @Injectable() class Guard {
        canActivate() { return ${block}; } // finds sync-call
        onModuleInit() { ${block}; }
        onApplicationShutdown() { ${block}; }
        transform() { ${block}; }
      }
      class Trim implements PipeTransform { transform() { return ${block}; } } // finds sync-call
      class Local extends PassportStrategy(Object) { validate() { return ${block}; } } // finds sync-call
      const app = await NestFactory.create(Items);
      app.useBodyParser("json", { limit: "50mb" }); // finds large-json`,
  },
  "NestJS discovery": {
    files: `
      import { Controller, Get, Injectable } from "@nestjs/common";
      import { DiscoveryService } from "@nestjs/core";
      @Injectable() class Disk { probe() { return ${block}; } } // finds sync-call
      @Injectable() class Memory { probe() { return 1; } }
      @Controller() class Health {
        constructor(private discovery: DiscoveryService) {}
        @Get() all() { return this.discovery.getProviders().map((provider) => provider.instance.probe()); }
      }`,
  },
  "Next.js": {
    needs: ["next"],
    entries: ["ANY /api/a", "ANY /api/big", "POST /b/[id]", "GET /c", "GET /d", "middleware", "server action save"],
    files: {
      "pages/api/a/index.ts": `export default (q) => [JSON.stringify(q.body), ${dedupe("q.body")}]; // finds nested-loop`,
      "pages/api/big.ts": `export const config = { api: { bodyParser: { sizeLimit: "40mb" } } }; // finds large-json
        export default (q) => JSON.stringify(q.body); // note large-json "up to 40 MB"`,
      "src/app/(shop)/b/[id]/route.ts": `export const POST = (q) => q.json(); // finds large-json
        export const helper = () => ${block};`,
      "pages/c.tsx": `export const getServerSideProps = () => ${block}; // finds sync-call
        export const getStaticProps = () => ${block};`,
      "src/app/d/page.tsx": `export default function Page() { return <p>{${block}}</p>; } // finds sync-call`,
      "src/app/e/page.tsx": `"use client";\nexport default function Page() { return <p />; }`,
      "middleware.ts": `export const middleware = () => ${block}; // finds sync-call`,
      "actions.ts": `"use server";\nexport async function save(ids) { return ${dedupe("ids")}; } // finds nested-loop`,
    },
  },
  Remix: {
    needs: ["@remix-run/node"],
    entries: ["loader app/routes/a.ts", "action app/routes/a.ts"],
    files: {
      "app/routes/a.ts": `export const loader = () => ${block}; // finds sync-call
        export const action = ({ request }) => request.json(); // finds large-json`,
    },
  },
  "a `loader` export outside Remix": { entries: [], files: `export const loader = () => ${block};` },
  SvelteKit: {
    entries: ["POST /a", "load /b", "save /b"],
    files: {
      "src/routes/a/+server.ts": `export async function POST({ request }) {
        const ids = await request.json();
        return ${dedupe("ids")}; // finds nested-loop
      }`,
      "src/routes/b/+page.server.ts": `export const load = () => ${block}; // finds sync-call
        export const actions = { save: () => ${block} }; // finds sync-call`,
    },
  },
  Nuxt: {
    entries: ["handler server/api/a.ts"],
    files: { "server/api/a.ts": `export default defineEventHandler((event) => readBody(event)); // finds large-json` },
  },
  "Hono without a limit": {
    entries: ["POST /api/a", "GET /api/b"],
    files: `
      import { Hono } from "hono";
      const app = new Hono(), api = new Hono();
      api.post("/a", (c) => c.req.json()) // finds large-json
        .get("/b", () => ${block}); // finds sync-call
      app.route("/api", api);`,
  },
  "Hono with a limit and a validator": {
    files: `
      import { Hono } from "hono";
      import { bodyLimit } from "hono/body-limit";
      import { zValidator } from "@hono/zod-validator";
      import { z } from "zod";
      const app = new Hono().use(bodyLimit({ maxSize: 500_000 }));
      app.post("/a", async (c) => { const ids = await c.req.json(); ${dedupe("ids")}; }); // finds nested-loop
      const few = zValidator("json", z.object({ ids: z.array(z.string()).max(9) }));
      app.post("/b", few, (c) => { const { ids } = c.req.valid("json"); ${dedupe("ids")}; });`,
  },
  restify: {
    entries: ["POST /a"],
    files: `require("restify").createServer().post("/a", (q) => ${dedupe("q.body")}); // finds nested-loop`,
  },
  "handlers known by their parameters": {
    entries: ["middleware a", "handler b", "handler c", "handler d", "error handler e"],
    files: `
      export const a = (ctx, next) => ${block}; // finds sync-call
      export const b = (ctx) => ${dedupe("ctx.request.body")}; // finds nested-loop
      export const c = (request, reply) => ${dedupe("request.body")}; // finds nested-loop
      export const d = (request, h) => ${dedupe("request.payload")}; // finds nested-loop
      export const e = (err, req, res, next) => ${block}; // finds sync-call
      export const draw = (ctx) => ctx.fillText(${block});`,
  },
});
