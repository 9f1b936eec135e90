import { checkCases, route } from "../support/cases.mjs";
import { small, square } from "./square.mjs";

const assumes = (list, amount, reason = "") => `${square(list)} // why "assumed: ${amount} rows" "${reason}"`;
const job = (...tables) => `setInterval(() => { ${tables.map((table) => `db.${table}.create({ data: {} });`).join(" ")} }, 1000);`;

const owned = [..."abcdef"].map((letter) => `model Extra${letter} {\n id Int @id\n shop Shop @relation(fields: [shopId], references: [id])\n}`);
const prisma = `enum State {
  OPEN
  DONE
}
model Shop {
  id     Int     @id
  orders Order[]
}
model Order {
  id     Int    @id
  number String @unique // shown on the invoice { never reused }
  state  State
  isPaid Boolean
  day    Int
  shop   Shop   @relation(fields: [shopId], references: [id])
  shopId Int
  lines  Line[]

  @@unique([shopId, day(sort: Desc)])
  @@map("purchases")
}
model Line {
  id      Int   @id
  order   Order @relation(fields: [orderId], references: [id])
  orderId Int
}
${owned.join("\n")}`;

const withSchema = (body, schema = prisma, more = {}) => ({
  files: { "prisma/schema.prisma": schema, "server.ts": route(body, job("order", "line")), ...more },
});
const orders = (where) => `await db.order.findMany({ where: ${where} })`;

checkCases(
  {
    "a unique column gives one row, and a list of them as many": withSchema(`
      ${small(orders("{ number: req.query.number }"), 1)}
      ${small(orders(`{ number: { in: ["a", "b", "c"] } }`), 3)}
      ${small(orders("{ shopId: req.user.shop, day: req.query.day }"), 1)}
      ${assumes(orders("{ day: req.query.day }"), "20,000", "picks a part")} // finds nested-loop`),
    "a schema that is saved with a byte order mark and CRLF says the same": withSchema(
      `\n${small(orders("{ number: req.query.number }"), 1)}`,
      `\uFEFF${prisma.replaceAll("\n", "\r\n")}`,
    ),
    "a schema in the middle of an edit still gives what it has": withSchema(
      `\n${small(orders("{ number: req.query.number }"), 1)}`,
      prisma.slice(0, prisma.indexOf("@@unique") + 14),
    ),
    "a boolean or an enumeration picks no small group": withSchema(`
      ${assumes(orders("{ state: req.query.state }"), "1 million")} // finds nested-loop
      ${assumes(orders("{ isPaid: req.query.paid }"), "1 million")} // finds nested-loop`),
    "a tenant has many children, and a row below it few": withSchema(`
      ${assumes(orders("{ shopId: req.user.shop }"), "20,000", "picks a part")} // finds nested-loop
      ${assumes("await db.line.findMany({ where: { orderId: req.params.id } })", "400", "children")}`),
    "the lists that a row is fetched with are rows too": withSchema(`
      const shop = await db.shop.findFirst({ include: { orders: { include: { lines: true } } } });
      ${assumes("shop.orders", "20,000", "a job adds to")} // finds nested-loop
      ${assumes("shop.orders[0].lines", "400", "children")}
      ${small("(await db.shop.findFirst({ include: { orders: { take: 20 } } })).orders", 20)}`),
    "a model is known by the name of its table": withSchema(
      `\n${assumes("await db.order.findMany()", "300", "the settings")}`,
      prisma,
      { "stallcheck.toml": "[tables]\npurchases = 300\n" },
    ),
    "entity classes give keys": route(
      `const users = source.getRepository(User);
       ${small("await users.find({ where: { email: req.query.email } })", 1)}
       ${small("await users.find({ where: { team: req.query.team, nick: req.query.nick } })", 1)}
       ${assumes("await users.find({ where: { nick: req.query.nick } })", "20,000")} // finds nested-loop`,
      `import { Column, DataSource, Entity, Unique } from "typeorm"; const source = new DataSource({});
       @Entity() @Unique(["team", "nick"]) class User { @Column({ unique: true }) email: string; @Column() nick: string; }`,
    ),
    "Drizzle's tables give keys": route(
      `${small("await orm.select().from(users).where(eq(users.email, req.query.email))", 1)}
       ${assumes("await orm.select().from(users).where(eq(users.nick, req.query.nick))", "20,000")} // finds nested-loop`,
      `import { eq } from "drizzle-orm"; import { pgTable, text } from "drizzle-orm/pg-core";
       import { drizzle } from "drizzle-orm/node-postgres"; const orm = drizzle("");
       const users = pgTable("users", { email: text("email").notNull().unique(), nick: text("nick") });`,
    ),
    "Knex's migrations give keys, also to SQL": {
      files: {
        "migrations/1.js": `exports.up = (knex) => knex.schema.createTable("users", (table) => {
          table.increments("id"); table.string("e_mail").notNullable().unique(); table.string("nick"); });`,
        "server.ts": route(
          `${small(`await knex("users").where("e_mail", req.query.email)`, 1)}
           ${small(`(await pool.query("SELECT * FROM users WHERE e_mail = $1", [1])).rows`, 1)}
           ${assumes(`await knex("users").where("nick", req.query.nick)`, "20,000")} // finds nested-loop`,
          `import Knex from "knex"; import { Pool } from "pg"; const knex = Knex({}), pool = new Pool();`,
        ),
      },
    },
  },
  "nested-loop",
);
