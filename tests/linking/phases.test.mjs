import { block, checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "serving": {
    entries: ["GET /page"],
    files: `${express}
      app.get("/page", (req, res) => {
        ${block}; // warning sync-call // why "runs while serving" "GET /page"
        setTimeout(() => ${block}, 10); // warning sync-call via "schedules"
        db.user.count().then(() => ${block}); // warning sync-call
        res.on("finish", () => ${block}); // warning sync-call
      });`,
  },
  "timers that repeat, and one that does not": `${express}
    setInterval(() => ${block}, 1000); // warning sync-call
    (function sweep() {
      ${block}; // warning sync-call
      setTimeout(sweep, 1000);
    })();
    (async () => {
      for (;;) {
        await new Promise((resolve) => setTimeout(resolve, 1000));
        ${block}; // warning sync-call
      }
    })();
    setTimeout(() => ${block}, 1000);
    app.get("/", (req, res) => res.end());`,
  "start-up": `${express}
    ${block}; // why "runs at start-up"
    async function main() {
      await db.$connect();
      ${block}; // why "runs at start-up"
      app.get("/", template());
      app.listen(3000, () => ${block});
    }
    function template() {
      const page = ${block}; // why "runs at start-up"
      return (req, res) => res.send(page);
    }
    main().catch(() => ${block});`,
  "shutdown": route(
    `if (req.body.halt) {
       ${block}; // why "runs at shutdown"
       process.exit(1);
     }`,
    `function flush() {
       ${block}; // why "runs at shutdown"
     }
     for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, flush);
     process.once("exit", () => ${block});
     process.on("uncaughtException", () => { ${block}; process.exit(1); });`,
  ),
  "once only": route(
    `lazy(); flagged(); cache.page(); wrapped();`,
    `import { once } from "lodash";
     let key, loaded = false;
     function lazy() {
       if (!key) key = ${block}; // note sync-call "only once"
       return key;
     }
     function flagged() {
       if (loaded) return;
       loaded = true;
       ${block}; // note sync-call
     }
     class Cache { page() { return (this.text ??= ${block}); } } // note sync-call
     const cache = new Cache();
     const wrapped = once(() => ${block}); // note sync-call`,
  ),
  "not once: a cache that is emptied, or keyed by the client": route(
    `expiring(); byName(req.query.name); `,
    `let text;
     setInterval(() => { text = undefined; }, 1000);
     const expiring = () => (text ??= ${block}); // warning sync-call
     const pages = new Map();
     function byName(name) {
       if (!pages.has(name)) pages.set(name, ${block}); // warning sync-call
       return pages.get(name);
     }`,
  ),
  "a module that a handler loads runs once": {
    files: {
      "server.js": `require("express")().get("/", (req, res) => res.send(require("./page")));`,
      "page.js": `module.exports = ${block};`,
    },
  },
  "a worker's file and its helpers": {
    files: {
      "server.ts": route(
        `worker.postMessage(1); await pool.run(1);`,
        `import { Worker } from "node:worker_threads"; import Piscina from "piscina";
         const worker = new Worker(new URL("./worker.js", import.meta.url));
         const pool = new Piscina({ filename: new URL("./task.js", import.meta.url).href });
         worker.on("message", () => {});`,
      ),
      "worker.js": `
        import { parentPort } from "node:worker_threads";
        import { render } from "./render.js";
        parentPort.on("message", () => parentPort.postMessage(render()));
        setInterval(() => ${block}, 1000);`,
      "render.js": `export function render() {\n${block}; // why "another thread"\n}`,
      "task.js": `export default function () {\n${block}; // note sync-call "no caller is known"\n}`,
    },
  },
  "one file for both threads": `
    import { Worker, isMainThread, parentPort } from "node:worker_threads";
    import http from "node:http";
    if (isMainThread) {
      const worker = new Worker(__filename);
      http.createServer(() => worker.postMessage(1));
    } else {
      parentPort.on("message", () => ${block});
      setInterval(() => ${block}, 1000);
    }`,
  "tests, scripts and browser code": {
    files: {
      "server.ts": route(`res.end();`),
      "server.test.ts": `${express}\napp.get("/stub", () => {\n${block}; // why "in a test"\n});`,
      "scripts/seed.ts": `${block}; // why "command-line script"\nsetInterval(() => ${block}, 10);`,
      "public/clock.js": `setInterval(() => {
        const end = Date.now() + 500;
        while (Date.now() < end) document.title = "busy"; // why "in a browser"
      }, 1000);`,
    },
  },
  "no known caller": `${express}
    export function archive() {
      ${block}; // note sync-call // why "no known caller"
    }`,
  "handlers that nothing is seen to register": `
    export const show = (req, res) => res.send(${block}); // warning sync-call via "no registration was found"
    export async function guard(ctx, next) { ${block}; await next(); } // warning sync-call
    export const compare = (left, right) => ${block}; // note sync-call`,
  "files that --entry names": {
    options: ["--entry", "plugins/*.js"],
    files: {
      "plugins/greet.js": `exports.run = (message) => ${block}; // warning sync-call`,
      "lib/other.js": `exports.run = (message) => ${block}; // note sync-call`,
    },
  },
  "known miss: a cache on an object that each request makes": {
    todo: true,
    files: route(`new Session().page();`, `class Session { page() { return (this.text ??= ${block}); } } // warning sync-call`),
  },
  "what can return before a flag is set runs again": route(
    `if (installed) return;
     if (!existsSync(req.body.backup)) return; // warning sync-call
     installed = true;
     ${block}; // note sync-call "only once"`,
    `import { existsSync } from "node:fs"; let installed = false;`,
  ),
  "a hand-written repeating timer": `
    function every(ms, task) {
      let stopped = false;
      setTimeout(async () => {
        while (!stopped && (await Promise.allSettled([task()]))) await new Promise((wake) => setTimeout(wake, ms));
      });
    }
    every(1000, () => ${block}); // warning sync-call`,
  "a helper that both sides share does not lead into the browser's code": {
    files: {
      "server.ts": route(`newest([new Row()])[0].save();`, `import { newest } from "./shared"; class Row { save() {} }`),
      "shared.ts": `export const newest = (items) => items.filter((item) => item.fresh);`,
      "page.tsx": `import "react"; import { newest } from "./shared"; import { Draft } from "./draft"; newest([new Draft()]);`,
      "draft.ts": `export class Draft { save() { ${block}; } }`,
    },
  },
  "fakes of a store are test code": {
    files: {
      "server.ts": route(`(process.env.FAKE ? new Fake() : new Real()).load();`, `import { Fake } from "./fake-store"; class Real { load() {} }`),
      "fake-store.ts": `export class Fake { load() { ${block}; } }`,
    },
  },
};

checkCases(cases);
