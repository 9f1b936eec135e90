import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "a module that the client names": route(`
    require("./themes/" + req.query.theme); // warning sync-call "require"
    require("./themes/" + process.env.THEME);`),
  "a read behind a cache, unless the client picks the key": route(
    `res.send(page("home") + upload(req.query.name));`,
    `import fs from "node:fs"; const pages = new Map(), uploads = {};
     function page(name) {
       const text = pages.get(name) ?? fs.readFileSync(name); // note sync-call
       pages.set(name, text);
       return text;
     }
     function upload(name) {
       if (!uploads[name]) uploads[name] = fs.readFileSync(name); // warning sync-call
       return uploads[name];
     }`,
  ),
  "file calls": route(
    `fs.readFileSync("page.html"); // warning sync-call "fs.readFileSync" "waits for the disk" help "promises"
     fs.appendFileSync("audit.log", req.ip); // warning sync-call
     if (fs.existsSync("maintenance")) return; // warning sync-call
     await fs.promises.readFile("page.html");
     fs.createReadStream("page.html").pipe(res);`,
    `import fs from "node:fs";`,
  ),
  "child processes": route(
    `execSync("git pull"); // error sync-call "child process"
     spawnSync("convert", ["a.png", "a.jpg"]); // error sync-call
     execFile("git", ["status"], () => res.end());`,
    `import { execFile, execSync, spawnSync } from "child_process";`,
  ),
  "key derivation": route(
    `crypto.pbkdf2Sync(req.body.password, "salt", 310_000, 32, "sha256"); // error sync-call "a call"
     crypto.scryptSync(req.body.password, "salt", 64); // error sync-call
     crypto.generateKeyPairSync("rsa", { modulusLength: 4096 }); // error sync-call
     bcrypt.compareSync(req.body.password, "hash"); // error sync-call
     await bcrypt.compare(req.body.password, "hash");
     crypto.randomBytes(16);
     crypto.createHash("sha256").update(req.body.password).digest("hex");`,
    `import * as crypto from "node:crypto"; import bcrypt from "bcrypt";`,
  ),
  "compression is priced by its input": `${express}
    import { gzipSync } from "node:zlib";
    app.post("/small", (req, res) => res.send(gzipSync(req.body.text))); // warning sync-call grows "n" at 5e6
    app.post("/large", express.raw({ limit: "200mb" }), (req, res) =>
      res.send(gzipSync(req.body))); // error sync-call "the client's data, up to 200 MB"`,
  "Atomics.wait": route(`
    const cell = new Int32Array(new SharedArrayBuffer(4));
    Atomics.wait(cell, 0, 0, 250); // finds sync-call
    await Atomics.waitAsync(cell, 0, 0, 250).value;`),
  "an embedded database": route(
    `byId.get(req.body.id); // warning sync-call "database"`,
    `import Database from "better-sqlite3";
     const byId = new Database("shop.db").prepare("SELECT * FROM items WHERE id = ?");`,
  ),
  "every kind of alias": route(
    `slurp("a"); // warning sync-call "fs.readFileSync"
     io.list("."); // warning sync-call "fs.readdirSync"
     fs["statSync"]("a"); // warning sync-call
     bound("a"); // warning sync-call
     fs.unlinkSync.call(fs, "a"); // warning sync-call
     fs?.mkdirSync?.("a"); // warning sync-call
     (await import("node:fs")).rmSync("a"); // warning sync-call
     ["a", "b"].forEach(fs.unlinkSync); // warning sync-call`,
    `const fs = require("fs"), { readFileSync: slurp } = fs;
     const io = { list: fs.readdirSync }, bound = fs.readFileSync.bind(fs);`,
  ),
  "a name alone does not block": route(
    `startSync();
     calendar.readFileSync("a");
     { const fs = { readFileSync: (name) => pages.get(name) }; fs.readFileSync("a"); }`,
    `import fs from "fs"; import calendar from "calendar-client";
     const pages = new Map();
     function startSync() { return pages.size; }`,
  ),
  "a cheap call for each row": route(
    `for (const photo of await db.photo.findMany()) {
       photo.lost = !existsSync(photo.path); // warning sync-call "once for each item" "query with no limit" at 70000
     }`,
    `import { existsSync } from "fs";`,
  ),
  "a chain is reported on the line of the call": route(`
    require("node:child_process")
      .execSync("uptime") // error sync-call
      .toString();`),
  "a helper that start-up and a route share": route(
    `res.json(settings());`,
    `import fs from "fs";
     const settings = () => fs.readFileSync("settings.json"); // warning sync-call via "POST /"
     const banner = () => fs.readFileSync("banner.txt");
     console.log(banner(), settings());`,
  ),
  "no caller": `${express}
    import { execSync } from "child_process";
    export const revision = () => execSync("git rev-parse HEAD"); // note sync-call "no caller is known"`,
  "a fixed folder is made once, and a client's each time": route(
    `const own = path.join(root, req.query.name);
     if (!fs.existsSync(root)) // warning sync-call
       fs.mkdirSync(root); // note sync-call
     if (!fs.existsSync(own)) // warning sync-call
       fs.mkdirSync(own); // warning sync-call`,
    `import fs from "node:fs"; import path from "node:path"; const root = path.join(__dirname, "uploads");`,
  ),
};

checkCases(cases, "sync-call");
