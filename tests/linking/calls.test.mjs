import { block, checkCases, express, route } from "../support/cases.mjs";
import { clients, unknown } from "../sizes/square.mjs";

checkCases({
  "a call names exactly the functions that it reaches": route(
    `new Cat().speak(); // calls Cat.speak
     (req.query.dog ? new Dog() : new Cat()).speak(); // calls Cat.speak Dog.speak
     let stray; stray.fetchStick(); // calls Dog.fetchStick?`,
    `class Cat { speak() {} } class Dog { speak() {} fetchStick() {} }`,
  ),
  "a type's argument tells apart what one generic helper has made": route(
    `new Controller(tags).check();`,
    `class Tags { validate() {} } class Imports { validate() { ${block}; } } // note sync-call
     type Wrapped<S> = S & { isWrapped: boolean };
     function wrap<S>(make: () => S): Wrapped<S> { const service = make() as Wrapped<S>; service.isWrapped = true; return [service][0]; }
     const tags = wrap(() => new Tags()), imports = wrap(() => new Imports());
     class Controller {
       constructor(private service: Wrapped<Tags>) {}
       check() { this.service.validate(); } // calls Tags.validate
     }`,
  ),
  "a container gives what is bound to a key": route(
    `container.get("mailer").send(); // calls Mailer.send
     container.get(Keys.Shop).buy(); // calls Shop.buy`,
    `import { Container, inject } from "inversify"; const container = new Container();
     const Keys = { Shop: Symbol.for("Shop"), Till: Symbol.for("Till") };
     class Mailer { send() {} } class Pager { send() {} buy() {} ring() {} } class Till { ring() {} }
     class Shop {
       constructor(@inject(Keys.Till) private till) {}
       buy() { this.till.ring(); } // calls Till.ring
     }
     container.bind("mailer").to(Mailer); container.bind(Keys.Shop).to(Shop); container.bind(Keys.Till).to(Till);`,
  ),
  "an error handler gets the request second": `${express}
    app.use((error, req, res, next) => {
      ${unknown("error.body.tags")}
      ${clients("req.body.tags")}
    });`,
  "a loop over a subscription serves each message": {
    files: `import { connect } from "elsewhere";
      for await (const message of connect().subscribe("orders")) {
        ${block}; // warning sync-call via "subscribe orders"
      }
      for await (const line of connect().lines()) ${block}; // why "start-up"`,
    entries: ["subscribe orders"],
  },
  "a command that loads none of the project hears none of its events": {
    files: {
      "server.ts": route(`req.bus.emit("job:ready");`),
      "agent.js": `#!/usr/bin/env node\nrequire("node:os"); globalThis.link.on("job:ready", () => ${block}); // note sync-call`,
    },
  },
  "a flag that is raised only sometimes does not make code run once": route(
    `if (isFull) return;
     ${block}; // warning sync-call
     if (req.query.last) isFull = true;`,
    `let isFull = false;`,
  ),
  "a shared library's timer is for development where it runs a tool's code": {
    files: {
      "server.ts": route(""),
      "shared/every.js": `exports.every = (job) => setInterval(() => job(), 1000);`,
      "dev-server/watch.js": `require("../shared/every").every(() => ${block}); // note sync-call`,
    },
  },
});
