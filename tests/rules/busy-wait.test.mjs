import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "each way to spin on a clock": route(`
    const until = Date.now() + 500, start = performance.now(), begun = new Date().getTime();
    while (Date.now() < until); // warning busy-wait "spins on the clock" help "timer"
    while (performance.now() - start < 300) {} // warning busy-wait
    for (;;) if (new Date().getTime() - begun > 1000) break; // warning busy-wait
    const last = process.hrtime.bigint() + 2_000_000_000n;
    while (process.hrtime.bigint() < last) {} // warning busy-wait`),
  "a clock read into a variable": route(
    `pause(400);`,
    `function pause(ms) {
       const start = Date.now();
       let now;
       do { now = Date.now(); } while (now - start < ms); // warning busy-wait
     }`,
  ),
  "as long as the client asks": route(
    `sleep(parseInt(req.query.delay, 10));`,
    `function sleep(ms) {
       const end = Date.now() + ms;
       while (Date.now() < end) {} // error busy-wait "as long as the client asks" via "sleep"
     }`,
  ),
  "less than the budget": route(`
    const end = Date.now() + 5;
    while (Date.now() < end) {} // note busy-wait`),
  "a flag that a callback sets": route(
    `let text;
     fs.readFile("page.html", (error, data) => { text = data; });
     while (text === undefined) {} // error busy-wait "cannot happen"`,
    `import fs from "fs";`,
  ),
  "a lock behind a method": route(
    `while (mutex.isLocked()) {} // error busy-wait
     mutex.locked = true;
     await db.stock.updateMany({});
     mutex.locked = false;`,
    `class Mutex { locked = false; isLocked() { return this.locked; } }
     const mutex = new Mutex();`,
  ),
  "a counter that the test does not read": route(`
    let saved = false, tries = 0;
    db.note.create({}).then(() => { saved = true; });
    while (!saved) tries++; // error busy-wait`),
  "a lock file": route(
    `while (existsSync("deploy.lock")) {} // error busy-wait`,
    `import { existsSync } from "node:fs";`,
  ),
  "no caller": `${express}
    export function delay(ms) {
      const end = Date.now() + ms;
      while (Date.now() < end) {} // warning busy-wait "no caller is known"
    }`,
  "loops that end by their own work": route(
    `const stack = [req.body.tree], reader = new Reader(req.body.text), word = /[a-z]+/g;
     while (stack.length) stack.push(...stack.pop().children);
     while (!reader.done()) reader.next();
     while (word.exec(req.body.text) !== null) res.write(".");
     let code;
     do code = Math.random().toString(36); while (codes.has(code));
     for (let node = req.body.tree; node; node = node.parent) res.write(node.name);
     const day = new Date(2020, 0, 1);
     while (day < new Date()) day.setFullYear(day.getFullYear() + 1);`,
    `const codes = new Set();
     class Reader {
       at = 0;
       constructor(private text: string) {}
       done() { return this.at >= this.text.length; }
       next() { return this.text[this.at++]; }
     }`,
  ),
  "a time slice, and a wait on a timer": route(
    `const end = Date.now() + 10;
     while (Date.now() < end) improve();
     while (Date.now() < end + 5000) await new Promise((resolve) => setTimeout(resolve, 100));`,
    `let best = 0;
     function improve() { best = Math.max(best, Math.random()); }`,
  ),
};

checkCases(cases, "busy-wait");
