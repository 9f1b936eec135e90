import { block, checkCases, dedupe } from "../support/cases.mjs";

/** A route whose lines are `found`, each a finding of `rule`, and then `harmless`. */
function route(rule, setUp, { found, harmless }) {
  const lines = [...found.map((line) => `${line}; // finds ${rule}`), ...harmless.map((line) => `${line};`)];
  const head = `const db = new (require("@prisma/client").PrismaClient)();\n${setUp}`;
  const start = `require("express")().post("/", async (req) => {\nconst rows = await db.a.findMany();`;
  return { files: `${head}\n${start}\n${lines.join("\n")}\n});` };
}

checkCases({
  "blocking forms": route("sync-call", `const lite = require("better-sqlite3")("a"), one = lite.prepare("SELECT 1");`, {
    found: [
      `require("bcrypt").hashSync("a", 10)`,
      `await require("bcryptjs").compare("a", "b")`,
      `require("glob").globSync("*")`,
      `require("fast-glob").sync("*")`,
      `require("rimraf").sync("a")`,
      `require("mkdirp").mkdirpSync("a")`,
      `require("tmp").dirSync()`,
      `require("tar").x({ file: "a", sync: true })`,
      `new (require("adm-zip"))("a").extractAllTo("b")`,
      `require("execa").execaSync("a")`,
      `require("shelljs").exec("a")`,
      `one.pluck().get()`,
      `require("deasync")(f)()`,
      `require("sync-request")("GET", "a")`,
      `require("sleep").msleep(5)`,
      `require("sass").compile("a")`,
      `require("esbuild").transformSync("a")`,
      `require("xlsx").readFile("a")`,
      `require("proper-lockfile").lockSync("a")`,
    ],
    harmless: [
      `await require("bcrypt").hash("a", 10)`,
      `require("bcrypt").genSaltSync(10)`,
      `await require("glob").glob("*")`,
      `await require("tar").x({ file: "a" })`,
      `require("shelljs").exec("a", { async: true })`,
      `require("shelljs").exec("a", () => {})`,
      `lite.prepare("SELECT 2")`,
    ],
  }),
  "fan-out and limiters": route(
    "pool-saturation",
    `const { hash } = require("argon2"), limit = require("p-limit")(2), map = require("p-map");
     const queue = new (require("p-queue").default)({ concurrency: 2 });`,
    {
      found: [
        `await Promise.all(rows.map((row) => hash(row)))`,
        `await Promise.all(rows.map((row) => require("sharp")(row).resize(9).toBuffer()))`,
        `await map(rows, (row) => hash(row))`,
      ],
      harmless: [
        `await Promise.all(rows.map((row) => limit(() => hash(row))))`,
        `await Promise.all(rows.map((row) => queue.add(() => hash(row))))`,
        `await map(rows, (row) => hash(row), { concurrency: 2 })`,
        `await require("bluebird").map(rows, (row) => hash(row), { concurrency: 2 })`,
        `require("async").eachLimit(rows, 2, (row) => hash(row))`,
      ],
    },
  ),
  "what runs on the loop": route(
    "sync-call",
    `const pool = require("workerpool").pool(), _ = require("lodash");
     const first = _.once(() => ${block});
     require("signal-exit").onExit(() => ${block});`,
    {
      found: [`require("p-limit")(2)(() => ${block})`, `_.debounce(() => ${block}, 5)()`],
      harmless: [`pool.exec(() => ${block})`, `first()`],
    },
  ),
  "lodash scans": route("nested-loop", `import _ from "lodash"; import find from "lodash/find.js";`, {
    found: [
      `_.forEach(rows, (row) => _.filter(rows, (other) => other.parent === row.id))`,
      `rows.map((row) => find(rows, { id: row.parent }))`,
      `_.map(_.uniqBy(rows, "id"), (row) => _.includes(rows, row))`,
      `_.uniqWith(rows, _.isEqual)`,
      `_.differenceWith(rows, rows, (a, b) => a.id === b.id)`,
    ],
    harmless: [
      `_.forEach(rows, (row) => _.find(row.lines, { id: 1 }))`,
      `_.take(rows, 5).map((row) => _.includes([1, 2], row))`,
      `_.difference(rows, rows)`,
      `_.uniqWith(_.take(rows, 50), _.isEqual)`,
    ],
  }),
  "lodash sorts": route("large-sort", `const { orderBy, take } = require("lodash-es");`, {
    found: [`orderBy(rows, "name")`],
    harmless: [`orderBy(take(rows, 50), "name")`],
  }),
  "clones and serialisers": route("large-json", "", {
    found: [
      `require("lodash").cloneDeep(rows)`,
      `require("lodash.clonedeep")(rows)`,
      `require("rfdc")()(rows)`,
      `require("js-yaml").dump(rows)`,
      `require("superjson").stringify(rows)`,
      `require("fast-json-stable-stringify")(rows)`,
    ],
    harmless: [`require("lodash").cloneDeep(rows[0])`, `require("json5").parse(req.body.text)`],
  }),
  escapeRegExp: route("catastrophic-regex", `const _ = require("lodash");`, {
    found: [`new RegExp(_.trim(req.query.q)).test("a")`],
    harmless: [`new RegExp(_.escapeRegExp(req.query.q)).test("a")`],
  }),
});

const validators = `const { z } = require("zod"), Joi = require("joi"), yup = require("yup"), v = require("valibot");`;
const checked = (value) => `{ const ids = ${value}; ${dedupe("ids")}; }`;

checkCases({
  "validators' maxima": route("nested-loop", validators, {
    found: [
      checked(`z.object({ ids: z.array(z.string().max(9)) }).parse(req.body).ids`),
      checked(`z.object({ ids: z.string().array() }).safeParse(req.body).data.ids`),
      checked(`Joi.object({ ids: Joi.array().items(Joi.string().max(9)) }).validate(req.body).value.ids`),
    ],
    harmless: [
      checked(`z.object({ ids: z.array(z.string()).max(9).optional() }).strict().parse(req.body).ids`),
      checked(`z.object({}).extend({ ids: z.string().array().max(9) }).safeParse(req.body).data.ids`),
      checked(`Joi.object().keys({ ids: Joi.array().max(9).required() }).validate(req.body).value.ids`),
      checked(`(await yup.object({ ids: yup.array().max(9) }).validate(req.body)).ids`),
      checked(`v.parse(v.object({ ids: v.pipe(v.array(v.string()), v.maxLength(9)) }), req.body).ids`),
    ],
  }),
  "validators' callbacks": route("sync-call", validators, {
    found: [
      `z.object({ a: z.string().refine(() => ${block}) }).parse(req.body)`,
      `Joi.object({ a: Joi.string().custom(() => ${block}) }).validate(req.body)`,
    ],
    harmless: [],
  }),
  "validators' patterns": {
    files: `${validators}
      import { Matches } from "class-validator";
      import { body } from "express-validator";
      require("http").createServer(() => {});
      z.string().regex(/^(a+)+$/); // finds catastrophic-regex
      z.string().regex(/\\s+$/); // finds catastrophic-regex
      z.string().max(100, { abort: true }).regex(/\\s+$/);
      Joi.string().pattern(/^(b+)+$/); // finds catastrophic-regex
      yup.string().matches(/^(c+)+$/); // finds catastrophic-regex
      body("a").trim().matches(/^(d+)+$/); // finds catastrophic-regex
      class Form { @Matches(/^(e+)+$/) name: string; } // finds catastrophic-regex`,
  },
});
