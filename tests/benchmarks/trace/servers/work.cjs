// What the servers' routes do. Every planted stall is in `stall`, so its stack does not give its route away.
"use strict";

const { pbkdf2Sync } = require("node:crypto");
const fs = require("node:fs");
const net = require("node:net");
const { setImmediate: nextTurn, setTimeout: sleep } = require("node:timers/promises");

const POOL_SIZE = 2;
const rows = Array.from({ length: 30 }, (_, id) => ({ id, name: `row ${id}` }));

/** The ordinary route: one wait, and 1 kB of JSON. */
async function listRows(shop) {
  return (await nextTurn(rows)).map((row) => ({ ...row, shop }));
}

// A database client's pool, with callbacks. The first requests open its connections, and all later ones share them.
const database = net.createServer((socket) => socket.pipe(socket).unref()).unref();
const [free, waiting] = [[], []];
let opened = 0;

function query(done) {
  if (free.length === 0 && opened < POOL_SIZE) {
    opened++;
    free.push(net.connect(database.address().port, "127.0.0.1").unref());
  }
  const socket = free.pop();
  if (!socket) return void waiting.push(done);
  socket.write("?");
  socket.once("data", () => {
    free.push(socket);
    if (waiting.length > 0) query(waiting.shift());
    done();
  });
}

const lengths = [];

function stall({ ms, native }) {
  const start = performance.now();
  if (native) pbkdf2Sync("", "", ms * 1500, 32, "sha256");
  while (performance.now() - start < ms);
  lengths.push(performance.now() - start);
}

const shapes = {
  sync: (plan) => stall(plan),
  async awaited(plan) {
    await sleep(5);
    stall(plan);
  },
  async between(plan) {
    await fs.promises.stat(__filename);
    stall(plan);
    await sleep(20);
  },
  callback: (plan) => new Promise((resolve) => fs.readFile(__filename, () => resolve(stall(plan)))),
  pooled: (plan) => new Promise(query).then(() => stall(plan)).then(() => new Promise(query)),
};

const plant = ({ shape, ms, native }) => shapes[shape]({ ms: Number(ms), native: native === "true" });

/** Tells the benchmark the port, and answers each line of input with the CPU time and the stalls so far. */
function announce(server) {
  server.keepAliveTimeout = 0; // a long stall would close the waiting connections
  database.listen(0, "127.0.0.1", () => console.log(server.address().port));
  process.stdin.on("data", () => {
    const { user, system } = process.cpuUsage();
    console.log(JSON.stringify({ cpuUs: user + system, lengths }));
  });
  process.stdin.on("end", () => process.exit());
}

module.exports = { announce, listRows, plant };
