import assert from "node:assert/strict";
import test from "node:test";
import { block, checkCases, dedupe, express } from "../support/cases.mjs";
import { project } from "../support/project.mjs";

const spawn = `require("child_process").execSync("ls")`;
const handler = "(req, res) => res.end()";

/** The name of each entry point holds the exposure that it must have, as in `/development/1`. */
function expectExposures(files, count) {
  const { entries } = project({ "package.json": "{}", ...files }).json("entries");
  const named = entries.filter(({ name }) => /public|internal|operators|development/.test(name));
  const wanted = ({ name }) => name.match(/public|internal|operator|development/)[0];
  assert.deepEqual(named.filter((entry) => entry.exposure !== wanted(entry)).map(({ name }) => name), []);
  assert.equal(new Set(named.map(({ name }) => name)).size, count);
}

test("a test of the process's mode marks the routes under it", () => {
  const cases = [
    ['process.env.NODE_ENV === "development"', "development"],
    ['process.env["NODE_ENV"] != "production"', "development"],
    ['"test" === mode', "development"],
    ['app.get("env") === "development"', "development"],
    ["!live", "development"],
    ["!isLive()", "development"],
    ["settings.local && process.env.SEED", "development"],
    ['mode === "test" || settings.local', "development"],
    ['["development", "test"].includes(mode)', "development"],
    ['!["staging", "production"].includes(mode)', "development"],
    ["isDev", "development"],
    ["live", "public"],
    ["!isDev", "public"],
    ['mode !== "test"', "public"],
    ["settings.local || process.env.SEED", "public"],
    ['["development", "production"].includes(mode)', "public"],
    ['process.env.REGION === "local"', "public"],
  ];
  const routes = cases.map(([condition, exposure], at) => `if (${condition}) app.get("/${exposure}/${at}", ${handler});`);
  expectExposures(
    {
      "mode.ts": `export const mode = process.env.NODE_ENV ?? "development", live = mode === "production";
        export const settings = { local: mode === "development" }; export function isLive() { return live; }`,
      "server.ts": `${express}\nimport { mode, live, settings, isLive } from "./mode"; import { isDev } from "settings";
        ${routes.join("\n")}
        for (const tenant of tenants()) ((one) => { if (one.mode === "test") app.get("/public/data", ${handler}); })(tenant);`,
    },
    cases.length + 1,
  );
});

test("so it does the routes that are added, loaded or mounted only there", () => {
  const router = (path) => `const router = require("express").Router(); router.get("${path}", ${handler}); module.exports = router;`;
  expectExposures(
    {
      "a.js": router("/development/mounted"),
      "b.js": router("/public/mounted-twice"),
      "c.js": `require("./server").app.get("/development/loaded", ${handler});`,
      "server.js": `const app = require("express")(), a = require("./a"), b = require("./b"); exports.app = app;
        function helpers() { app.get("/development/added", ${handler}); }
        function shared() { app.get("/public/added-twice", ${handler}); }
        function late() { if (process.env.NODE_ENV === "production") return; app.get("/development/late", ${handler}); }
        if (process.env.NODE_ENV !== "production") { helpers(); shared(); app.use(a); app.use(b); require("./c"); }
        shared(); late(); app.use(b);`,
    },
    6,
  );
});

const serverOf = (path) => `require("express")().get("${path}", (req, res) => res.send(${spawn}));`;

test("a part for development is known by its name, but a URL is not such a name", () => {
  expectExposures(
    {
      "src/server.js": serverOf("/public/1"),
      "src/routes/examples.js": serverOf("/public/2"),
      "src/tools/search.js": serverOf("/public/3"),
      "src/device.js": serverOf("/public/4"),
      "packages/cli/package.json": "{}",
      "packages/cli/start.js": serverOf("/public/5"),
      "src/devServer.js": serverOf("/development/1"),
      "tools/preview.js": serverOf("/development/2"),
      "plugins/test-plugin-echo/index.js": serverOf("/development/3"),
      "packages/acme-cli/package.json": "{}",
      "packages/acme-cli/watch.js": "setInterval(function development() {}, 100);",
      "src/jobs.js": "setInterval(function internal() {}, 100);",
    },
    10,
  );
});

