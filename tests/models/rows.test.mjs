import { checkCases, dedupe } from "../support/cases.mjs";

/** A route that runs each query, and is quadratic in its result. Only the `unlimited` ones are findings. */
function queries(setUp, { unlimited, limited }) {
  const use = (query) => `{ const list = ${query}; ${dedupe("list")}; }`;
  const lines = [...unlimited.map((query) => `${use(query)} // finds nested-loop`), ...limited.map(use)];
  return { files: `${setUp}\nrequire("express")().get("/", async () => {\n${lines.join("\n")}\n});` };
}

checkCases({
  LoopBack: queries(`import { DefaultCrudRepository } from "@loopback/repository";
    class Lamps extends DefaultCrudRepository {} const lamps = new Lamps();`, {
    unlimited: ["await lamps.find()"],
    limited: ["await lamps.find({ limit: 20 })"],
  }),

  Prisma: queries(`import { PrismaClient } from "@prisma/client"; class Db extends PrismaClient {} const db = new Db();`, {
    unlimited: ["await db.user.findMany()", "await db.user.groupBy({ by: ['a'] })", "await db.$queryRaw`SELECT a FROM b`"],
    limited: ["await db.user.findMany({ take: 20 })", "await db.$queryRaw`SELECT a FROM b LIMIT 5`"],
  }),
  TypeORM: queries(
    `import { BaseEntity, DataSource, Repository } from "typeorm";
     class User extends BaseEntity {}
     const source = new DataSource({}), users: Repository<User> = inject();`,
    {
      unlimited: [
        "await users.find({ where: { a: 1 } })",
        "await User.findBy({ a: 1 })",
        "(await source.getRepository(User).findAndCount())[0]",
        "await source.manager.find(User)",
        "await users.createQueryBuilder('u').where('a').orderBy('b').getMany()",
      ],
      limited: ["await users.find({ take: 5 })", "await users.createQueryBuilder().take(5).where('a').getMany()"],
    },
  ),
  Sequelize: queries(
    `import { Model, Sequelize } from "sequelize";
     class User extends Model {}
     const db = new Sequelize(), Post = db.define("post", {});`,
    {
      unlimited: ["await User.findAll()", "(await Post.findAndCountAll()).rows", "(await db.query('SELECT a FROM b'))[0]"],
      limited: ["await User.findAll({ limit: 5 })", "(await Post.findAndCountAll({ limit: 5 })).rows"],
    },
  ),
  Mongoose: queries(`import mongoose from "mongoose"; const User = mongoose.model("User");`, {
    unlimited: ["await User.find({ a: 1 }).sort({ b: 1 }).lean()", "await User.find().exec()", "await User.aggregate([])"],
    limited: [
      "await User.find().limit(5).lean().exec()",
      "await User.aggregate([{ $match: {} }, { $limit: 5 }])",
      "await User.findOne()",
    ],
  }),
  MongoDB: queries(`import { MongoClient } from "mongodb"; const users = new MongoClient("").db().collection("a");`, {
    unlimited: ["await users.find().sort({ a: 1 }).toArray()"],
    limited: ["await users.find().limit(5).toArray()", "await users.find({}, { limit: 5 }).toArray()"],
  }),
  "Knex and Objection": queries(`const db = require("knex")({}); class User extends require("objection").Model {}`, {
    unlimited: ["await db('a').join('b', 'c', 'd').where({ a: 1 })", "await db.select().from('a')", "await User.query()"],
    limited: ["await db('a').limit(5).where({ a: 1 })", "await db('a').first()", "await User.query().findById(1)"],
  }),
  Kysely: queries(`import { Kysely } from "kysely"; const db = new Kysely({});`, {
    unlimited: ["await db.selectFrom('a').selectAll().execute()"],
    limited: ["await db.selectFrom('a').limit(5).execute()", "await db.selectFrom('a').executeTakeFirst()"],
  }),
  Drizzle: queries(`import { drizzle } from "drizzle-orm/node-postgres"; const db = drizzle("");`, {
    unlimited: ["await db.select().from(a).leftJoin(b).where(c)", "await db.query.users.findMany()"],
    limited: ["await db.select().from(a).limit(5)", "await db.query.users.findMany({ limit: 5 })"],
  }),
  MikroORM: queries(`import { MikroORM } from "@mikro-orm/core"; const em = (await MikroORM.init()).em.fork();`, {
    unlimited: ["await em.find(User, {})", "await em.getRepository(User).findAll()"],
    limited: ["await em.find(User, {}, { limit: 5 })"],
  }),
  "SQL drivers": queries(
    `const pg = new (require("pg").Pool)(), sql = require("postgres")(), my = require("mysql2/promise").createPool({});`,
    {
      unlimited: [
        "(await pg.query('SELECT a FROM b')).rows",
        "(await (await pg.connect()).query({ text: 'SELECT a FROM b' })).rows",
        "await sql`SELECT a FROM b`",
        "(await my.execute('SELECT a FROM b'))[0]",
      ],
      limited: [
        "(await pg.query('SELECT a FROM b LIMIT 5')).rows",
        "await sql`SELECT a FROM b LIMIT 5`",
        "(await my.query('SELECT a FROM b LIMIT 5'))[0]",
      ],
    },
  ),
  Redis: queries(`const a = new (require("ioredis"))(), b = require("redis").createClient();`, {
    unlimited: ["await a.keys('*')", "await b.sMembers('a')", "await a.lrange('a', 0, -1)"],
    limited: ["await a.lrange('a', 0, 9)", "await a.lrange('a', -10, -1)"],
  }),
  "document stores": queries(
    `const pouch = new (require("pouchdb"))("a"), store = require("firebase-admin").firestore();
     const supabase = require("@supabase/supabase-js").createClient();`,
    {
      unlimited: ["(await pouch.allDocs()).rows", "(await store.collection('a').where('b', '==', 1).get()).docs"],
      limited: [
        "(await pouch.allDocs({ limit: 5 })).rows",
        "(await store.collection('a').limit(5).get()).docs",
        "(await supabase.from('a').select().eq('b', 1)).data",
      ],
    },
  ),
  "Drizzle's aggregates and keys": queries(
    `import { and, count, eq, inArray, sql } from "drizzle-orm"; const db = require("drizzle-orm/node-postgres").drizzle();`,
    {
      unlimited: [
        "await db.select({ n: count() }).from(t).groupBy(t.a)",
        "await db.select({ n: sql`count(*) over ()` }).from(t)",
      ],
      limited: [
        "await db.select({ n: count() }).from(t).leftJoin(u)",
        "await db.select({ n: sql`count(*)`.mapWith(Number) }).from(t)",
        "await db.select().from(t).where(and(eq(t.a, 1), eq(t.id, 1)))",
        "await db.select().from(t).where(inArray(t.id, [1, 2]))",
      ],
    },
  ),
  "aggregates and keys in Knex, Kysely and TypeORM": queries(
    `const knex = require("knex")(), db = new (require("kysely").Kysely)(), source = new (require("typeorm").DataSource)();`,
    {
      unlimited: [
        "await knex('t').where('id', '>', 1)",
        "await db.selectFrom('t').select((eb) => eb.fn.countAll().over().as('n')).execute()",
        "await db.selectFrom('t').select((eb) => eb.selectFrom('u').select(eb.fn.countAll()).as('n')).execute()",
        "await source.sql`SELECT a FROM t`",
      ],
      limited: [
        "await knex('t').where({ id: 1 })",
        "await knex('t').whereIn('id', [1, 2])",
        "await db.selectFrom('t').where('id', '=', 1).execute()",
        "await db.selectFrom('t').select((eb) => [eb.fn.countAll().as('n')]).execute()",
        "await source.createQueryBuilder().select('COUNT(*)', 'n').getRawMany()",
      ],
    },
  ),
  "MongoDB's pipelines and Meteor's collections": queries(
    `import { Mongo } from "meteor/mongo"; const User = require("mongoose").model("User"), users = new Mongo.Collection("a");`,
    {
      unlimited: [
        "await User.find().limit(0)",
        "await User.where('a').gt(0)",
        "await User.aggregate().match({ a: 1 }).exec()",
        "await User.aggregate([{ $group: { _id: '$a' } }])",
        "await User.aggregate([{ $group: { _id: null } }, { $unwind: '$a' }])",
        "await users.find({}).fetchAsync()",
      ],
      limited: [
        "await User.aggregate([{ $group: { _id: null } }])",
        "await User.aggregate([{ $match: { a: 1 } }, { $count: 'n' }])",
        "await User.aggregate([{ $sample: { size: 5 } }])",
        "await User.find().setOptions({ limit: 5 })",
        "users.find({}, { limit: 5 }).fetch()",
      ],
    },
  ),
  "Elasticsearch, ClickHouse and BigQuery": queries(
    `const index = new (require("@elastic/elasticsearch").Client)(), house = require("@clickhouse/client").createClient();
     const big = new (require("@google-cloud/bigquery").BigQuery)();`,
    {
      unlimited: [
        "(await index.search({ size: 100000 })).hits.hits",
        "await (await house.query({ query: 'SELECT a FROM b' })).json()",
        "(await big.query('SELECT a FROM b'))[0]",
      ],
      limited: [
        "(await index.search({})).hits.hits",
        "await (await house.query({ query: 'SELECT a FROM b LIMIT 5' })).json()",
        "(await big.query({ query: 'SELECT a FROM b LIMIT 5' }))[0]",
      ],
    },
  ).files.replace(/(house\.query\(\{ query: 'SELECT a FROM b' .*)/, "$1 large-json"),
  "HTTP clients": queries(`const axios = require("axios"), hub = new (require("octokit").Octokit)();`, {
    unlimited: ["await hub.paginate('GET /a')", "(await axios.get('/a')).data.rows"],
    limited: ["(await hub.request('GET /a')).data"],
  }),
  "rows in a callback": {
    files: `
      const db = require("mysql").createPool({}), lite = new (require("sqlite3").verbose().Database)("a");
      require("express")().get("/", () => {
        db.query("SELECT a FROM b", (error, list) => ${dedupe("list")}); // finds nested-loop
        lite.all("SELECT a FROM b", [], (error, list) => ${dedupe("list")}); // finds nested-loop
        db.query("SELECT a FROM b LIMIT 5", (error, list) => ${dedupe("list")});
      });`,
  },
  "an array's own methods on awaited rows": {
    files: `
      const User = require("mongoose").model("User");
      require("express")().get("/", async () => {
        const [list] = await Promise.all([User.find()]);
        list.map((one) => list.find((other) => other.id === one.parent)); // finds nested-loop
      });`,
  },
});
