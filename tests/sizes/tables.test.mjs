import { checkCases, express, route } from "../support/cases.mjs";
import { grows, small, square } from "./square.mjs";

const assumes = (list, amount, reason) => `${square(list)} // why "assumed: ${amount} rows" "${reason}"`;
const sql = `import { Pool } from "pg"; const pool = new Pool();`;

checkCases(
  {
    "who writes a table decides its size": route(
      `await db.invoice.create({ data: req.body });
       await db.orderLine.createMany({ data: req.body.lines });
       ${assumes("await db.invoice.findMany()", "20,000", "handlers add to")} // finds nested-loop
       ${assumes("await db.orderLine.findMany()", "300,000", "many rows")} // finds nested-loop
       ${assumes("await db.sample.findMany()", "1 million", "a job")} // finds nested-loop
       ${assumes("await db.mirror.findMany()", "1 million", "nothing is seen to write")} // finds nested-loop
       ${assumes("await db.colour.findMany()", "100", "seeds")} // note nested-loop`,
      `setInterval(() => db.sample.create({ data: {} }), 1000); db.colour.create({ data: {} });`,
    ),
    "SQL, builders and models spell one table in several ways": route(
      `await pool.query("INSERT INTO public.order_entries (a) VALUES ($1)", [req.body.a]);
       ${assumes("await db.orderEntry.findMany()", "20,000", "handlers")} // finds nested-loop
       ${assumes(`await knex("order_entries as o")`, "20,000", "handlers")} // finds nested-loop
       ${assumes(`await source.getRepository(OrderEntry).find()`, "20,000", "handlers")} // finds nested-loop`,
      `${sql} import Knex from "knex"; import { DataSource } from "typeorm";
       const knex = Knex({}), source = new DataSource({}); class OrderEntry {}`,
    ),
    "a filter on a value picks a part, and one on a constant does not": route(
      `await db.note.create({ data: req.body });
       ${assumes("await db.note.findMany({ where: { ownerId: req.user.id } })", "400", "picks a part")}
       ${assumes("await notesOf({ ownerId: req.user.id })", "400", "picks a part")}
       ${assumes(`await knex("notes").where("owner_id", req.user.id)`, "400", "picks a part")}
       ${assumes(`(await pool.query("SELECT * FROM notes WHERE owner_id = $1", [1])).rows`, "400", "picks a part")}
       ${assumes("await notesOf({ open: true })", "20,000", "handlers")} // finds nested-loop
       ${small(`await knex("notes").whereIn("id", [1, 2])`, 2)}`,
      `${sql} import Knex from "knex"; const knex = Knex({}), notesOf = (where) => db.note.findMany({ where });`,
    ),
    "in a schema that the project writes itself, a name with no writer is no larger than the rest": route(
      `${[..."abcdefgh"].map((letter) => `await db.${letter}Log.create({});`).join(" ")}
       ${assumes("await db.summary.findMany()", "20,000", "nothing is seen to write")} // finds nested-loop`,
    ),
    "a filter on a list picks at least as many rows as the list has": route(
      `await db.note.create({ data: req.body });
       ${assumes("await db.note.findMany({ where: { slug: { in: req.body.slugs } } })", "17,000", "picks a part")} // finds nested-loop`,
    ),
    "a migration with several statements seeds each table": route(
      `${assumes("await db.shade.findMany()", "100", "seeds")} // note nested-loop`,
      `${sql} pool.query("CREATE TABLE shades (a text); INSERT INTO tints VALUES ('a'); INSERT INTO shades VALUES ('b');");`,
    ),
    "an insert that is refused above a count": `${express}
      app.post("/", async (req, res) => {
        if ((await db.seat.findMany()).length >= 8) return res.sendStatus(409);
        await db.seat.create({ data: req.body });
        ${assumes("await db.seat.findMany()", "8", "refused above")}
      });`,
    "the settings replace the guess": {
      files: {
        "stallcheck.toml": `[tables]\nCities = 50\n"shop.towns" = 90_000\n`,
        "server.ts": route(`
          ${assumes("await db.city.findMany()", "50", "the settings")} // note nested-loop
          ${grows("await db.town.findMany()", "90,000 rows")}`),
      },
    },
  },
  "nested-loop",
);