test("a project that is a development tool is judged as usual", () => {
  const tool = project({ "package.json": "{}", "dev-server/index.js": serverOf("/"), "poll.js": "setInterval(() => {}, 9);" });
  for (const run of ["cold", "cached"]) assert.deepEqual(tool.findings(), ["dev-server/index.js:1 error sync-call"], run);
  assert.deepEqual(tool.write({ "app.js": serverOf("/") }).findings("dev-server"), ["dev-server/index.js:1 note sync-call"]);
});

test("a check for the installation's operator marks a route, and one for a tenant's administrator does not", () => {
  const refusing = (test) => `(req, res) => { if (${test}) return res.sendStatus(403); res.end(); }`;
  expectExposures(
    {
      "server.ts": `${express}\nimport * as auth from "auth";
        app.get("/operators/1", auth.requireSuperAdmin, ${handler});
        app.get("/operators/2", [auth.login, auth.role("sysadmin")], ${handler});
        app.get("/operators/3", ${refusing("!req.user || !req.user.isInstanceAdmin")});
        app.get("/operators/4", async (req, res) => { await auth.assertSuperuser(req); res.end(); });
        app.get("/admin/operators/5", auth.requireAdmin, ${handler});
        app.get("/admin/operators/6", ${refusing('req.user.role !== "admin"')});
        const gated = express.Router(), mounted = express.Router(), admin = express.Router();
        gated.get("/public/before", ${handler}); gated.use(auth.superAdminOnly); gated.get("/operators/7", ${handler});
        mounted.get("/operators/8", ${handler}); app.use("/system", auth.superAdminOnly, mounted);
        app.use("/root", auth.superAdminOnly); app.get("/root/operators/9", ${handler}); app.get("/rooted/public", ${handler});
        admin.get("/public/1", auth.login, ${handler}); app.use("/admin", admin);
        app.get("/teams/public/2", auth.requireAdmin, ${handler});
        app.get("/admin/public/3", auth.requireTeamAdmin, ${handler});
        app.get("/admin/public/4", auth.role("admin", "editor"), ${handler});
        app.get("/public/5", ${refusing("req.user.isSuperAdmin")});
        app.get("/public/6", ${refusing("!req.user.isSuperAdmin && !req.user.ownsIt")});
        app.get("/public/7", (req, res) => { const all = auth.isSuperAdmin(req); res.json(all); });`,
      "nest.ts": `import { Controller, Get, UseGuards } from "@nestjs/common"; import { Login, SuperAdminGuard } from "auth";
        @Controller("a") @UseGuards(SuperAdminGuard) export class A { @Get("operators") one() {} }
        @Controller("b") export class B { @UseGuards(Login, SuperAdminGuard) @Get("operators") one() {} @Get("public") two() {} }
        @Controller("admin") export class C { @Get("public") one() {} }`,
    },
    22,
  );
});

