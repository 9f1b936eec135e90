// Frameworks built on decorators, folders or service objects, and the readers and stores that they use.
import { block, checkCases, dedupe, route } from "../support/cases.mjs";

const square = (list) => `{ const list = ${list}; ${dedupe("list")}; }`;

/** A controller whose one route is quadratic in its body. */
const controller = (names, from, [onClass, onMethod, onBody], entry = "POST /items/tag") => ({
  entries: [entry],
  files: `import { ${names} } from "${from}";
    @${onClass} export class Items {
      @${onMethod} tag(@${onBody}() ids) { ${dedupe("ids")}; } // finds nested-loop
      unused() { ${block}; }
    }`,
});
const usual = (name, body = "Body") => [`${name}("/items")`, `Post("/tag")`, body];

checkCases({
  "routing-controllers": controller("JsonController, Post, Body", "routing-controllers", usual("JsonController")),
  tsoa: controller("Route, Post, Body", "tsoa", usual("Route")),
  "Ts.ED": controller("Controller, Post, BodyParams", "@tsed/common", usual("Controller", "BodyParams")),
  Midway: controller("Controller, Post, Body", "@midwayjs/core", usual("Controller")),
  LoopBack: controller("api, post, requestBody", "@loopback/rest", [`api({ basePath: "/items" })`, `post("/tag")`, "requestBody"]),
  "inversify-express-utils": controller(
    "controller, httpPost, requestBody",
    "inversify-express-utils",
    [`controller("/items")`, `httpPost("/tag")`, "requestBody"],
    "httpPost /items/tag",
  ),
  "a limit on the body of routing-controllers": `
    import { Post, Body } from "routing-controllers";
    class Items { @Post("/a") a(@Body({ options: { limit: "50mb" } }) all) {} } // finds large-json`,
  tegg: {
    entries: ["tag /items/tag", "Sweep.subscribe", "Paid.handle"],
    files: `
      import { Event, HTTPBody, HTTPController, HTTPMethod } from "egg";
      import { Schedule } from "egg/schedule";
      @HTTPController({ path: "/items" }) class Items {
        @HTTPMethod({ path: "/tag" }) tag(@HTTPBody() ids) { ${dedupe("ids")}; } // finds nested-loop
      }
      @Schedule({}) class Sweep { subscribe() { ${block}; } } // finds sync-call
      @Event("paid") class Paid { handle() { ${block}; } } // finds sync-call`,
  },
  "Egg's folders": {
    needs: ["egg"],
    entries: ["Items.tag", "Sweep.subscribe", "task in app/schedule/warm.js"],
    files: {
      "config/config.default.js": `exports.bodyParser = { jsonLimit: "50mb" }; // finds large-json`,
      "app/controller/items.js": `module.exports = class Items extends require("egg").Controller {
        tag() { ${square("this.ctx.request.body")} } // finds nested-loop
      };`,
      "app/schedule/sweep.js": `module.exports = class Sweep extends require("egg").Subscription { subscribe() {} };`,
      "app/schedule/warm.js": `exports.task = () => ${block}; // finds sync-call`,
    },
  },
  "AdonisJS routes": `
    import router from "@adonisjs/core/services/router";
    router.post("/a", ({ request }) => ${square(`request.input("ids")`)}); // finds nested-loop`,
  "a controller class that is a default export": {
    needs: ["@adonisjs/core"],
    files: {
      "app/controllers/items.ts": `import type { HttpContext } from "@adonisjs/core/http";
        export default class Items {
          tag({ request }: HttpContext) { ${square(`request.input("ids")`)} } // finds nested-loop
        }`,
    },
  },
  Feathers: {
    entries: ["create items", "hook check"],
    files: `
      const app = require("@feathersjs/feathers").feathers();
      class Items { create(ids) { ${dedupe("ids")}; } setup() { ${block}; } } // finds nested-loop
      const check = (context) => ${square("context.data.ids")}; // finds nested-loop
      app.configure((it) => it.use("items", new Items()));
      app.service("items").hooks({ before: { create: [check] } });`,
  },
  Moleculer: `
    new (require("moleculer").ServiceBroker)().createService({ started() { ${block}; }, actions: {
      tag(call) { ${square("call.params.ids")} }, // finds nested-loop
      load: { handler: () => ${block} }, // finds sync-call
    } });`,
  "Meteor, MCP, Hocuspocus, Aedes and discord.js": `
    import { Meteor } from "meteor/meteor";
    import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
    import { Server } from "@hocuspocus/server";
    import { Client, Events } from "discord.js";
    import { z } from "zod";
    Meteor.methods({ tag(ids) { ${dedupe("ids")}; } }); // finds nested-loop
    const mcp = new McpServer({});
    mcp.registerTool("many", { inputSchema: { ids: z.array(z.string()) } }, ({ ids }) => ${dedupe("ids")}); // finds nested-loop
    mcp.registerTool("few", { inputSchema: { ids: z.array(z.string()).max(9) } }, ({ ids }) => ${dedupe("ids")});
    Server.configure({ extensions: [{ onStoreDocument: () => ${block} }] }); // finds sync-call
    require("aedes")().on("publish", () => ${block}); // finds sync-call
    new Client({}).on(Events.MessageCreate, () => ${block}); // finds sync-call
    new Client({}).on("ready", () => ${block});`,
  "Bun and Deno": `
    Bun.serve({
      routes: { "/a": { POST: () => ${block} } }, // finds sync-call
      fetch: (q) => q.json(), // finds large-json
      websocket: { message: (socket, text) => JSON.parse(text) }, // finds large-json
    });
    Deno.serve({ port: 80 }, () => ${block}); // finds sync-call`,
  Elysia: {
    entries: ["hook derive", "POST /a", "POST /b"],
    files: `
      import { Elysia, t } from "elysia";
      new Elysia().derive(() => ${block}) // finds sync-call
        .guard({}, (app) => app.post("/a", ({ body }) => ${dedupe("body")})) // finds nested-loop
        .post("/b", ({ body }) => ${dedupe("body")}, { body: t.Array(t.String(), { maxItems: 9 }) })
        .listen(80, () => ${block});`,
  },
  "uWebSockets.js": `
    require("uWebSockets.js").App()
      .ws("/a", { maxPayloadLength: 1e8, message: (socket, bytes) => JSON.parse(Buffer.from(bytes)) }) // finds large-json
      .get("/b", () => ${block}); // finds sync-call`,
  busboy: route(`
    const Busboy = require("busboy");
    new Busboy({}).on("file", (name, file) => {
      let text = "";
      file.on("data", (chunk) => { text += chunk; }).on("end", () => JSON.parse(text)); // finds large-json
    });
    Busboy({}).on("field", (name, value) => ${square(`value.split(",")`)}); // finds nested-loop`),
  "busboy with a limit": route(`
    require("busboy")({ limits: { fileSize: 9000 } }).on("file", (name, file) => file.on("data", (text) => JSON.parse(text)));`),
  formidable: route(`
    const form = require("formidable")({});
    form.parse(req, (error, fields) => JSON.parse(fields.a)); // finds large-json
    const [fields] = await form.parse(req);
    JSON.parse(fields.a); // finds large-json`),
  "@fastify/multipart": `
    const app = require("fastify")();
    app.register(require("@fastify/multipart"), { limits: { fileSize: 1e8 } });
    app.post("/", async (q) => JSON.parse(await (await q.file()).toBuffer())); // finds large-json`,
  "RedBean, Leoric, Bookshelf and Slonik": route(
    `${square(`await R.getAll("SELECT a FROM b")`)} // finds nested-loop
     ${square(`await R.findAll("a")`)} // finds nested-loop
     ${square(`await R.find("a", "active = 1")`)} // finds nested-loop
     ${square(`await R.find("a", "active = 1 LIMIT 5")`)}
     ${square(`await Post.find({ a: 1 }).order("a")`)} // finds nested-loop
     ${square(`await Post.find({ a: 1 }).order("a").limit(5)`)}
     ${square(`(await Shelf.fetchAll({ withRelated: ["a"] })).models`)} // finds nested-loop
     ${square("await pool.any(sql.unsafe`SELECT a FROM b`)")} // finds nested-loop
     ${square("await pool.any(sql.type(row)`SELECT a FROM b LIMIT 5`)")}`,
    `import { R } from "redbean-node"; import { Bone } from "leoric"; import { createPool, sql } from "slonik";
     class Post extends Bone {} const pool = await createPool("");`,
  ),
  "lodash chains": route(
    `const users = await db.user.findMany();
     ${square("_(users).filter('active').map('id').value()")} // finds nested-loop
     ${square("_.chain(users).sortBy('name').value()")} // finds nested-loop large-sort
     ${square("_(users).uniq().take(5).value()")}
     _(users).map((user) => users.indexOf(user)).value(); // finds nested-loop`,
    `import _ from "lodash";`,
  ),
});
