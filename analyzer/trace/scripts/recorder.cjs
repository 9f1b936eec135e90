// Records the stalls of this process. A heartbeat timer finds them, and the CPU profile between two beats says where
// they were. Everything is written as it happens, so no signal needs a handler and a killed process loses nothing.
"use strict";

const { appendFileSync } = require("node:fs");
const { Server } = require("node:net");
const { performance } = require("node:perf_hooks");
const { pathToFileURL } = require("node:url");
const { Worker } = require("node:worker_threads");

const { Gauges, now } = require("./gauges.cjs");
const { scriptsOf, snapshot, startProfiling } = require("./inspect.cjs");
const { cut, isProgram } = require("./profile.cjs");

const BEATS_PER_BUDGET = 20;
const SAMPLES_PER_BUDGET = 25;
const LONGEST_PROFILE_MS = 10_000;
// A stall this long may never end, so what its report needs is gathered during it.
const STUCK_MS = 1000;
const SNAPSHOT_KEY = "stallcheck.snapshot";

/**
 * @typedef {import('./profile.cjs').Frame} Frame
 * @typedef {{type: 'process', pid: number, node: string, script: string}
 *   | {type: 'listening', gap: number}
 *   | {type: 'snapshot', gap: number, frames: Frame[]}
 *   | {type: 'stall', gap: number, ms: number}
 *   | {type: 'profile', gap: number} & ReturnType<typeof cut>
 *   | {type: 'script', url: string, source: string}
 *   | {type: 'exit', status: import('./gauges.cjs').Status}} Entry one line of a process's log
 */

/** @param {number} ms */
const sensibleInterval = (ms) => Math.min(10, Math.max(1, ms));

/**
 * @param {string} files the start of the paths of this process's files
 * @param {number} budgetMs
 */
function record(files, budgetMs) {
  /** @param {Entry} entry */
  const log = (entry) => appendFileSync(`${files}.log`, `${JSON.stringify(entry)}\n`);
  log({ type: "process", pid: process.pid, node: process.execPath, script: process.argv[1] ?? "" });

  const beatMs = sensibleInterval(budgetMs / BEATS_PER_BUDGET);
  const takeProfile = startProfiling(sensibleInterval(budgetMs / SAMPLES_PER_BUDGET));
  const gauges = new Gauges();
  const { nodeTiming } = performance;
  const loggedScripts = new Set();
  let idleMs = 0;
  let profiledSince = now();
  let gapOpenedAt = 0;

  /** @param {Frame[]} frames */
  function logScripts(frames) {
    const fresh = frames.filter((frame) => isProgram(frame) && !loggedScripts.has(frame.url)).map((frame) => frame.url);
    if (fresh.length === 0) return;
    for (const url of fresh) loggedScripts.add(url);
    const urls = new Set(fresh.flatMap((url) => [url, pathToFileURL(url).href]));
    for (const script of scriptsOf((url) => urls.has(url))) log({ type: "script", ...script });
  }

  function openGap() {
    gauges.openGap();
    gapOpenedAt = now();
  }

  function beat() {
    const { gap, gapMs } = gauges;
    const { idleTime } = nodeTiming;
    // Time spent waiting for events is no stall, even when a suspended machine makes it hours.
    const busyMs = Math.max(0, gapMs - (idleTime - idleMs));
    const lagMs = Math.max(0, Math.min(busyMs, gapMs - beatMs));
    const endedAt = now();
    idleMs = idleTime;
    let ownShare = 1;
    if (busyMs >= budgetMs) {
      log({ type: "stall", gap, ms: busyMs });
      const profile = takeProfile();
      profiledSince = endedAt;
      if (profile) {
        const stacks = cut(profile, gapOpenedAt, endedAt);
        ownShare = 1 - stacks.loadingShare;
        log({ type: "profile", gap, ...stacks });
        logScripts([...stacks.running, ...stacks.loading]);
      }
    } else if (endedAt - profiledSince > LONGEST_PROFILE_MS) {
      takeProfile();
      profiledSince = endedAt;
    }
    gauges.count(gapMs * ownShare, busyMs * ownShare, lagMs * ownShare);
    openGap();
  }

  // The watchdog has V8 call this on top of whatever is running.
  function stallcheckSnapshot() {
    const start = now();
    const frames = snapshot(stallcheckSnapshot);
    if (!frames.some(isProgram) && gauges.gapMs < budgetMs) return;
    log({ type: "snapshot", gap: gauges.gap, frames });
    if (gauges.gapMs > STUCK_MS) logScripts(frames);
    gauges.leaveOut(now() - start);
  }

  // Once `trace` has ended its folder is gone, and a program that outlives it must not fail for that.
  /** @param {() => void} work */
  const harmless = (work) => () => {
    try {
      work();
    } catch {
      openGap();
    }
  };

  const { listen } = Server.prototype;
  const firstListen = harmless(() => {
    beat();
    gauges.forgetCounts();
    log({ type: "listening", gap: gauges.gap });
  });
  let listened = false;
  Server.prototype.listen = function (/** @type {any[]} */ ...args) {
    if (!listened) firstListen();
    listened = true;
    return Reflect.apply(listen, this, args);
  };

  Object.defineProperty(globalThis, Symbol.for(SNAPSHOT_KEY), { value: stallcheckSnapshot });
  const expression = `globalThis[Symbol.for('${SNAPSHOT_KEY}')]()`;
  const workerData = { memory: gauges.memory, statusFile: `${files}.status`, budgetMs, expression };
  openGap();
  new Worker(require.resolve("./watchdog.cjs"), { workerData, env: {}, execArgv: [], stdout: true, stderr: true })
    .on("error", () => {})
    .unref();
  setInterval(harmless(beat), beatMs).unref();
  process.on(
    "exit",
    harmless(() => {
      beat();
      log({ type: "exit", status: gauges.status() });
    }),
  );
  openGap();
}

module.exports = { record };
