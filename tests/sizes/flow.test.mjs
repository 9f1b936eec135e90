import { checkCases, express, route } from "../support/cases.mjs";
import { clients, grows, rows, small, square, unknown } from "./square.mjs";

const cases = {
  "calls and returns": route(
    `${rows("await service.active()")}
     ${rows("same(await db.user.findMany())")}
     ${small("same([1, 2, 3])", 3)}
     ${rows("await db.user.findMany().then((users) => users.map((user) => user.id))")}`,
    `const same = (value) => value;
     const service = { async active() { try { return await db.user.findMany(); } catch { return []; } } };`,
  ),
  "fields and destructuring": route(
    `const { page: { users, columns } } = await load();
     const report = new Report(users);
     ${rows("users")}
     ${small("columns", 2)}
     ${rows("report.lines")}
     ${small("({ users: [1, 2] }).users", 2)}`,
    `async function load() { return { page: { users: await db.user.findMany(), columns: ["id", "name"] } }; }
     class Report { constructor(public lines: unknown[]) {} }`,
  ),
  "Promise.all keeps its positions": route(`
    const [all, few] = await Promise.all([db.user.findMany(), db.user.findMany({ take: 5 })]);
    ${rows("all")}
    ${small("few", 5)}
    ${rows("await Promise.all(all.map(async (user) => user.id))")}`),
  "a transaction's results": route(`
    const [all, few] = await db.$transaction([db.user.findMany(), db.user.findMany({ take: 5 })]);
    ${rows("all")}
    ${small("few", 5)}
    ${rows("await db.$transaction((tx) => tx.user.findMany())")}`),
  "collection methods": route(`
    const users = await db.user.findMany();
    ${[
      "users.filter((user) => user.active).map((user) => user.id)",
      "users.flatMap((user) => user.emails)",
      "[].concat(users).reverse()",
      "[0, ...users].slice(1)",
      "[...new Set(users.map((user) => user.city))]",
      "Array.from(new Map(users.map((user) => [user.id, user])).values())",
      "Object.entries(Object.fromEntries(users.map((user) => [user.id, user])))",
      "users.reduce((ids, user) => { ids.push(user.id); return ids; }, [])",
      "req.query.all ? users : []",
      "structuredClone(users) ?? []",
    ].map(rows).join("\n")}`),
  "lists filled by a loop": route(`
    const ids = [], byId = {}, labels = [];
    for (const user of await db.user.findMany()) { ids.push(user.id); byId[user.id] = user; }
    ["a", "b"].forEach((label) => labels.push(label));
    ${rows("ids")}
    ${rows("Object.values(byId)")}
    ${small("labels", 2)}`),
  "a generator's items": route(
    rows("[...idsOf(await db.user.findMany())]"),
    `function* idsOf(users) { for (const user of users) yield user.id; }`,
  ),
  "every page of a query": route(`
    const all = [];
    for (let skip = 0; ; skip += 100) {
      const page = await db.user.findMany({ skip, take: 100 });
      if (page.length === 0) break;
      all.push(...page);
    }
    ${grows("all", "query")}`),
  "lodash": route(
    `const users = await db.user.findMany();
     ${["_.map(users, 'id')", "_.compact(_.uniqBy(users, 'email'))", "_.values(_.keyBy(users, 'id'))"].map(rows).join("\n")}
     ${rows("_(users).filter('active').map('id').value()")}
     ${rows("_.chain(users).sortBy('name').value()")}
     ${small("_.take(users, 10)", 10)}
     ${unknown("_.chunk(users, 50)[0]")}`,
    `import _ from "lodash";`,
  ),
  "a value that middleware leaves on the request": route(
    rows("req.members") + "\n" + rows("res.locals.teams"),
    `app.use(async (req, res, next) => {
       req.members = await db.member.findMany();
       res.locals.teams = await db.team.findMany();
       next();
     });`,
  ),
  "a cache that a timer refreshes": route(
    rows("products"),
    `let products = [];
     setInterval(async () => { products = await db.product.findMany(); }, 60_000);`,
  ),
  "a variable holds its latest value": route(`
    let users = await db.user.findMany();
    ${rows("users")}
    users = users.slice(0, 20);
    ${small("users", 20)}`),
  "a promise that is resolved by hand": route(
    rows("await load()"),
    `const load = () => new Promise((resolve) => db.user.findMany().then((users) => resolve(users)));`,
  ),
  "a transaction gives what its callback gives": route(
    `${rows("await tracer.span('all', async () => db.user.findMany())")}
     { const few: Row[] = await tracer.span("few", async () => db.user.findMany({ take: 5 })); ${small("few", 5)} }`,
    `import tracer from "some-tracer";`,
  ),
  "a field of the request is not its body": route(unknown("req.member.teams")),
  "an await at the end of a line, in JavaScript": {
    files: { "server.js": route(`const users = await\n  db.user.findMany();\n${rows("users")}`) },
  },
  "a let at the end of a line, in JavaScript": {
    files: { "server.js": route(`let\n ids; req.on("end", () => { ids = req.body.ids; }); setImmediate(() => {\n${clients("ids")}\n});`) },
  },
  "a list that is reassigned many times": route(
    `let items = req.body.items;
     ${Array.from({ length: 200 }, (_, step) => `if (req.query.s${step}) items = items.filter((item) => item.kind !== ${step});`).join("\n")}
     ${square("items")} // finds nested-loop`,
  ),
  "sixty shared helpers cost no precision": route(
    `${rows("step60(await db.user.findMany())")}
     ${small("step60([1, 2])", 2)}`,
    `const step0 = (list) => list;
     ${Array.from({ length: 60 }, (_, at) => `const step${at + 1} = (list) => step${at}(list).filter(Boolean);`).join("\n")}`,
  ),
  "each object has the fields that its constructor was given": route(
    `const all = new Batch(await db.user.findMany()), two = new Batch([1, 2]);
     ${rows("all.lines")}
     ${small("two.lines", 2)}
     ${rows("all.copy()")}
     ${small("two.copy()", 2)}`,
    `class Lines { constructor(readonly lines: unknown[]) {} copy() { return [...this.lines]; } }
     class Batch extends Lines { constructor(lines) { super(lines); } }`,
  ),
  "a helper gives what its own caller's callback gives": route(
    `${rows("await retry(() => db.user.findMany())")}
     ${small("await retry(() => db.user.findMany({ take: 7 }))", 7)}`,
    `async function retry(work) { try { return await work(); } catch { return await work(); } }`,
  ),
  "one method of many classes gives what any of them gives": route(
    rows("await sources[req.query.kind].load()"),
    `${[..."abcdefghij"].map((name) => `class Source${name} { load() { return ${name === "j" ? "db.user.findMany()" : "[]"}; } }`).join("\n")}
     const sources = [${[..."abcdefghij"].map((name) => `new Source${name}()`)}];`,
  ),
  "recursion keeps a size and ends": route(
    `${rows("ping(await db.user.findMany(), 3)")}
     ${small("ping([1, 2, 3], 3)", 3)}`,
    `function ping(list, left) { return left > 0 ? pong(list.map(String), left - 1) : list; }
     function pong(list, left) { return ping([...list], left); }`,
  ),
  "a waterfall hands on what each step passes": route(
    `async.waterfall([
       async (done) => done(null, await db.user.findMany(), [1]),
       (users, few, done) => { ${small("few", 1)}
         done(null, users); },
     ], (error, users) => {
       ${rows("users")}
     });`,
    `import async from "async";`,
  ),
  "pages that are joined with concat": route(`
    let all = [];
    for (let skip = 0; more; skip += 100) all = all.concat(await db.user.findMany({ skip, take: 100 }));
    ${grows("all", "query")}`),
  "a function that is declared to give a list keeps the length of the one that it is given": route(
    `const users: User[] = convert(User, await db.user.findMany());
     ${rows("users")}`,
    `import { convert } from "some-mapper";`,
  ),
  "a body that middleware reads by hand": `${express}
    function read(req, res, next) {
      const parts = [];
      req.on("data", (part) => parts.push(part)).on("end", () => { req.body = JSON.parse(Buffer.concat(parts)); next(); });
    }
    app.post("/raw", read, (req, res) => {
      ${clients("req.body.ids", "with no limit")}
    });
    app.post("/parsed", (req, res) => {
      ${clients("req.body.ids", "up to 17,066 items")}
    });`,
  "a constant argument decides a branch": route(
    `tidy(req.body.ids); tidy([1, 2], true);`,
    `function tidy(list, thoroughly) { if (thoroughly) ${small("list", 2)} }`,
  ),
  "an array's entries": route(rows("[...(await db.user.findMany()).entries()]")),
  "SQL that passes through a wrapper": route(
    `${rows(`await query("SELECT * FROM users")`)}
     ${small(`await query("SELECT * FROM users LIMIT 5")`, 5)}`,
    `import { Pool } from "pg"; const pool = new Pool(), query = async (text) => (await pool.query({ text })).rows;`,
  ),
};

checkCases(cases, "nested-loop");
