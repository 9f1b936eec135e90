import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "a huge constant": route(
    `let sum = 0;
     for (let i = 0; i < 5e9; i++) sum += i; // warning unbounded-loop "5 billion times" grows "n" at 1e8
     for (let i = 0; i < ROUNDS; i++) sum ^= i; // warning unbounded-loop
     for (let i = 0; i < 10_000; i++) sum += i;`,
    `const ROUNDS = 2 ** 32;`,
  ),
  "fixed loops multiply": route(`
    let sum = 0;
    for (let pass = 0; pass < 20_000_000; pass++) {
      for (let bit = 0; bit < 256; bit++) sum += pass & bit; // warning unbounded-loop
    }`),
  "a count from each part of a request": route(`
    const out = [];
    for (let i = 0; i < req.body.count; i++) out.push({ i }); // error unbounded-loop "a number that the client chooses" at 600000 help "clamp"
    for (let page = 1; page <= +req.query.pages; page++) out.push(page); // error unbounded-loop
    let left = parseInt(req.headers["x-copies"]) || 1;
    while (left-- > 0) out.push("copy"); // error unbounded-loop
    const { from = 0, to = 10 } = req.body;
    for (let id = from; id < to; id++) out.push(id); // error unbounded-loop`),
  "a count that a library call loops over": route(
    `Array.from({ length: Number(req.query.n) }, () => Math.random()); // error unbounded-loop
     _.times(req.body.n, () => Math.random()); // error unbounded-loop`,
    `import _ from "lodash";`,
  ),
  "a count passed through a service": route(
    `res.json(new Coupons().issue({ amount: req.body.amount }));`,
    `class Coupons {
       issue({ amount }: { amount: number }) {
         const codes = [];
         while (codes.length < amount) codes.push(Math.random().toString(36)); // error unbounded-loop via "issue"
         return codes;
       }
     }`,
  ),
  "a range of dates": route(`
    const days = [], end = new Date(req.query.to).getTime();
    for (let day = new Date(req.query.from).getTime(); day <= end; day += 86_400_000) { // error unbounded-loop
      days.push(new Date(day).toISOString());
    }`),
  "counts with a bound": route(`
    const out = [], size = Math.min(Number(req.query.size) || 20, 100), count = Number(req.body.count);
    for (let i = 0; i < size; i++) out.push(i);
    for (let i = 0; i < req.body.wanted && i < 500; i++) out.push(i);
    for (let i = 0; i < req.body.items.length; i++) out.push(i);
    for (let i = 0; i < Number(process.env.SHARDS); i++) out.push(i);
    if (!Number.isInteger(count) || count < 1 || count > 1000) return res.sendStatus(400);
    for (let i = 0; i < count; i++) out.push(i);`),
  "a count that shrinks fast": route(`
    let digits = 0;
    for (let rest = Number(req.query.n); rest > 0; rest = Math.floor(rest / 10)) digits++;
    for (let size = 1; size < req.body.capacity; size *= 2) digits++;`),
  "a loop that yields": route(`
    for (let i = 0; i < req.body.count; i++) await db.coupon.create({ data: { i } });`),
  "a plain pass over all rows is no finding": route(`
    const rows = await db.sale.findMany();
    for (const row of rows) res.write(String(row.id)); // why "query with no limit" "assumed: 1 million rows"`),
  "a huge count at start-up": `${express}
    let sum = 0;
    for (let i = 0; i < 5e9; i++) sum += i;
    app.get("/", (req, res) => res.json(sum));`,
  "only the loop that builds a list to the client's count": route(`
    const hours = [];
    for (let hour = 0; hour < Number(req.query.hours); hour++) hours.push(hour); // error unbounded-loop
    res.json(hours.map(String));
    for (const step of [...Array(Number(req.query.steps))]) res.write(step); // error unbounded-loop`),
  "a safety limit is no count": route(`
    for (let depth = 1; depth < Infinity; depth++) if (res.write("a")) break;
    for (let tries = 0; !res.writableEnded && tries < 1e9; tries++) res.write("a");`),
  "a date that is moved on in place": route(`
    const end = new Date(req.query.to);
    for (const day = new Date(req.query.from); day <= end; day.setDate(day.getDate() + 1)) res.write("a"); // error unbounded-loop`),
};

checkCases(cases, "unbounded-loop");

checkCases(
  {
    "a counter that starts where the client says may never move": route(
      `const first = Number(req.body.first), near = Math.min(first, 1000);
       for (let at = first; at < first + 10; at++) res.write(at); // error unbounded-loop "2^53"
       for (let at = near; at < near + 10; at++) res.write(at); // why "a fixed 10"
       for (let step = 0; step < 10; step++) res.write(first + step); // why "a fixed 10"`,
    ),
  },
  "unbounded-loop",
);
