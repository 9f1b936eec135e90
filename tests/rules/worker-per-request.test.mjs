import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "a thread and a fork": route(
    `new Worker("./render.js"); // warning worker-per-request "a new thread" "for each request" help "pool"
     fork("./export.js").send(req.body); // warning worker-per-request "a new process"`,
    `import { Worker } from "node:worker_threads"; import { fork } from "node:child_process";`,
  ),
  "behind a promise in another file": {
    files: {
      "server.ts": route(`res.json(await offload(req.body));`, `import offload from "./offload";`),
      "offload.ts": `
        import threads from "worker_threads";
        export default (workerData) => new Promise((resolve, reject) => {
          const worker = new threads.Worker("./task.js", { workerData }); // warning worker-per-request via "POST /"
          worker.on("message", resolve).on("error", reject);
        });`,
    },
  },
  "after a test that limits nothing": route(
    `if (!req.body.file) return res.sendStatus(400);
     if (req.body.pages > 10) new Worker("./render.js"); // warning worker-per-request`,
    `import { Worker } from "node:worker_threads";`,
  ),
  "for each message of a socket": `
    import { Server } from "socket.io"; import { Worker } from "node:worker_threads";
    new Server(3000).on("connection", (socket) => {
      socket.on("solve", () => new Worker("./solve.js")); // warning worker-per-request
    });`,
  "on a timer": `${express}
    import { fork } from "node:child_process";
    setInterval(() => fork("./backup.js"), 3_600_000); // note worker-per-request "each time the timer fires"`,
  "a pool that start-up fills, and that replaces its dead": route(
    `workers[next++ % workers.length].postMessage(req.body);`,
    `import { Worker } from "node:worker_threads";
     const workers = [];
     let next = 0;
     function start(at) {
       workers[at] = new Worker("./task.js");
       workers[at].on("exit", () => start(at));
     }
     for (let at = 0; at < 4; at++) start(at);`,
  ),
  "one worker, made on first use": route(
    `shared().postMessage(req.body);`,
    `import { Worker } from "node:worker_threads";
     let worker;
     const shared = () => (worker ??= new Worker("./task.js"));`,
  ),
  "a pool that grows to a limit": route(
    `pool.take()?.postMessage(req.body);`,
    `import { Worker } from "node:worker_threads";
     class Pool {
       all = [];
       idle = [];
       take() {
         if (this.idle.length === 0 && this.all.length < 4) this.grow();
         return this.idle.pop();
       }
       grow() { const worker = new Worker("./task.js"); this.all.push(worker); this.idle.push(worker); }
     }
     const pool = new Pool();`,
  ),
  "a count of running workers": route(
    `if (running >= 4) return res.sendStatus(503);
     running++;
     new Worker("./task.js").on("exit", () => running--);`,
    `import { Worker } from "node:worker_threads";
     let running = 0;`,
  ),
  "a limiter": route(
    `await limit(() => once(new Worker("./task.js"), "exit"));`,
    `import { Worker } from "node:worker_threads"; import { once } from "node:events"; import pLimit from "p-limit";
     const limit = pLimit(2);`,
  ),
  "another class called Worker": route(`new Worker("mail", async () => {});`, `import { Worker } from "bullmq";`),
};

checkCases(cases, "worker-per-request");
