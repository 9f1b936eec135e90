// Data that passes through code which other data shares.
import { block, checkCases, dedupe, route } from "../support/cases.mjs";
import { rows, small } from "./square.mjs";

const server = (body) => `const express = require("express"), kit = require("../kit"), app = express(); app.use(express.json());
  ${body}
  app.listen(3000);`;
const twoServers = (kit, shop, blog) => ({
  files: {
    "stallcheck.toml": "",
    ...Object.fromEntries(["kit", "shop", "blog"].map((name) => [`${name}/package.json`, "{}"])),
    "kit/index.js": kit,
    "shop/index.js": server(shop),
    "blog/index.js": server(blog),
  },
});
const hooks = `const hooks = []; exports.add = (hook) => hooks.push(hook); exports.run = () => hooks.forEach((hook) => hook());`;

checkCases({
  "a typed helper that gives its callback's result gives each caller its own": route(
    `${rows(`await traced("all", () => db.user.findMany())`)}
     ${small(`traced("few", () => [1, 2, 3])`, 3)}`,
    `import { tracer } from "some-tracer";
     function traced<T>(name: string, first: object | (() => T), second?: () => T): T {
       const [work] = [second ?? first];
       return tracer.startActiveSpan(name, () => work());
     }`,
  ),
  "what many callers keep under their own keys": route(
    `remember("all", await db.user.findMany()); remember("a", [1]); remember("b", [2]); remember("few", [3]);
     const few = cache.get("few");
     ${dedupe("few")}; // note nested-loop`,
    `const cache = new Map(); function remember(key, value) { cache.set(key, value); }`,
  ),
  "a GraphQL input has its schema's keys, and lists of any length": `import { ApolloServer } from "@apollo/server";
    new ApolloServer({ resolvers: { Mutation: { save(parent, { input }) {
      const probe = Object.keys(input);
      probe.map(String); /* size 40 */
      probe.reduce((all, key) => ({ ...all, [key]: 1 }), {});
      input.tags.map((tag) => ({ ...input, tag }));
      ${dedupe("input.tags")}; // error nested-loop
    } } } });`,
  "a server does not run what another gave their shared library": twoServers(
    hooks,
    `kit.add(() => {
       ${block}; // why "start-up"
     });
     kit.run(); app.get("/cart", (req, res) => res.end());`,
    `kit.add(() => ${block}); // warning sync-call via "GET /posts"
     app.get("/posts", () => kit.run());`,
  ),
  "each server's path through a shared library starts in that server": twoServers(
    hooks,
    `kit.add(() => ${block}); // warning sync-call via "GET /cart"
     app.get("/cart", () => kit.run());`,
    `kit.add(() => ${block}); // warning sync-call via "GET /posts"
     app.get("/posts", () => kit.run());`,
  ),
  "a server does not see what another keeps in their shared library": twoServers(
    `let last = []; exports.keep = (list) => { last = list; }; exports.last = () => last;`,
    `const db = new (require("@prisma/client").PrismaClient)();
     app.get("/cart", async () => { kit.keep(await db.order.findMany()); ${dedupe("kit.last()")}; }); // warning nested-loop`,
    `app.get("/posts", () => ${dedupe("kit.last()")}); // note nested-loop "unknown size"`,
  ),
  "a field that is cut back to its last items": route(
    `history.add(); ${small("history.points", 60)}`,
    `class History { points = []; add() { this.points = this.points.slice(-60); this.points.push(1); } }
     const history = new History();`,
  ),
});
