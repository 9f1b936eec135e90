// Measures forms of one fixture at one size, each in a fresh server. It reads a `Job` from standard input and writes
// the results to the file `runs.json`, since a fixture's own input module may print. It stops at the first failure.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

import { open } from "./client.mjs";
import { startServer } from "./server.mjs";

const RUN_LIMIT_MS = 90_000;
// When a server dies, its broken connections are noticed first; but it is the server that can say why.
const LAST_WORDS_MS = 200;

/**
 * @typedef {object} Job
 * @property {string[][]} commands
 * @property {number} size
 * @property {string} input the path of the fixture's input.mjs, or ""
 * @property {import('./client.mjs').Protocol} protocol
 * @property {string} setup
 * @property {string} request
 * @property {string} ping
 * @property {string} victim
 * @property {number} clients
 * @property {number} watchMs
 * @property {number} deadlineMs
 *
 * @typedef {object} Input
 * @property {(size: number) => unknown} [prepare]
 * @property {(size: number) => Iterable<string>} [setupBodies]
 * @property {(size: number) => string | Buffer} [body]
 */

const job = /** @type {Job} */ (await json(process.stdin));
const pinger = new Worker(new URL("pinger.mjs", import.meta.url));
/** @param {string} line */
const withSize = (line) => line.replaceAll("{size}", String(job.size));

async function loadInput() {
  /** @type {Input} */
  const input = job.input ? await import(pathToFileURL(job.input).href) : {};
  await input.prepare?.(job.size);
  const body = input.body?.(job.size);
  return { body: body && Buffer.from(body), setupBodies: [...(input.setupBodies?.(job.size) ?? [undefined])] };
}

async function fromPinger() {
  const [message] = await once(pinger, "message");
  if (message.error) throw new Error(message.error);
  return message;
}

/**
 * @param {number} port
 * @param {(string | undefined)[]} bodies
 */
async function setUp(port, bodies) {
  const connection = await open(job.protocol, port);
  for (const body of bodies) {
    const { status } = await connection.ask(withSize(job.setup), body);
    if (status >= 300) throw new Error(`the setup request was answered with status ${status}`);
  }
  connection.close();
}

/**
 * @param {ReturnType<typeof startServer>} server
 * @param {Awaited<ReturnType<typeof loadInput>>} input
 */
async function exercise(server, input) {
  const port = await server.port;
  if (job.setup) await setUp(port, input.setupBodies);
  const clients = await Promise.all(
    Array.from({ length: job.request ? job.clients : 0 }, () => open(job.protocol, port)),
  );
  const { protocol, ping, victim, deadlineMs } = job;
  pinger.postMessage({ protocol, port, pid: server.pid, ping, victim, deadlineMs });
  await fromPinger();

  /** @type {Promise<import('./pinger.mjs').Timing>} */
  const timing = fromPinger();
  const answers = Promise.all(clients.map((client) => client.ask(withSize(job.request), input.body)));
  const answer = await Promise.race([answers.then((all) => all[0]), timing.then(() => undefined)]);
  await Promise.race([sleep(job.watchMs), timing]);
  pinger.postMessage("finish");
  const result = {
    ...(await timing),
    status: answer?.status ?? 0,
    answer: answer ? `${answer.length}:${answer.start}` : "",
  };
  for (const client of clients) client.close();
  return result;
}

/**
 * @param {string[]} command
 * @param {Awaited<ReturnType<typeof loadInput>>} input
 */
async function run(command, input) {
  const server = startServer(command, job.size);
  const tooLong = sleep(RUN_LIMIT_MS, `the request had no answer after ${RUN_LIMIT_MS / 1000} s`);
  const outcome = await Promise.race([
    exercise(server, input).catch((error) => sleep(LAST_WORDS_MS, String(error.message))),
    server.ending,
    tooLong,
  ]);
  await server.stop();
  return typeof outcome === "string" ? { error: outcome } : outcome;
}

const runs = [];
try {
  const input = await loadInput();
  for (const command of job.commands) {
    const result = await run(command, input);
    runs.push(result);
    if ("error" in result) break;
  }
} catch (error) {
  runs.push({ error: `input.mjs failed: ${error}` });
}
writeFileSync("runs.json", JSON.stringify(runs));
process.exit(0);
