import { checkCases, route } from "../support/cases.mjs";

const cases = {
  "a hash for each item of a request": route(
    `await Promise.all(req.body.users.map((user) =>
       bcrypt.hash(user.password, 12))); // warning pool-saturation "the client's data" grows "n" at 8 help "concurrency limit"`,
    `import bcrypt from "bcrypt";`,
  ),
  "callbacks started by a loop": route(
    `for (let i = 0; i < req.body.count; i++) {
       pbkdf2("secret", "salt", 100_000, 64, "sha512", () => {}); // warning pool-saturation "a number that the client chooses"
     }`,
    `import { pbkdf2 } from "node:crypto";`,
  ),
  "promises collected in a list, through a helper": route(
    `const jobs = [];
     for (const photo of await db.photo.findMany()) jobs.push(thumbnail(photo));
     await Promise.allSettled(jobs);`,
    `import sharp from "sharp";
     async function thumbnail(photo) {
       return sharp(photo.path).resize(200).toBuffer(); // warning pool-saturation "query with no limit" via "thumbnail"
     }`,
  ),
  "a hash inside a promise made by hand": route(
    `req.body.keys.forEach(async (key) => res.write(await derive(key)));`,
    `import crypto from "crypto";
     const derive = (key) => new Promise((resolve) => {
       crypto.scrypt(key, "salt", 32, (error, hash) => resolve(hash)); // warning pool-saturation
     });`,
  ),
  "light jobs need a larger count": route(
    `const all = await db.file.findMany(), page = await db.file.findMany({ take: 200 });
     await Promise.all(all.map((file) => readFile(file.path))); // warning pool-saturation at 5000
     await Promise.all(page.map((file) => readFile(file.path)));`,
    `import { readFile } from "node:fs/promises";`,
  ),
  "a count that is unknown": route(
    `const users = req.team.members;
     await Promise.all(users.map((user) => argon2.hash(user.pin))); // note pool-saturation "unknown size"`,
    `import argon2 from "argon2";`,
  ),
  "jobs that take turns": route(
    `const { users } = req.body;
     for (const user of users) await bcrypt.hash(user.password, 12);
     await Promise.all(users.map((user) => limit(() => bcrypt.hash(user.password, 12))));
     await pMap(users, (user) => bcrypt.hash(user.password, 12), { concurrency: 2 });
     await Promise.all([req.body.password, req.body.pin].map((secret) => bcrypt.hash(secret, 12)));`,
    `import bcrypt from "bcrypt"; import pLimit from "p-limit"; import pMap from "p-map";
     const limit = pLimit(2);`,
  ),
  "batches of a fixed size": route(
    `const { users } = req.body;
     for (let at = 0; at < users.length; at += 3) {
       await Promise.all(users.slice(at, at + 3).map((user) => bcrypt.hash(user.password, 12)));
     }
     for (const batch of chunk(users, 3)) await Promise.all(batch.map((user) => bcrypt.hash(user.password, 12)));`,
    `import bcrypt from "bcrypt"; import { chunk } from "lodash";`,
  ),
  "a chain of promises": route(
    `await req.body.users.reduce((last, user) => last.then(() => bcrypt.hash(user.password, 12)), Promise.resolve());`,
    `import bcrypt from "bcrypt";`,
  ),
  "network calls do not use the pool": route(`
    await Promise.all(req.body.ids.map((id) => db.user.findUnique({ where: { id } })));
    await Promise.all(req.body.ids.map((id) => fetch("https://staff.example/" + id)));`),
  "batches from lodash's own file": route(
    `for (const batch of chunk(req.body.users, 2)) await Promise.all(batch.map((user) => bcrypt.hash(user.password, 12)));`,
    `import bcrypt from "bcrypt"; import chunk from "lodash/chunk.js";`,
  ),
  "a job that few of an assumed number of rows need": route(
    `const users = await db.user.findMany();
     users.map((user) => { if (user.state === "new") bcrypt.hash(user.code, 10); }); // note pool-saturation
     users.map((user) => bcrypt.hash(user.code, 10)); // warning pool-saturation`,
    `import bcrypt from "bcrypt";`,
  ),
};

checkCases(cases, "pool-saturation");
