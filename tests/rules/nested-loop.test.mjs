import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "a join of two queries, by each kind of search": route(`
    const users = await db.user.findMany(), posts = await db.post.findMany();
    const ids = posts.map((post) => post.userId);
    for (const user of users) {
      user.first = posts.find((post) => post.userId === user.id); // warning nested-loop "query with no limit" grows "n^2" at 9000 help "Map"
      user.posts = posts.filter((post) => post.userId === user.id); // warning nested-loop
      user.banned = posts.some((post) => post.reported === user.id); // warning nested-loop
      user.active = ids.includes(user.id); // warning nested-loop
      user.rank = ids.indexOf(user.id); // warning nested-loop
    }`),
  "all pairs, by index": route(`
    const bookings = await db.booking.findMany();
    let clashes = 0;
    for (let i = 0; i < bookings.length; i++) {
      for (let j = i + 1; j < bookings.length; j++) { // warning nested-loop "its own items" at 8000 help "slices"
        if (bookings[i].end > bookings[j].start) clashes++;
      }
    }`),
  "a client's list against itself": route(`
    const unique = [];
    for (const tag of req.body.tags) {
      if (!unique.includes(tag)) unique.push(tag); // error nested-loop "the client's data" grows "n^2" at 10000
    }`),
  "a scan in a comparator": route(`
    const tasks = await db.task.findMany();
    const order = (await db.position.findMany()).map((position) => position.taskId);
    tasks.sort((a, b) =>
      order.indexOf(a.id) // warning nested-loop
      - b.rank);`),
  "a scan two calls away, in another file": {
    files: {
      "server.ts": route(
        `const [orders, refunds] = await Promise.all([db.order.findMany(), db.refund.findMany()]);
         res.json(orders.map((order) => present(order, { refunds })));`,
        `import { present } from "./present";`,
      ),
      "present.ts": `
        const refundOf = (id, all) => all.find((refund) => refund.orderId === id); // warning nested-loop via "present"
        export function present(order, { refunds }) {
          return { id: order.id, refund: refundOf(order.id, refunds) };
        }`,
    },
  "one value that is serialised for each socket": route(
    `const prices = await db.price.findMany(), text = JSON.stringify(prices);
     for (const client of sockets.clients) client.send(JSON.stringify(prices)); // warning nested-loop "serialised anew"
     for (const client of sockets.clients) client.send(text);
     for (const price of prices) res.write(JSON.stringify(price));`,
    `import { WebSocketServer } from "ws"; const sockets = new WebSocketServer({ port: 1 });`,
  ),
  "every pair of two lists whose sizes are assumed": route(
    `const groups = await db.group.findMany(), files = await db.file.findMany();
     groups.map((group) => files.map((file) => ({ group, file }))); // note nested-loop`,
  ),
  },
  "a scan of a class's own state": `${express}
    class Rooms {
      private members: Member[] = [];
      join(member: Member) { this.members.push(member); }
      private partnerOf(member: Member) {
        return this.members.find((other) => other.room === member.room); // warning nested-loop "state that serving code adds to"
      }
      pairs() { return this.members.map((member) => [member, this.partnerOf(member)]); }
    }
    const rooms = new Rooms();
    app.post("/join", (req, res) => rooms.join(req.body));
    app.get("/pairs", (req, res) => res.json(rooms.pairs()));`,
  "accumulators that are copied": route(`
    const rows = await db.item.findMany();
    rows.reduce((all, row) => [...all, row.id], []); // warning nested-loop "so far is copied" at 9000 help "in place"
    rows.reduce((all, row) => ({ ...all, [row.id]: row }), {}); // warning nested-loop "so far is copied" at 1000
    rows.reduce((all, row) => all.concat(row.tags), []); // warning nested-loop "so far is copied"
    rows.reduce((all, row) => Object.assign({}, all, { [row.id]: row }), {}); // warning nested-loop
    let names = [];
    for (const row of rows) names = [...names, row.name]; // warning nested-loop`),
  "accumulators that grow in place": route(`
    const rows = await db.item.findMany();
    rows.reduce((all, row) => Object.assign(all, { [row.id]: row }), {});
    rows.reduce((all, row) => { all.push({ ...row }); return all; }, []);
    rows.map((row) => ({ ...row, tags: [...row.tags, "new"] }));`),
  "Buffer.concat for each chunk of an upload": `
    import http from "node:http";
    http.createServer(async (req, res) => {
      const chunks = [];
      for await (const chunk of req) chunks.push(chunk);
      let body = Buffer.alloc(0);
      for (const chunk of chunks) body = Buffer.concat([body, chunk]); // error nested-loop "so far is copied"
    });`,
  "shift, unshift and splice for each item": route(`
    const pending = await db.mail.findMany(), sent = await db.sent.findMany(), newestFirst = [];
    while (pending.length > 0) res.write(pending.shift().subject); // warning nested-loop "is moved" grows "n^2"
    for (const mail of sent) newestFirst.unshift(mail); // warning nested-loop "is moved"
    for (let i = sent.length - 1; i >= 0; i--) if (sent[i].spam) sent.splice(i, 1); // warning nested-loop "is moved"`),
  "a tree built by scanning the list at each node": route(
    `res.json(thread(await db.comment.findMany(), null));`,
    `function thread(comments, parentId) {
       return comments
         .filter((comment) => comment.parentId === parentId) // warning nested-loop "query with no limit"
         .map((comment) => ({ id: comment.id, replies: thread(comments, comment.id) }));
     }`,
  ),
  "lodash's searches": route(
    `const users = await db.user.findMany(), teams = await db.team.findMany();
     _.forEach(users, (user) => {
       user.team = _.find(teams, { id: user.teamId }); // warning nested-loop
     });
     _.uniqWith(users, _.isEqual); // warning nested-loop
     const byId = _.keyBy(teams, "id");
     users.map((user) => byId[user.teamId]);`,
    `import _ from "lodash";`,
  ),
  "tasks that all start in one turn": route(`
    const users = await db.user.findMany(), roles = await db.role.findMany();
    await Promise.all(users.map(async (user) => {
      const role = roles.find((one) => one.userId === user.id); // warning nested-loop
      await db.audit.create({ data: { role } });
    }));`),
  "an await that is not a yield": route(
    `const users = await db.user.findMany(), roles = await db.role.findMany();
     for (const user of users) {
       await label(user);
       user.role = roles.find((one) => one.userId === user.id); // warning nested-loop
     }`,
    `async function label(user) { return user.name.trim(); }`,
  ),
  "a search in a loop is a note when no size is known": route(
    `req.team.members.map((member) => req.team.roles.find((role) => role.id === member.role)); // note nested-loop`,
  ),
  "an await behind a condition ends no stall, unless a counter makes it regular": route(`
    const users = await db.user.findMany();
    for (const user of users) if (users.some((other) => other.boss === user.id)) await db.user.update({}); // warning nested-loop
    for (const [at, user] of users.entries()) { // why "it yields"
      users.some((other) => other.boss === user.id);
      if (at % 100 === 0) await db.user.count();
    }`),
  "three loops over capped lists": route(`
    const { a, b, c } = req.body;
    if (a.length > 550 || b.length > 550 || c.length > 550) return;
    for (const x of a) for (const y of b) c.some((z) => z.n === x.n + y.n); // error nested-loop grows "n^3"`),
  "a product that each turn multiplies": route(`
    let rows = [[]];
    for (const choices of req.body.options) rows = rows.flatMap((row) => choices.map((one) => [row, one])); // error nested-loop grows "2^n"`),
  "a bucket that is searched by the loop that fills it": route(`
    const byKey = {};
    for (const item of req.body.items) {
      byKey[item.key] ??= [];
      if (!byKey[item.key].includes(item.id)) byKey[item.key].push(item.id); // error nested-loop
    }`),
  "steps that pass the budget only together give one finding": route(`
    const { a, b } = req.body;
    if (a.length > 3400 || b.length > 3400) return;
    a.filter((x) => b.some((y) => y.m === x.m)); // error nested-loop "with the other steps"
    a.filter((x) => b.some((y) => y.n === x.n));
    a.filter((x) => b.some((y) => y.o === x.o));`),
  "a buffer that is joined or split for each chunk": route(`
    const parts = [];
    let pending = "";
    req.on("data", (chunk) => { parts.push(chunk); res.write(String(Buffer.concat(parts).length)); }); // warning nested-loop "copied for each chunk"
    req.on("data", (chunk) => { pending += chunk; pending = pending.split("\\n").pop(); }); // warning nested-loop "split for each chunk"`),
  "one side of unknown size": route(`
    const users = await db.user.findMany();
    const members = req.team.members;
    users.map((user) => members.find((member) => member.email === user.email)); // note nested-loop "unknown size"`),
  "parents and their children": route(`
    const orders = await db.order.findMany({ include: { lines: true } });
    for (const order of orders) for (const line of order.lines) res.write(line.sku);
    orders.filter(({ lines }) => lines.some((line) => line.late));
    for (let i = 0; i < orders.length; i++) for (let j = 0; j < orders[i].lines.length; j++) res.write("x");`),
  "groups of one list": route(`
    const byDay = new Map();
    for (const visit of await db.visit.findMany()) {
      if (!byDay.has(visit.day)) byDay.set(visit.day, []);
      byDay.get(visit.day).push(visit);
    }
    for (const [day, visits] of byDay) res.write(day + visits.filter((visit) => visit.paid).length);`),
  "short lists, lookups and strings": route(
    `const tickets = await db.ticket.findMany();
     const closed = new Set(tickets.map((ticket) => ticket.duplicateOf));
     tickets.filter((ticket) => OPEN.includes(ticket.state) && !closed.has(ticket.id));
     OPEN.map((state) => tickets.filter((ticket) => ticket.state === state).length);
     tickets.filter((ticket) => ticket.title.includes(req.body.word) || req.body.text.includes(ticket.key));`,
    `const OPEN = ["new", "triaged", "started"];`,
  ),
  "a merge of two sorted lists": route(`
    const trades = await db.trade.findMany(), quotes = await db.quote.findMany();
    let at = 0;
    for (const trade of trades) {
      while (at < quotes.length && quotes[at].time < trade.time) at++;
      trade.quote = quotes[at];
    }`),
  "work cut up by a real yield": route(
    `const users = await db.user.findMany(), posts = await db.post.findMany();
     for (const [at, user] of users.entries()) {
       user.posts = posts.filter((post) => post.userId === user.id);
       if (at % 50 === 0) await setImmediate();
     }
     for (const user of users) await db.user.update({ data: posts.find((post) => post.userId === user.id) });`,
    `import { setImmediate } from "node:timers/promises";`,
  ),
  "a helper is judged for each caller": route(
    `const rows = await db.row.findMany();
     missing(rows, ["id", "name"]);
     missing(["a", "b"], rows.map((row) => row.key));`,
    `function missing(wanted: string[], present: string[]) { return wanted.filter((one) => !present.includes(one)); }`,
  ),
  "a loop over an awaited query": route(`
    const teams = await db.team.findMany();
    for (const user of await db.user.findMany()) user.team = teams.find((team) => team.id === user.teamId); // warning nested-loop`),
  "a turn that can skip its await": route(`
    const known = await db.user.findMany();
    for (const row of await db.signup.findMany()) {
      if (known.some((user) => user.email === row.email)) continue; // warning nested-loop
      await db.user.create({ data: row });
      known.find((user) => user.name === row.name);
    }`),
  "each object's own list, through its method": route(
    `carts.push(new Cart(req.body)); res.json(carts.map((cart) => cart.total()));`,
    `const carts = [];
     class Cart {
       constructor(body) { this.lines = body.lines; }
       total() { return this.lines.reduce((sum, line) => sum + line.price, 0); }
     }`,
  ),
  "a shared list that is passed beside the item": route(
    `const users = await db.user.findMany();
     for (const user of users) describe({ user, users });`,
    `const describe = ({ user, users }) => users.filter((other) => other.boss === user.id); // warning nested-loop`,
  ),
  "a walk through a client's tree": route(
    `walk(req.body);`,
    `function walk(value) { return Array.isArray(value) ? value.map(walk) : Object.values(value).some((part) => walk(part)); }`,
  ),
  "lists kept by key, and a replacement in place": route(`
    const byTeam = {}, users = await db.user.findMany();
    for (const user of users) byTeam[user.team] = [...(byTeam[user.team] ?? []), user]; // warning nested-loop "copied"
    for (let at = 0; at < users.length; at++) users.splice(at, 1, { id: at });`),
  "a sort on each turn, whatever the size": route(
    `for (const file of listing) if (_.sortBy(listing, "date").pop() === file) res.write(file.name); // note nested-loop "is sorted once"`,
    `import _ from "lodash"; import { listing } from "some-mirror";`,
  ),
  "Buffer.concat as the chunks arrive": `
    import http from "node:http";
    http.createServer((req) => {
      let body = Buffer.alloc(0), unread = Buffer.alloc(0);
      req.on("data", (chunk) => { body = Buffer.concat([body, chunk]); }); // warning nested-loop "each chunk that arrives"
      req.on("data", (chunk) => {
        unread = Buffer.concat([unread, chunk]);
        unread = unread.subarray(unread.lastIndexOf(10) + 1);
      });
    });`,
  "a de-duplicating helper with many callers": route(
    `unique(["a", "b"]); unique(Object.keys({ a: 1 })); unique(await db.user.findMany());`,
    `const unique = (list) => list.filter((item, at) => list.indexOf(item) === at); // warning nested-loop`,
  ),
  "two registries that meet only behind a test": route(
    `rooms.push(req.body); users.push(req.body);
     for (const room of rooms) count(room);
     for (const room of rooms) if (room.id === req.body.id) tell(room);`,
    `const rooms = [], users = [];
     const count = (room) => users.filter((user) => user.room === room.id); // warning nested-loop
     const tell = (room) => users.filter((user) => user.room === room.id); // note nested-loop`,
  ),
};

checkCases(cases, "nested-loop");
