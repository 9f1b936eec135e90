import { block, checkCases, express, route } from "../support/cases.mjs";

// Each case has a blocking call that only start-up reaches, beside one that the route does.
const hit = `${block}; // warning sync-call`;

checkCases({
  "subclasses of one generic base stay apart": route(
    `pages.show(); notes.show();`,
    `abstract class Service<S> { constructor(protected readonly shelf: S) {} }
     class PageShelf { load() { ${hit}\n} }
     class NoteShelf { load() { ${hit}\n} }
     class SeedShelf { load() { ${block}; } }
     class Pages extends Service<PageShelf> { constructor(shelf: PageShelf) { super(shelf); } show() { this.shelf.load(); } }
     class Notes extends Service<NoteShelf> { show() { this.shelf.load(); } }
     class Seeds extends Service<SeedShelf> { plant() { this.shelf.load(); } }
     const pages = new Pages(new PageShelf()), notes = new Notes(new NoteShelf());
     new Seeds(new SeedShelf()).plant();`,
  ),
  "a declared class filters what a shared table gives": route(
    `show(parts[0]);`,
    `class Page { load() { ${hit}\n} }
     class Seed { load() { ${block}; } }
     const parts = [new Page(), new Seed()];
     function show(page: Page) { page.load(); }`,
  ),
  "each caller of a helper gets its own callback's result": route(
    `pages.load(); traced(() => new Note()).load();`,
    `const made = {};
     function single<T>(name: string, make: () => T): T { made[name] ??= make(); return made[name]; }
     function traced(work) { const result = work(); return result; }
     class Page { load() { ${hit}\n} }
     class Note { load() { ${hit}\n} }
     class Seed { load() { ${block}; } }
     const pages = single("pages", () => new Page());
     single("seeds", () => new Seed()).load();
     traced(() => new Seed()).load();`,
  ),
  "a wrapper that forwards to a method of its own name is no cycle": route(
    `await store.find();`,
    `interface Store { find(): Promise<string> }
     class Disk implements Store { async find() { ${hit}\n} }
     class Logged implements Store {
       constructor(private inner: Store) {}
       async find() { await null; return this.inner.find(); }
     }
     const store: Store = new Logged(new Disk());`,
  ),
  "a key that is one of two names reaches those two": route(
    `store[req.query.up ? "newest" : "oldest"](); const order = req.query.up ? "newest" : "oldest"; store[order]();`,
    `const store = {
       newest() { ${hit}\n},
       oldest() { ${hit}\n},
       upgrade() { ${block}; },
     };
     store.upgrade();`,
  ),
  "a key with constant parts reaches the names that fit": route(
    `store[\`list\${req.query.kind}\`]();`,
    `const store = { listPages() { ${hit}\n}, upgrade() { ${block}; } };`,
  ),
  "a getter is not the value that it gives": route(
    `res.json([1].map(format));`,
    `class Config { get format() { return ${block}; } }
     const format = new Config().format;`,
  ),
  "an event is heard only in its own process": {
    files: {
      "bus.ts": `import { EventEmitter } from "node:events"; export const bus = new EventEmitter();`,
      "server.ts": route(`bus.emit("paid");`, `import { bus } from "./bus"; bus.on("paid", () => ${block}); // warning sync-call`),
      "worker.ts": `import { bus } from "./bus"; bus.on("paid", () => ${block}); // note sync-call`,
    },
  "a decorator that extends every class it is given joins none of them": route(
    `shop.buy();`,
    `const timed = (base) => class extends base {};
     @timed class Orders { save() { ${hit}\n} }
     ${["Seeds", "Caches", "Logs", "Keys"].map((name) => `@timed class ${name} { save() { ${block}; } }`).join("\n")}
     class Shop { constructor(private orders: Orders) {} buy() { this.orders.save(); } }
     const shop = new Shop(new Orders());`,
  ),
  "a helper that wraps its argument in a proxy gives each caller its own": route(
    `hooked(pay)();`,
    `const hooked = (original) => new Proxy(original, { apply: (target, self, rest) => Reflect.apply(target, self, rest) });
     function pay() { ${hit}\n}
     function migrate() { ${block}; }
     hooked(migrate)();`,
  ),
  },
  "an event with a computed name is a guess": route(
    `bus.emit(req.body.type);`,
    `import { EventEmitter } from "node:events"; const bus = new EventEmitter(), other = new EventEmitter();
     bus.on("paid", () => ${block}); // warning sync-call via "probably listens"
     bus.on("shutdown", () => ${block});
     other.on("paid", () => ${block});`,
  ),
  "an exact path is shown before a shorter guess": `${express}
    class Invoices { renderInvoice() { ${block}; } } // warning sync-call via "GET /exact"
    const outer = () => new Invoices().renderInvoice();
    app.get("/a-guess", () => ({})[Symbol.for("invoices")].renderInvoice());
    app.get("/exact", () => outer());`,
  "scripts and browser code put nothing into a server's registry": {
    files: {
      "server.ts": route(`for (const step of steps) step();`, `import { steps, add } from "./steps"; add(() => ${block}); // warning sync-call`),
      "steps.ts": `export const steps = []; export const add = (step) => steps.push(step); export const slow = () => ${block}; // note sync-call`,
      "scripts/seed.ts": `import { add, steps, slow } from "../steps"; add(slow); steps.push(slow);`,
      "web/page.ts": `import { add, slow } from "../steps"; document.title = "a"; add(slow);`,
    },
  },
});
