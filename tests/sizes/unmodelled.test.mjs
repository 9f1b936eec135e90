// What is taken of libraries that no model describes, and what constant arguments decide.
import { checkCases, route } from "../support/cases.mjs";
import { grows, rows, small, square, unknown } from "./square.mjs";

const scan = (pause) => `const all = await db.item.findMany(); for (const one of all) { all.includes(one); ${pause} }`;
const rest = `const sleep = () => new Promise((done) => setTimeout(done));
  async function rest(isDue) { if (isDue) await sleep(); }
  async function step({ pause }) { if (pause) await sleep(); }`;

checkCases(
  {
    "a span or a retry gives what its callback gives": route(
      `${rows(`await tracer.startActiveSpan("load", () => db.item.findMany())`)}
       ${rows(`await backOff(load, { tries: 3 })`)}
       ${unknown(`await tracer.describe(load)`)}`,
      `import { backOff, tracer } from "elsewhere"; const load = () => db.item.findMany();`,
    ),
    "the answer to a request for an address comes from outside": route(
      `${grows(`(await client.request("https://example.com/all")).data.items`, "from outside the process")}
       ${unknown(`(await client.get("key")).data.items`)}`,
      `import { client } from "elsewhere";`,
    ),
    "a verb with a plural gives many": route(
      `${grows(`await store.findKeys("pad:*")`, "taken to be a query")}
       ${unknown(`await store.findAddress("home")`)}`,
      `import { store } from "elsewhere";`,
    ),
    "a guessed list is not what is declared as text": route(
      `const keys = await store.findKeys("pad:*"); asList(keys); asText(keys);`,
      `import { store } from "elsewhere";
       function asList(keys: string[]) {\n${grows("keys", "taken to be a query")}\n}
       function asText(keys: string) {\n${unknown("keys")}\n}`,
    ),
    "a part that is put in at the end of a statement may be its limit": route(
      `${unknown("(await pool.query(`SELECT * FROM items ORDER BY id DESC ${paging(req)}`)).rows")}
       ${rows("(await pool.query(`SELECT * FROM items WHERE day > ${since(req)}`)).rows")}`,
      `import { Pool } from "pg"; import { paging, since } from "elsewhere"; const pool = new Pool();`,
    ),
    "a named reducer fills the result of each call": route(
      `${rows("Object.values((await db.item.findMany()).reduce(byKey, {}))")}
       [1].reduce(byKey, {});`,
      `const byKey = (all, row) => { all[row.key] = row; return all; };`,
    ),
    "a stream's entry in Redis is a client's message": `import Redis from "ioredis"; const redis = new Redis();
      setInterval(async () => {
        const batches = await redis.xread("STREAMS", "events", "$");
        for (const [, [, payload]] of batches[0][1]) ${square("JSON.parse(payload).ids")} // error nested-loop
      }, 1000);`,
    "an option rules a branch out": route(
      `tidy(await db.item.findMany(), { deep: false }); tidy([1, 2], { deep: true });`,
      `function tidy(list, options) {\n if (options.deep) ${small("list", 2)}\n }`,
    ),
    "a constant argument decides whether an await yields": route(
      `{ ${scan("await rest(false);")} } // warning nested-loop
       { ${scan("await step({ pause: false });")} } // warning nested-loop
       { ${scan("await rest(true);")} } // why "rows from a query"
       { ${scan("await step({ pause: true });")} } // why "rows from a query"`,
      rest,
    ),
    "an await behind a flag that every caller sets ends each turn": route(
      `await kind(true); await harsh(false);`,
      `${rest}
       async function kind(pause) { ${scan("if (pause) await sleep();")} } // why "rows from a query"
       async function harsh(pause) { ${scan("if (pause) await sleep();")} } // warning nested-loop`,
    ),
  },
  "nested-loop",
);
