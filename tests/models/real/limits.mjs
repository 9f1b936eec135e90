// Run by `.ci/full models`. Each framework, as it comes, must take a body of the size that its model gives, and no more.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";

import { apis, load, requireReal } from "./models.mjs";

const HOST = "127.0.0.1";
// A framework that takes this much is held to have no limit.
const PLENTY = 20e6;
// For what a protocol adds around the payload.
const SLACK = 0.02;

function modelledLimit(path) {
  const { data, limit } = apis.find((api) => api.groups.flat().includes(path) && (api.data ?? api.limit));
  return (data ? data.bytes : limit.default) ?? Infinity;
}

const json = (size) => JSON.stringify({ query: "{a}", padding: "a".repeat(size) });

function form(value) {
  const body = new FormData();
  body.append("a", value);
  return body;
}
const file = (size) => form(new Blob([Buffer.alloc(size)]));
const field = (size) => form("a".repeat(size));

const isOk = (port, path, options) =>
  fetch(`http://${HOST}:${port}${path}`, options).then(
    ({ ok }) => ok,
    () => false,
  );

const posting =
  (port, make = json, path = "/") =>
  (size) =>
    isOk(port, path, { method: "POST", body: make(size), headers: make === json ? { "content-type": "application/json" } : {} });

async function listen(t, server) {
  await once(server.listen(0, HOST), "listening");
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

const serve = (t, handler) => listen(t, http.createServer(handler));

function express(t, middleware, isWhole = () => true) {
  const app = requireReal("express")().set("env", "test").use(middleware);
  return serve(t, app.use((request, response) => response.sendStatus(isWhole(request) ? 200 : 413)));
}

function koa(t, middleware) {
  const app = Object.assign(new (requireReal("koa"))(), { silent: true });
  return serve(t, app.use(middleware).use((context) => (context.body = "ok")).callback());
}

async function fastify(t, setUp) {
  const app = requireReal("fastify")({ forceCloseConnections: true });
  await setUp(app);
  await app.listen({ host: HOST, port: 0 });
  t.after(() => app.close());
  return app.server.address().port;
}

const firstOf = (emitter, good, bad) =>
  new Promise((resolve) => emitter.once(good, () => resolve(true)).once(bad, () => resolve(false)));

/** Each starts a server, and gives a function that says whether it takes a size. Its title starts with a model's path. */
const probes = {
  async "<NodeRequest>.url"(t) {
    const port = await serve(t, (_, response) => response.end());
    return (size) => isOk(port, `/${"a".repeat(size)}`);
  },
  "<ExpressRequest>.body": async (t) => posting(await express(t, requireReal("express").json())),
  "<ExpressRequest>.file of multer": async (t) => posting(await express(t, requireReal("multer")().single("a")), file),
  "<ExpressRequest>.files.*.data of express-fileupload": async (t) =>
    posting(await express(t, requireReal("express-fileupload")(), ({ files }) => !files.a.truncated), file),
  "<KoaRequest>.body of @koa/bodyparser": async (t) => posting(await koa(t, requireReal("@koa/bodyparser").bodyParser())),
  "<KoaRequest>.body of koa-body": async (t) => posting(await koa(t, requireReal("koa-body").koaBody())),
  "<FastifyRequest>.body": async (t) => posting(await fastify(t, (app) => app.post("/", async () => "ok"))),
  async "<FastifyRequest>.params"(t) {
    const port = await fastify(t, (app) => app.get("/:name", async () => "ok"));
    return (size) => isOk(port, `/${"a".repeat(size)}`);
  },
  async "<FastifyRequest>.file().toBuffer"(t) {
    const handler = async (request) => (await (await request.file()).toBuffer()).length;
    return posting(await fastify(t, (app) => app.register(requireReal("@fastify/multipart")).post("/", handler)), file);
  },
  async "<HapiRequest>.payload"(t) {
    const server = requireReal("@hapi/hapi").server({ host: HOST, port: 0 });
    server.route({ method: "POST", path: "/", handler: () => "ok" });
    await server.start();
    t.after(() => server.stop({ timeout: 1 }));
    return posting(server.info.port);
  },
  async "<FetchRequest>.json of Hono"(t) {
    const app = new (requireReal("hono").Hono)().post("/", async (c) => c.text((await c.req.json()).query));
    return posting(await serve(t, requireReal("@hono/node-server").getRequestListener(app.fetch, { overrideGlobalObjects: false })));
  },
  async "h3:readBody"(t) {
    const { createApp, eventHandler, readBody, toNodeListener } = await load("h3");
    return posting(await serve(t, toNodeListener(createApp().use(eventHandler(async (event) => (await readBody(event)).query)))));
  },
  async "<TrpcInput>"(t) {
    const { router, procedure } = requireReal("@trpc/server").initTRPC.create();
    const { createHTTPServer } = requireReal("@trpc/server/adapters/standalone");
    const save = procedure.input((input) => input).mutation(({ input }) => input.query);
    return posting(await listen(t, createHTTPServer({ router: router({ save }) })), json, "/save");
  },
  async "@apollo/server:startStandaloneServer"(t) {
    const server = new (requireReal("@apollo/server").ApolloServer)({ typeDefs: "type Query { a: Int }", stopGracePeriodMillis: 1 });
    const { url } = await requireReal("@apollo/server/standalone").startStandaloneServer(server, { listen: { host: HOST, port: 0 } });
    t.after(() => server.stop());
    return posting(new URL(url).port);
  },
  async "<BusboyField>"(t) {
    const handler = (request, response) =>
      request.pipe(requireReal("busboy")(request)).on("field", (_, __, { valueTruncated }) => response.writeHead(valueTruncated ? 413 : 200).end());
    return posting(await serve(t, handler), field);
  },
  async "<FormidableFields>"(t) {
    const handler = (request, response) =>
      requireReal("formidable").formidable().parse(request, (error) => response.writeHead(error ? 413 : 200).end());
    return posting(await serve(t, handler), field);
  },
  async "<WebSocketMessage>"(t) {
    const { WebSocket, WebSocketServer } = requireReal("ws");
    const server = http.createServer();
    new WebSocketServer({ server }).on("connection", (socket) => socket.on("message", () => socket.send("ok")).on("error", () => socket.terminate()));
    const port = await listen(t, server);
    return async (size) => {
      const socket = new WebSocket(`ws://${HOST}:${port}`).on("error", () => socket.terminate());
      await once(socket, "open");
      socket.send(Buffer.alloc(size));
      return firstOf(socket, "message", "close").finally(() => socket.terminate());
    };
  },
  async "<SocketIoData>"(t) {
    const server = http.createServer();
    new (requireReal("socket.io").Server)(server).on("connection", (socket) => socket.on("save", () => socket.emit("saved")));
    const port = await listen(t, server);
    return (size) => {
      const socket = requireReal("socket.io-client").io(`http://${HOST}:${port}`, { transports: ["websocket"], forceNew: true, reconnection: false });
      return firstOf(socket.emit("save", "a".repeat(size)), "saved", "disconnect").finally(() => socket.close());
    };
  },
  async "<GrpcMessage>"(t) {
    const { Client, Server, ServerCredentials, credentials } = requireReal("@grpc/grpc-js");
    const same = (bytes) => bytes;
    const server = new Server();
    server.register("/a/save", (_, answer) => answer(null, Buffer.alloc(1)), same, same, "unary");
    const port = await new Promise((resolve) => server.bindAsync(`${HOST}:0`, ServerCredentials.createInsecure(), (_, bound) => resolve(bound)));
    const client = new Client(`${HOST}:${port}`, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
    t.after(() => (client.close(), server.forceShutdown()));
    return (size) => new Promise((resolve) => client.makeUnaryRequest("/a/save", same, same, Buffer.alloc(size), (error) => resolve(!error)));
  },
};

for (const [title, start] of Object.entries(probes)) {
  const limit = modelledLimit(title.split(" ")[0]);
  test(`${title}: ${limit} bytes`, { timeout: 120_000 }, async (t) => {
    const takes = await start(t);
    if (limit === Infinity) return assert.ok(await takes(PLENTY));
    assert.deepEqual([await takes(Math.floor(limit * (1 - SLACK))), await takes(Math.ceil(limit * (1 + SLACK)))], [true, false]);
  });
}
