import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "all rows, by each kind of sort": route(
    `const players = await db.player.findMany();
     players.sort((a, b) => b.score - a.score); // warning large-sort "query with no limit" grows "n log n" at 150000 help "database"
     players.toSorted((a, b) => a.age - b.age); // warning large-sort
     [...players].sort(); // warning large-sort
     orderBy(players, ["score"], ["desc"]); // warning large-sort`,
    `import { orderBy } from "lodash";`,
  ),
  "state that handlers add to": `${express}
    const hits = new Map();
    app.use((req, res, next) => { hits.set(req.url, (hits.get(req.url) ?? 0) + 1); next(); });
    app.get("/top", (req, res) => {
      const top = [...hits.entries()]
        .sort((a, b) => b[1] - a[1]) // warning large-sort "state that serving code adds to"
        .slice(0, 10);
      res.json(top);
    });`,
  "the comparator sets the price": route(
    `const { names } = req.body;
     names.sort((a, b) => a.localeCompare(b, "de", { numeric: true })); // error large-sort "costly comparison" at 1800 help "Intl.Collator"
     names.sort(byName); // error large-sort "the client's data"
     names.sort(collator.compare);
     names.sort();`,
    `const collator = new Intl.Collator("de", { numeric: true });
     function byName(a, b) { return a.localeCompare(b, undefined, { sensitivity: "base" }); }`,
  ),
  "a list under a lifted limit": `${express}
    app.post("/median", express.json({ limit: "40mb" }), (req, res) => {
      res.json(req.body.values.sort((a, b) => a - b)[0]); // error large-sort "the client's data"
    });`,
  "a known size": route(`
    const samples = Array.from({ length: 2_000_000 }, Math.random);
    samples.sort((a, b) => a - b); // warning large-sort "a fixed 2 million"`),
  "short or unknown lists": route(`
    (await db.player.findMany({ take: 500 })).sort((a, b) => b.score - a.score);
    (await db.player.findMany()).slice(0, 100).sort();
    (await (await fetch("https://scores.example/")).json()).sort();
    Object.keys(req.query).sort();
    for (const team of await db.team.findMany()) team.members.sort();`),
  "a sort that the database does": route(
    `res.json(await Player.find().sort({ score: -1 }));`,
    `import mongoose from "mongoose"; const Player = mongoose.model("Player");`,
  ),
  "a table that handlers fill is too short to matter": route(`
    await db.role.create({ data: req.body });
    const roles = await db.role.findMany();
    res.json(roles.sort()); // note large-sort`),
  "the rows under one key are a part of the table": route(`
    (await db.session.findMany({ where: { userId: req.user.id } })).sort(); // note large-sort "picks a part"
    (await db.session.findMany({ where: { open: true }, select: { userId: true } })).sort(); // warning large-sort`),
  "a body that barely holds enough of the shortest items": `import express from "express";
    express().use(express.json({ limit: "1mb" })).post("/", (req) => req.body.codes.sort()); // note large-sort`,
};

checkCases(cases, "large-sort");

checkCases(
  {
    "fewer records than numbers fit in a request": `import express from "express"; const app = express();
      app.post("/", express.json({ limit: "5mb" }), (req) => {
        req.body.scores.sort((one, other) => one - other); // error large-sort
        req.body.orders.sort((one, other) => one.day - other.day); // note large-sort
      });`,
  },
  "large-sort",
);
