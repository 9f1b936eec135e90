import { block, checkCases, express, route } from "../support/cases.mjs";

// Each case reaches the marked calls from a route. Most have a twin of the same name, so that no name can be guessed.
const twin = `class Twin { load() { ${block}; } save() { ${block}; } }`;
const method = (name) => `${name}() { ${block}; } // warning sync-call`;
const hit = `${block}; // warning sync-call`;

const cases = {
  "instances, statics, private members and getters": route(
    `new Store().load(); Store.save(); res.json(new Store().size);`,
    `${twin}
     class Store {
       load() { this.#read(); this.field(); }
       ${method("#read")}
       field = () => ${hit}
       ${method("static save")}
       ${method("get size")}
     }`,
  ),
  "a constructor and a field's initialiser": route(
    `new Page();`,
    `class View { ${method("constructor")}
     }
     class Page extends View {
       layout = ${hit}
     }`,
  ),
  "inheritance, super and overriding": route(
    `new Disk().run(); new Disk().save();`,
    `${twin}
     abstract class Base {
       run() { this.load(); }
       abstract load(): void;
       ${method("save")}
     }
     class Disk extends Base {
       ${method("load")}
       save() { super.save(); }
     }`,
  ),
  "an override hides the base's method": route(
    `new Memory().load();`,
    `class Disk { load() { ${block}; } }
     class Memory extends Disk { load() { return "cached"; } }`,
  ),
  "a mixin": route(
    `new Report().save();`,
    `${twin}
     const Saving = (Base) => class extends Base { ${method("save")}
     };
     class Report extends Saving(Object) {}`,
  ),
  "constructor functions and prototypes": route(
    `new Child().load(); new Child().save(); Object.create(defaults).load();`,
    `${twin}
     function Parent() {}
     Parent.prototype.load = function () { var self = this; setTimeout(function () { self.read(); }); };
     Parent.prototype.read = () => ${hit}
     function Child() { Parent.call(this); }
     require("util").inherits(Child, Parent);
     Object.assign(Child.prototype, { ${method("save")}
     });
     const defaults = { ${method("load")}
     };`,
  ),
  "object literals, nested and spread": route(
    `services.files.load(); ({ ...services.files }).flush();`,
    `${twin}
     const save = () => ${hit}
     const services = Object.freeze({ files: { save, flush() { this.save(); }, ${method("load")}
     } });`,
  ),
  "factories": route(
    `makeStore().load(); (await connect()).save(); Cache.shared().load();`,
    `${twin}
     function makeStore() {
       const load = () => ${hit}
       return { load };
     }
     class Client { ${method("save")}
     }
     const connect = async () => new Client();
     class Cache {
       static shared() { return (this.instance ??= new this()); }
       ${method("load")}
     }`,
  ),
  "constructor injection by class and by interface": `
    import { Controller, Get, Inject, Injectable } from "@nestjs/common";
    ${twin}
    interface Sink { save(): void }
    @Injectable() class DiskSink implements Sink { ${method("save")}
    }
    @Injectable() class Files { ${method("load")}
    }
    @Controller() class Pages {
      constructor(private readonly files: Files, @Inject("SINK") private sink: Sink) {}
      @Get() page() { this.files.load(); this.sink.save(); }
    }`,
  "values stored in fields": route(
    `req.app.locals.store.load(); context.writer.save(); req.user.load(); req.app.get("mailer").save();`,
    `${twin}
     class Store { ${method("load")}
     }
     class Writer { ${method("save")}
     }
     class User { ${method("load")}
     }
     class Mailer { ${method("save")}
     }
     const context = {};
     function setUp(into) { into.writer = new Writer(); }
     setUp(context);
     app.locals.store = new Store();
     app.set("mailer", new Mailer());
     app.use((req, res, next) => { req.user = new User(); next(); });`,
  ),
  "bind, call and apply": `${express}
    ${twin}
    class Pages {
      constructor() { this.show = this.show.bind(this); }
      show() { this.load(); first.call(null, 1); second.apply(null, [1]); Reflect.apply(third, null, []); }
      ${method("load")}
    }
    const first = () => ${hit}
    const second = () => ${hit}
    const third = () => ${hit}
    app.get("/", new Pages().show);`,
  "a wrapper keeps its routes apart": `${express}
    const caught = (handler) => (req, res, next) => Promise.resolve(handler(req, res, next)).catch(next);
    const timed = (work) => async (...args) => { console.time(); return await work(...args); };
    app.get("/a", caught(async () => ${block})); // warning sync-call via "GET /a"
    app.get("/b", caught(timed(() => ${block}))); // warning sync-call via "GET /b"
    timed(() => ${block})();`,
  "a helper that calls its argument serves only for who passed it": route(
    `retry(() => ${block}); // warning sync-call`,
    `function retry(attempt) { for (let left = 3; left > 0; left--) try { return attempt(); } catch {} }
     retry(() => ${block});`,
  ),
  "dispatch tables": route(
    `actions[req.body.action](); formats.get(req.body.format)?.(); for (const step of steps) step();`,
    `const actions = {
       ${method("open")}
       , close: () => ${block}, // warning sync-call
     };
     const formats = new Map([["csv", () => ${block}]]); // warning sync-call
     formats.set("xml", () => ${block}); // warning sync-call
     const steps = [() => ${block}]; // warning sync-call
     const tasks = { migrate: () => ${block} };
     tasks[process.argv[2]]();`,
  ),
  "a table of routes": {
    entries: ["GET /a"],
    files: `${express}
      const routes = [{ path: "/a", handler: () => ${block} }]; // warning sync-call
      for (const { path, handler } of routes) app.get(path, handler);`,
  },
  "emitters, by event name": route(
    `bus.emit(Events.Paid); new Orders().place();`,
    `import { EventEmitter } from "node:events";
     enum Events { Paid = "paid", Booted = "booted" }
     const bus = new EventEmitter();
     bus.on("paid", () => ${block}); // warning sync-call via "emits an event"
     bus.on(Events.Booted, () => ${block});
     bus.emit("booted");
     class Orders extends EventEmitter {
       constructor() { super(); this.on("placed", () => ${block}); } // warning sync-call
       place() { this.emit("placed"); }
     }`,
  ),
  "a list of back ends": route(
    `for (const backend of registry.all()) backend.save();`,
    `${twin}
     class Registry {
       #backends = new Map();
       add(name, Backend) { this.#backends.set(name, new Backend()); }
       all() { return [...this.#backends.values()]; }
     }
     const registry = new Registry();
     registry.add("disk", class { ${method("save")}
     });
     registry.add("tape", class { ${method("save")}
     });`,
  ),
  "classes that a decorator registers": route(
    `exporters.find((one) => one.accepts(req)).save();`,
    `${twin}
     const exporters = [];
     const Exporter = () => (Class) => { exporters.push(new Class()); };
     @Exporter() class Pdf { ${method("save")}
     }`,
  ),
  "classes that a framework discovers": `
    import { Controller, Post } from "@nestjs/common";
    import { CommandBus, CommandHandler } from "@nestjs/cqrs";
    class Ship {}
    @CommandHandler(Ship) class Shipping { ${method("execute")}
    }
    @Controller() class Orders {
      constructor(private bus: CommandBus) {}
      @Post() ship() { return this.bus.execute(new Ship()); }
    }`,
  "a default argument and a choice of function": route(
    `render(); (req.query.fast ? quick : slow)();`,
    `const fallback = () => ${hit}
     const slow = () => ${hit}
     const quick = () => "";
     function render({ read = fallback } = {}) { return read(); }`,
  ),
  "a unique name is a last resort, and the path says so": route(
    `container[Symbol.for("invoices")].renderInvoice();`,
    `const container = {};
     class Invoices { renderInvoice() { ${block}; } } // warning sync-call via "the only method of that name"`,
  ),
  "a library's object is never matched by name": route(
    `client.renderInvoice();`,
    `import { createClient } from "billing-sdk";
     const client = createClient();
     class Invoices { renderInvoice() { ${block}; } }`,
  ),
  "a hundred entities of one base class leave room for a service": route(
    `handle(new Store());`,
    `${twin}
     class Entity { constructor(input) { Object.assign(this, input); } }
     ${Array.from({ length: 100 }, (_, index) => `class E${index} extends Entity { id: string }`).join("\n")}
     class Store { ${method("load")}
     }
     function handle(subject: Entity | Store) { subject.load(); }`,
  ),
  "methods that a project gives to an ORM's records": route(
    `const user = await User.findOne({}); user.matches("a"); User.byName("a"); (await repository.findOne({})).verify();`,
    `import { Schema, model } from "mongoose"; import { Entity } from "typeorm"; import { repository } from "some-store";
     const schema = new Schema({}), User = model("User", schema);
     schema.methods.matches = function () { ${block}; }; // warning sync-call via "the only method of that name"
     schema.static("byName", () => ${block}); // warning sync-call
     @Entity() class Account { ${method("verify")}
     }`,
  ),
  "a listener with bound arguments": `
    import { WebSocketServer } from "ws";
    const receive = (socket, data) => JSON.parse(data); // error large-json
    new WebSocketServer({ port: 1 }).on("connection", (socket) => socket.on("message", receive.bind(null, socket)));`,
  "a route that a plug-in registers on its parameter": `
    export default async (instance) => instance.route({ method: "GET", url: "/a", handler: () => ${block} }); // warning sync-call via "GET /a"`,
};

checkCases(cases);
