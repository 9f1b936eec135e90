import { block, checkCases, express, route } from "../support/cases.mjs";

// The ways in which real servers get called. A blocking call with no mark runs only at start-up or shutdown, or never.
const hit = `${block}; // warning sync-call`;
const server = `${express}\napp.get("/", (req, res) => res.end());`;

checkCases({
  "a project's own call, apply and bind": route(
    `new Resize().call(req.query.id); Rules.apply(req.body); socket.bind(req.body);`,
    `class Resize { call(id) { ${hit}\n} }
     class Rules { static apply(body) { ${hit}\n} }
     const socket = { bind(port) { ${hit}\n} };
     class Seed { call(id) { ${block}; } }
     new Seed().call(process.argv);`,
  ),
  "jobs of a home-made scheduler": `${server}
    function every(ms, job) {
      const guarded = async () => { try { await job(); } catch {} };
      setInterval(() => guarded(), ms);
    }
    const daily = (job) => every(86_400_000, () => job());
    const now = (job) => job();
    every(1000, () => ${block}); // warning sync-call
    daily(() => ${block}); // warning sync-call
    now(() => ${block});`,
  "a timer that fires after the server listens, and a time-out that is cleared": `${server}
    setTimeout(() => ${block}, 0);
    const limit = setTimeout(() => ${block}, 5000);
    app.listen(3000, () => {
      clearTimeout(limit);
      setTimeout(() => ${block}, 10); // warning sync-call via "setTimeout"
    });`,
  "a container, by class, by type and by name": route(
    `box.resolve(Builds).list(); box.resolve<Printer>("printer").list(); container.resolve("orders").list();`,
    `import { box } from "some-container"; import { asClass, createContainer } from "awilix";
     interface Printer { list(): void }
     class Builds { list() { ${hit}\n} }
     class Pdf implements Printer { list() { ${hit}\n} }
     class Shelf { list() { ${hit}\n} }
     class Orders { constructor({ disk }) { this.source = disk; } list() { this.source.list(); } }
     class Setup { list() { ${block}; } }
     const container = createContainer();
     container.register({ orders: asClass(Orders).singleton(), disk: asClass(Shelf), setup: asClass(Setup) });
     box.resolve(Setup).list();
     container.resolve("setup").list();`,
  ),
  "a receiver that spells its class": route(
    `req.services.orderService.list();`,
    `class OrderService { list() { ${block}; } } // warning sync-call via "of the class that it names"
     class SeedService { list() { ${block}; } }`,
  ),
  "registries behind a proxy and a merging helper": route(
    `lazy.load(); merged.save();`,
    `class Page { load() { ${hit}\n} }
     class Seed { load() { ${block}; } save() { ${block}; } }
     const connect = () => new Page();
     const lazy = new Proxy({}, { get: (_, name) => connect()[name] });
     function merge(into, from) { for (const name in from) into[name] = from[name]; return into; }
     const merged = merge({}, { save() { ${hit}\n}, wipe() { ${block}; } });`,
  ),
  "a folder's modules, read by name": {
    files: {
      "server.js": `const db = {};
        for (const name of require("fs").readdirSync("models")) db[name] = require("./models/" + name);
        require("express")().get("/", () => db.user.load());`,
      "models/user.js": `exports.load = () => ${hit}`,
      "models/seed.js": `exports.load = () => ${block};`,
    },
  "the routes of a router that no model describes": {
    files: `import { Router, client } from "some-framework";
      const router = new Router();
      router.post("/orders", async (context) => {
        const { ids } = await context.request.json();
        ids.filter((id, at) => ids.indexOf(id) === at); // error nested-loop "the client's data"
      });
      client.get("key", () => ${block});`,
    entries: ["POST /orders"],
  "a file that is named as a trial, unless the server loads it": {
    files: {
      "server.ts": `${server} import "./speed-test";`,
      "speed-test.ts": `setInterval(() => ${block}, 1000); // warning sync-call`,
      "test-upload.js": `setInterval(() => {
        ${block}; // why "not"
      }, 1000);`,
    },
  },
  },
  "the job of a queue that no model describes, and a command's": `import { Runner, Program } from "some-library";
    import { mailQueue } from "./queues";
    new Runner(mailQueue, { run: () => ${block} }); // warning sync-call via "Runner run"
    new Program("setup", { run: () => ${block} });`,
  "a listener that start-up adds inside a library's callback": `${server}
    import { series, connect } from "some-library";
    series(() => {
      connect().on("delivery", () => ${block}); // warning sync-call
      ${block};
    });
    function neverCalled() { connect().on("pickup", () => ${block}); }`,
  },
  "a helper that loads a folder of jobs": {
    files: {
      "server.ts": `import { loadFolder } from "some-loader"; import { Worker } from "bullmq";
        const jobs = {};
        loadFolder(__dirname + "/jobs").forEach(([module, name]) => { jobs[name] = module.default; });
        new Worker("all", (job) => new jobs[job.name]().perform());`,
      "jobs/mail.ts": `export default class { perform() { ${hit}\n} }`,
      "setup/seed.ts": `export default class { perform() { ${block}; } }`,
    },
  },
  "a worker loop that only shutdown ends, and a retry that success ends": `
    import { queue, state } from "some-library";
    async function work() {
      while (true) {
        const job = await queue.pop();
        if (state.isStopping) return;
        switch (job.type) { case "skip": break; }
        ${hit}
      }
    }
    async function connect() { while (true) { ${block}; if (await queue.ping()) return; } }
    connect().then(work);`,
  "a file of a known name in an unknown folder, and hooks from a manifest": {
    files: {
      "server.js": `const app = require("express")(), manifest = require("./hooks.json");
        for (const guard of require(require("path").join(process.env.API, "guards.js"))) app.use(guard);
        function fire(hook, value) { for (const file of manifest[hook]) require(file)[hook](value); }
        fire("boot");
        app.get("/", () => fire("visit"));`,
      "api/guards.js": `module.exports = [() => ${block}]; // warning sync-call`,
      "features/count.js": `exports.visit = () => ${block}; // warning sync-call via "a hook of that name"
        exports.boot = () => ${block}; // why "start-up"`,
    },
  },
  "what a library calls on a stream, a template's helper and a logged object": {
    files: {
      "server.ts": route(
        `req.pipe(new Sealer()).pipe(res); res.render("home", { footer });
         console.log({ [inspect.custom]: () => ${block} }); // warning sync-call`,
        `import { Transform } from "node:stream"; import { inspect } from "node:util"; import * as footer from "./footer";
         class Sealer extends Transform {
           _transform() { ${hit}\n}
           unused() { ${block}; }
         }`,
      ),
      "footer.ts": `export const revision = () => ${block}; // warning sync-call via "probably calls it"`,
    },
  },
  "what start-up hands to a library that no model describes": `${server}
    import { Provider, Processor, broker, cli } from "some-library";
    class Tagger implements Processor {
      onStart() { ${block}; } // warning sync-call via "probably called by the library"
      shutdown() { ${block}; }
    }
    new Provider({ processors: [new Tagger()], onBatch: () => ${block} }); // warning sync-call
    new Provider({ onReady: () => ${block} });
    broker.subscribe("orders", () => ${block}); // warning sync-call via "subscribe orders"
    broker.on("delivery", () => ${block}); // warning sync-call via "on delivery"
    broker.on("error", () => ${block});
    cli.action(() => ${block});`,
  "a command-line program's callbacks are no entry points": {
    entries: [],
    files: `import { broker } from "some-library"; broker.on("line", () => ${block}); // note sync-call`,
  },
  "hooks of an ORM, a parent's messages and a fetch event": `
    import { BeforeInsert, Entity } from "typeorm";
    @Entity() class Account { @BeforeInsert() protect() { ${block}; } } // warning sync-call via "hook Account.protect"
    process.on("message", () => ${block}); // warning sync-call
    addEventListener("fetch", () => ${block}); // warning sync-call`,
  "a message that starts the server, and a child that does one job": {
    files: {
      "server.ts": `${server}\nfunction start() { ${block}; app.listen(3000); }\nprocess.on("message", () => start());`,
      "export.ts": `process.on("message", () => ${block}); // note sync-call`,
    },
  },
  "signals that a project relays": route(
    `signals.on("SIGTERM", () => {\n${block}; // why "shutdown"\n});`,
    `import { EventEmitter } from "node:events"; const signals = new EventEmitter();`,
  ),
  "a project's own decorators": {
    entries: ["GET /cats/:id", "Cats.feed"],
    files: `const Get = (path) => () => {}, OnJob = Get, RestController = Get, Memo = Get;
      @RestController("/cats") class Cats {
        @Get("/:id") one() { ${hit}\n}
        @OnJob({ name: "feed" }) feed() { ${hit}\n}
        @Memo() unused() { ${block}; }
      }`,
  },
  "server code that imports React, or lies in a folder of tools": {
    files: {
      "server.ts": `${server}\nimport "./digest"; import "./tools/search";`,
      "digest.ts": `import React from "react"; setInterval(() => ${block}, 1000); // warning sync-call`,
      "tools/search.ts": `setInterval(() => ${block}, 1000); // warning sync-call`,
      "tools/release.ts": `setInterval(() => ${block}, 1000);`,
    },
  },
});
