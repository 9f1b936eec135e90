import { block, checkCases, route } from "../support/cases.mjs";

// Each case reaches `hit` from a route, and never the calls that have no mark.
const hit = `${block}; // warning sync-call`;

const cases = {
  "ES modules": {
    files: {
      "server.ts": route(`first(); renamed(); all.third();`, `import first, { second as renamed } from "./lib.js"; import * as all from "./lib";`),
      "lib.ts": `
        export default function () { ${hit}
        }
        export const second = () => ${hit}
        const local = () => ${hit}
        export { local as third };
        export const unused = () => ${block};`,
    },
  },
  "CommonJS": {
    files: {
      "server.js": `
        const whole = require("./whole"), { named, viaModule } = require("./parts"), picked = require("./folder").picked;
        require("express")().get("/", () => { whole(); whole.extra(); named(); viaModule(); picked(); require("./late.cjs")(); });`,
      "whole.js": `
        exports = module.exports = () => ${hit}
        exports.extra = () => ${hit}`,
      "parts.js": `
        exports.named = () => ${hit}
        module.exports.viaModule = () => ${hit}
        exports.picked = () => ${block};`,
      "folder/index.js": `Object.assign(module.exports, require("./more"));`,
      "folder/more.js": `module.exports = { picked() { ${hit}\n} };`,
      "late.cjs": `module.exports = () => ${hit}`,
    },
  },
  "barrels and re-exports": {
    files: {
      "server.ts": route(`load(); store(); mail.send();`, `import { load, store, mail } from "./lib";`),
      "lib/index.ts": `export * from "./files"; export { default as store } from "./save"; export * as mail from "./mail";`,
      "lib/files/index.ts": `export * from "./load"; export * from "..";`,
      "lib/files/load.ts": `export const load = () => ${hit}`,
      "lib/save.ts": `export default () => ${hit}`,
      "lib/mail.ts": `export const send = () => ${hit}\nexport const load = () => ${block};`,
    },
  },
  "a barrel passes on what is stored in a module later, and what a library has": {
    files: {
      "server.ts": route(`late(); readFileSync("a"); // warning sync-call\n`, `import { late, readFileSync } from "./lib"; import "./patch.cjs";`),
      "lib/index.ts": `export * from "./inner"; export * from "./files";`,
      "lib/inner.ts": `export * from "./parts.cjs";`,
      "lib/files.ts": `export * from "node:fs";`,
      "lib/parts.cjs": `exports.early = () => {};`,
      "patch.cjs": `const patch = (parts) => { parts.late = () => ${hit}\n};\npatch(require("./lib/parts.cjs"));`,
    },
  },
  "one module system loads the other": {
    files: {
      "server.ts": route(
        `old.run(); named(); assigned(); const require = createRequire(import.meta.url); require("./made.cjs")();`,
        `import old, { named } from "./old.cjs"; import assigned = require("./assigned"); import { createRequire } from "node:module";`,
      ),
      "old.cjs": `exports.run = () => ${hit}\nexports.named = () => ${hit}`,
      "assigned.ts": `const run = () => ${hit}\nexport = run;`,
      "made.cjs": `module.exports = () => ${hit}`,
    },
  },
  "dynamic import": {
    files: {
      "server.ts": route(`
        const { pdf } = await import("./pdf");
        pdf();
        import("./csv").then((module) => module.default());`),
      "pdf.ts": `export const pdf = () => ${hit}`,
      "csv.ts": `export default () => ${hit}`,
    },
  },
  "modules that import each other": {
    files: {
      "server.js": `const users = require("./users"); require("express")().get("/", () => users.list());`,
      "users.js": `const teams = require("./teams");\nexports.list = () => teams.list();\nexports.avatar = () => ${hit}`,
      "teams.js": `const users = require("./users");\nexports.list = () => users.avatar();`,
    },
  },
  "tsconfig paths and baseUrl": {
    files: {
      "tsconfig.json": `{ "extends": "./tsconfig.base.json", /* a comment */ }`,
      "tsconfig.base.json": JSON.stringify({ compilerOptions: { baseUrl: "src", paths: { "@lib/*": ["shared/lib/*"] } } }),
      "src/server.ts": route(`load(); save();`, `import { load } from "@lib/load"; import { save } from "shared/save";`),
      "src/shared/lib/load.ts": `export const load = () => ${hit}`,
      "src/shared/save.ts": `export const save = () => ${hit}`,
    },
  },
  "workspaces, package exports and package imports": {
    files: {
      "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
      "packages/api/package.json": JSON.stringify({ name: "@shop/api", imports: { "#local/*": "./local/*.js" } }),
      "packages/api/server.ts": route(
        `price(); tax(); stock(); log();`,
        `import { price } from "@shop/core"; import { tax } from "@shop/core/tax";
         import { stock } from "@shop/built"; import { log } from "#local/log";`,
      ),
      "packages/api/local/log.js": `export const log = () => ${hit}`,
      "packages/core/package.json": JSON.stringify({
        name: "@shop/core",
        exports: { ".": { import: "./lib/main.js" }, "./*": "./lib/parts/*.js" },
      }),
      "packages/core/lib/main.js": `export const price = () => ${hit}`,
      "packages/core/lib/parts/tax.js": `export const tax = () => ${hit}`,
      "packages/built/package.json": JSON.stringify({ name: "@shop/built", main: "dist/index.js" }),
      "packages/built/src/index.ts": `export const stock = () => ${hit}`,
    },
  },
  "the output of tsc": {
    files: {
      "server.js": `
        var __importDefault = (this && this.__importDefault) || function (mod) { return mod && mod.__esModule ? mod : { default: mod }; };
        const tslib_1 = require("tslib");
        const express_1 = __importDefault(require("express"));
        const lib_1 = require("./lib");
        (0, express_1.default)().get("/", (req, res) => tslib_1.__awaiter(void 0, void 0, void 0, function* () {
          res.send(yield (0, lib_1.load)());
        }));`,
      "lib/index.js": `
        Object.defineProperty(exports, "__esModule", { value: true });
        const tslib_1 = require("tslib");
        tslib_1.__exportStar(require("./load"), exports);`,
      "lib/load.js": `
        Object.defineProperty(exports, "__esModule", { value: true });
        exports.load = void 0;
        const tslib_1 = require("tslib"), fs = tslib_1.__importStar(require("fs"));
        const load = () => fs.readFileSync("a"); // warning sync-call
        exports.load = load;`,
    },
  },
  "decorators compiled by tsc": {
    entries: ["GET /cats/all"],
    files: {
      "cats.js": `
        const { __decorate, __metadata } = require("tslib"), common_1 = require("@nestjs/common"), store_1 = require("./store");
        let Cats = class Cats {
          constructor(store) { this.store = store; }
          all() { return this.store.list(); }
        };
        __decorate([(0, common_1.Get)("all")], Cats.prototype, "all", null);
        exports.Cats = Cats = __decorate([(0, common_1.Controller)("cats"), __metadata("design:paramtypes", [store_1.Store])], Cats);`,
      "store.js": `
        exports.Store = class { list() { ${hit}
        } };
        exports.Other = class { list() { ${block}; } };`,
    },
  },
  "the output of Babel": {
    files: {
      "server.js": `
        var _express = _interopRequireDefault(require("express"));
        var _lib = require("./lib");
        function _interopRequireDefault(e) { return e && e.__esModule ? e : { default: e }; }
        var _asyncToGenerator = require("@babel/runtime/helpers/asyncToGenerator");
        (0, _express.default)().get("/", function () {
          var _ref = _asyncToGenerator(function* (req, res) { res.send(yield (0, _lib.load)()); });
          return function (_x, _x2) { return _ref.apply(this, arguments); };
        }());`,
      "lib.js": `
        Object.defineProperty(exports, "__esModule", { value: true });
        Object.defineProperty(exports, "load", { enumerable: true, get: function () { return _load.default; } });
        var _load = require("./load");`,
      "load.js": `
        Object.defineProperty(exports, "__esModule", { value: true });
        exports.default = load;
        function load() { ${hit}
        }`,
    },
  },
  "a folder of modules loaded by computed name": {
    files: {
      "server.js": `
        const fs = require("fs"), path = require("path"), commands = {};
        for (const name of fs.readdirSync(path.join(__dirname, "commands"))) {
          commands[path.basename(name, ".js")] = require(path.join(__dirname, "commands", name));
        }
        require("express")().post("/:name", async (req) => {
          commands[req.params.name].run();
          (await import(\`./formats/\${req.query.format}.js\`)).run();
        });`,
      "commands/backup.js": `exports.run = () => ${hit}`,
      "commands/restore.js": `exports.run = () => ${hit}`,
      "formats/csv.js": `export const run = () => ${hit}`,
      "other/job.js": `exports.run = () => ${block};`,
    },
  },
  "route files that receive the application": {
    entries: ["GET /users", "GET /api/teams"],
    files: {
      "server.js": `
        const app = require("express")();
        ["users"].forEach((name) => require("./routes/" + name)(app));
        app.use("/api", require("./teams")({ load: () => ${block} })); // warning sync-call via "GET /api/teams"`,
      "routes/users.js": `module.exports = (app) => { app.get("/users", (a, b) => b.end()); };`,
      "teams.js": `module.exports = ({ load }) => require("express").Router().get("/teams", (a, b) => b.send(load()));`,
    },
  },
  "a module chosen by a setting, and one left on the global object": {
    files: {
      "server.js": `
        let name = process.env.STRATEGY || "./plain";
        if (name === "token") name = "./token";
        const strategy = require(name);
        global.Services = { audit: require("./audit") };
        require("express")().get("/", () => { strategy.check(); require("./handler")(); });`,
      "handler.js": `module.exports = () => Services.audit.check();`,
      "plain.js": `exports.check = () => ${hit}`,
      "token.js": `exports.check = () => ${hit}`,
      "audit.js": `exports.check = () => ${hit}`,
      "unused.js": `exports.check = () => require("fs").readFileSync("a");`,
    },
  },
};

checkCases(cases);
