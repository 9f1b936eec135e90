import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "polling by each kind of tick": route(
    `byTick(res); byMicrotask(res); byPromise(res);`,
    `let connected = false;
     db.$connect().then(() => { connected = true; });
     function byTick(res) {
       if (connected) return res.end();
       process.nextTick(byTick, res); // error recursive-tick "no I/O or timer runs again" help "setImmediate"
     }
     function byMicrotask(res) {
       if (connected) res.end();
       else queueMicrotask(() => byMicrotask(res)); // error recursive-tick
     }
     function byPromise(res) {
       if (!connected) Promise.resolve().then(() => byPromise(res)); // error recursive-tick
     }`,
  ),
  "a cycle through two files": {
    files: {
      "server.ts": route(`acquire(() => res.end());`, `import { acquire } from "./lock";`),
      "lock.ts": `
        import { retry } from "./retry";
        let held = false;
        export function acquire(done) {
          if (held) return retry(done);
          held = true;
          setTimeout(() => { held = false; done(); }, 10);
        }`,
      "retry.ts": `
        import { acquire } from "./lock";
        export const retry = (done) => process.nextTick(() => acquire(done)); // error recursive-tick`,
    },
  "a retry whose every answer comes by nextTick": route(
    `borrow(() => {}); borrowLater(() => {});`,
    `const free = [];
     function ask(answer) { process.nextTick(() => answer(free.pop())); }
     function askLater(answer) { setImmediate(() => answer(free.pop())); }
     function borrow(done) {
       ask((item) => { if (item) return done(item);
         borrow(done); }); // warning recursive-tick "asks again"
     }
     function borrowLater(done) { askLater((item) => (item ? done(item) : borrowLater(done))); }`,
  ),
  },
  "a method that schedules itself": route(
    `outbox.flush();`,
    `class Outbox {
       paused = true;
       flush() {
         if (this.paused) process.nextTick(this.flush.bind(this)); // error recursive-tick
       }
     }
     const outbox = new Outbox();`,
  ),
  "awaits that never reach the loop": route(
    `while (!state.ready) await null; // error recursive-tick "can never happen"
     while (!(await isReady())) {} // error recursive-tick
     while (!state.ready) await new Promise((resolve) => process.nextTick(resolve)); // error recursive-tick
     while (!state.ready) await setImmediate(() => {}); // error recursive-tick
     const end = Date.now() + 2000;
     while (Date.now() < end) await Promise.resolve(); // error recursive-tick "until its time is up"`,
    `const state = { ready: false };
     setTimeout(() => { state.ready = true; }, 1000);
     const isReady = async () => state.ready;`,
  ),
  "a sleep that does not wait for its timer": route(
    `while (busy) await sleep(50); // error recursive-tick`,
    `let busy = true;
     setTimeout(() => { busy = false; }, 1000);
     async function sleep(ms) { setTimeout(() => {}, ms); }`,
  ),
  "awaits that do reach it": route(
    `while (!state.ready) await sleep(50);
     while (!state.ready) await new Promise(setImmediate);
     while (!state.ready) await scheduler.yield();
     while (!state.ready) await stat("ready");
     while (!state.ready) await once(bus, "change");
     while (!(await db.job.findFirst())) {}`,
    `import { scheduler } from "node:timers/promises"; import { stat } from "node:fs/promises";
     import { EventEmitter, once } from "node:events";
     const state = { ready: false }, bus = new EventEmitter();
     const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));`,
  ),
  "cycles that reach the loop or end soon": route(
    `poll(res); page(res); countDown(5); process.nextTick(() => res.end());`,
    `let ready = false;
     function poll(res) { if (!ready) setImmediate(poll, res); }
     function page(res) { db.job.findFirst().then(() => page(res)); }
     function countDown(left) { if (left > 0) process.nextTick(() => countDown(left - 1)); }`,
  ),
  "a queue that is drained": route(
    `tasks.push(() => res.end()); drain();`,
    `const tasks = [];
     function drain() {
       const task = tasks.shift();
       if (!task) return;
       task();
       process.nextTick(drain);
     }`,
  ),
  "as many turns as the client asks": route(
    `step(Number(req.query.steps));`,
    `function step(left) {
       if (left > 0) process.nextTick(step, left - 1); // error recursive-tick "a number that the client chooses" grows "n" at 1.5e6
     }`,
  ),
  "a huge constant and a growing list": route(`
    for (let turn = 0; turn < 50_000_000; turn++) await turn; // warning recursive-tick "a fixed 50 million"
    for (const row of await db.row.findMany()) await Promise.resolve(row.id + 1); // note recursive-tick "query with no limit"`),
  "an endless cycle that start-up begins": route(
    `res.end();`,
    `function pump() { process.nextTick(pump); } // warning recursive-tick
     pump();`,
  ),
  "an async function that calls itself, with no caller": `${express}
    let open = false;
    export async function whenOpen() {
      await null;
      if (!open) return whenOpen(); // warning recursive-tick "no caller is known"
    }`,
  "timers that have been through promisify": route(
    `while (!ready) await sleep(50);
     while (!ready) await immediate();`,
    `import { promisify } from "node:util";
     const sleep = promisify(setTimeout), immediate = promisify(setImmediate);
     let ready = false;`,
  ),
  "a counted chain that goes through callbacks": route(
    `run(0, () => res.end());`,
    `const steps = [(next) => next(), (next) => next()];
     function run(index, done) {
       if (index >= steps.length) return done();
       steps[index](() => process.nextTick(run, index + 1, done));
     }`,
  ),
};

checkCases(cases, "recursive-tick");