checkCases({
  "a line has the highest exposure that reaches it, and shows that path": `${express}
    const isDev = process.env.NODE_ENV === "development";
    function seed() { ${spawn}; } // note sync-call
    function shared() { ${spawn}; } // error sync-call via "GET /far"
    function reload() { ${spawn}; } // note sync-call
    function both() { ${spawn}; } // error sync-call via "calls \`indirect\`"
    const indirect = () => { shared(); both(); };
    if (isDev) app.get("/near", (req, res) => { seed(); shared(); });
    app.get("/far", (req, res) => {
      if (isDev) { reload(); both(); }
      if (isDev) ${spawn}; // note sync-call
      indirect();
    });`,
  "on an operator's route one cheap call is a note, once the check has passed": `${express}
    function requireSuperAdmin(req, res, next) { ${block}; next(); } // warning sync-call
    app.get("/a", requireSuperAdmin, async (req, res) => {
      ${block}; // note sync-call
      ${spawn}; // error sync-call
      /^(a+)+$/.test(req.query.name); // error catastrophic-regex
    });
    app.get("/b", (req, res) => {
      ${block}; // warning sync-call
      if (!req.user.isSuperAdmin) throw new Error();
      ${block}; // note sync-call
    });`,
  "anyone can fill a body that is parsed before the check": `${express}\nimport { requireSuperAdmin } from "auth";
    app.post("/a", express.json({ limit: "200mb" }), requireSuperAdmin, ${handler}); // error large-json`,
  "a list that only an operator sends is no error": `${express}\nimport { requireSuperAdmin } from "auth";
    app.post("/a", requireSuperAdmin, (req, res) => ${dedupe("req.body.ids")}); // note nested-loop
    app.post("/b", (req, res) => ${dedupe("req.body.ids")}); // error nested-loop`,
  "one cheap call is a note in a job that runs a few times a day": `import cron from "node-cron";
    import { CronJob } from "cron"; import { Cron, CronExpression } from "@nestjs/schedule";
    cron.schedule("0 3 * * *", () => ${block}); // note sync-call
    cron.schedule("0 30 */6 * * *", () => ${block}); // note sync-call
    cron.schedule("0,30 9-11 * * 1-5", () => ${block}); // note sync-call
    cron.schedule("@daily", () => ${block}); // note sync-call
    CronJob.from({ cronTime: "0 0 * * 0", onTick: () => ${block} }); // note sync-call
    setInterval(() => ${block}, 24 * 60 * 60 * 1000); // note sync-call
    cron.schedule("0 3 * * *", () => ${spawn}); // error sync-call
    cron.schedule("0 * * * *", () => ${block}); // warning sync-call
    cron.schedule("* 3 * * *", () => ${block}); // warning sync-call
    cron.schedule("0/5 3 * * *", () => ${block}); // warning sync-call
    setInterval(() => ${block}, 60_000); // warning sync-call
    export class Jobs {
      @Cron(CronExpression.EVERY_DAY_AT_1AM) nightly() { ${block}; } // note sync-call
      @Cron(CronExpression.EVERY_MINUTE) often() { ${block}; } // warning sync-call
    }`,
});

test("[exposure] overrides the guess, and the longest pattern wins", () => {
  const app = project({
    "server.js": `const app = require("express")();
      app.get("/tasks/[id]", () => ${block});
      app.get("/tasks/hook", () => ${block});
      app.get("/reset", () => ${spawn});
      if (process.env.NODE_ENV === "test") app.get("/kept", () => ${spawn});`,
  });
  const judged = () => app.json("check").findings.map(({ severity, entry }) => `${severity} ${entry.exposure}`);
  assert.deepEqual(judged(), ["warning public", "warning public", "error public", "note development"]);
  app.write({
    "stallcheck.toml": `[exposure]\noperator = ["* /tasks/*", "GET /tasks/[id]"]\npublic = ["* /tasks/hook", "GET /kept"]
      development = ["GET /reset", "GET /gone"]`,
  });
  assert.deepEqual(judged(), ["note operator", "warning public", "note development", "error public"]);
  assert.match(app.run("why", "server.js:4").stdout, /lowered: it runs only in development, as \[exposure\] says/);
  const { status, stderr } = app.run("--strict", "--fail-on", "never");
  assert.deepEqual([status, stderr.match(/`.*?`(?= in \[exposure\] matches no)/g)], [0, ["`GET /gone`"]]);
  assert.match(app.write({ "stallcheck.toml": "[exposure]\noperators = []" }).run().stderr, /did you mean `operator`/);
});

test("PATH changes the path that is shown, and never the severity", () => {
  const app = project({
    "package.json": "{}",
    "load.js": `exports.load = () => ${spawn};`,
    "app.js": 'require("express")().get("/", () => require("./load").load());',
    "dev.js": 'require("express")().get("/try", () => require("./load").load());',
  });
  const [{ severity, entry }] = app.json("check", "dev.js").findings;
  assert.deepEqual([severity, entry.name], ["error", "GET /try"]);
});

checkCases({
  "a function that only development makes": `${express}
    const steps = [() => ${block}]; // warning sync-call
    if (process.env.NODE_ENV === "development") steps.push(() => ${block}); // note sync-call
    app.get("/", () => steps.forEach((step) => step()));`,
});
