// Pings a server and times each answer. It has a thread of its own, so that sending a large request cannot delay it.
// For each `Target` it posts 'ready'; then, on 'finish' or at the deadline, a `Timing`.
import { on } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort } from "node:worker_threads";

import { open } from "./client.mjs";
import { threadTime, watchOtherPrograms, withoutNoise } from "./scheduler.mjs";

const PAUSE_MS = 1;
const WARM_UP_PINGS = 12;
// A ping that waits longer than this was held up by the loop, even if the loop's thread was asleep.
const HELD_UP_MS = 10;

/**
 * @typedef {object} Target
 * @property {import('./client.mjs').Protocol} protocol
 * @property {number} port
 * @property {number} pid
 * @property {string} ping
 * @property {string} victim a request to time instead of the ping, or ""
 * @property {number} deadlineMs
 *
 * @typedef {object} Timing
 * @property {number} stallMs the longest wait of the victim, or else of the ping
 * @property {number} leastMs the same, less all that other programs can have added
 * @property {number} loopMs the longest wait of the ping
 * @property {number} idlePingMs
 * @property {number} utilisation
 * @property {boolean} stopped
 *
 * @typedef {Parameters<typeof withoutNoise>[0]} Wait
 */

/**
 * @param {import('./scheduler.mjs').ThreadTime} from
 * @param {import('./scheduler.mjs').ThreadTime} to
 */
const between = (from, to) => ({ ranMs: to.ranMs - from.ranMs, queuedMs: to.queuedMs - from.queuedMs });

/** @param {number[]} values */
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

/**
 * @param {Target} target
 * @param {string} line
 */
async function openProbe({ protocol, port, pid, deadlineMs }, line) {
  const connection = await open(protocol, port);
  /** @returns {Promise<Wait>} one that reaches the deadline is cut there */
  async function time() {
    const [server, client, start] = [threadTime(pid), threadTime("thread-self"), performance.now()];
    const ms = await new Promise((resolve, reject) => {
      const timer = setTimeout(resolve, deadlineMs, deadlineMs);
      const answered = () => resolve(Math.min(deadlineMs, performance.now() - start));
      connection
        .ask(line)
        .then(answered, reject)
        .finally(() => clearTimeout(timer));
    });
    return { ms, server: between(server, threadTime(pid)), client: between(client, threadTime("thread-self")) };
  }
  const idle = [];
  while (idle.length < WARM_UP_PINGS && idle.at(-1) !== deadlineMs) idle.push((await time()).ms);
  return { time, close: connection.close, idleMs: idle.sort((a, b) => a - b)[idle.length >> 1] };
}

/**
 * @param {Target} target
 * @param {{finished: boolean}} state
 * @param {() => void} onReady
 * @returns {Promise<Timing>}
 */
async function watch(target, state, onReady) {
  const probes = await Promise.all([target.ping, target.victim].filter(Boolean).map((line) => openProbe(target, line)));
  const otherPrograms = watchOtherPrograms(target.pid);
  const [serverAtStart, start] = [threadTime(target.pid), performance.now()];
  let stopped = false;
  onReady();
  const waitsByProbe = await Promise.all(
    probes.map(async (probe) => {
      const waits = [];
      do {
        const wait = await probe.time();
        waits.push(wait);
        stopped ||= wait.ms === target.deadlineMs;
        await sleep(PAUSE_MS);
      } while (!state.finished && !stopped);
      probe.close();
      return waits;
    }),
  );
  const [pings, timed = pings] = waitsByProbe;
  const others = otherPrograms();
  const awake = between(serverAtStart, threadTime(target.pid));
  const blockedMs = pings
    .filter((wait) => wait.ms > HELD_UP_MS)
    .reduce(
      (sum, { ms, server, client }) => sum + Math.max(0, ms - server.ranMs - server.queuedMs - client.queuedMs),
      0,
    );
  return {
    stallMs: largest(timed.map((wait) => wait.ms)),
    leastMs: largest(timed.map((wait) => withoutNoise(wait, others))),
    loopMs: largest(pings.map((wait) => wait.ms)),
    idlePingMs: probes[0].idleMs,
    utilisation: Math.min(1, (awake.ranMs + awake.queuedMs + blockedMs) / (performance.now() - start)),
    stopped,
  };
}

const parent = /** @type {import('node:worker_threads').MessagePort} */ (parentPort);
let state = { finished: true };
for await (const [message] of on(parent, "message")) {
  if (message === "finish") {
    state.finished = true;
    continue;
  }
  state = { finished: false };
  watch(message, state, () => parent.postMessage("ready")).then(
    (timing) => parent.postMessage(timing),
    (error) => parent.postMessage({ error: `a ping failed: ${error.message}` }),
  );
}
