// Records the stalls of this thread. A heartbeat timer finds them, and the CPU profile between two beats says where
// they were. Everything is written as it happens, so no signal needs a handler and a killed process loses nothing.
"use strict";

const { appendFileSync } = require("node:fs");
const { performance } = require("node:perf_hooks");
const { setInterval } = require("node:timers");
const { pathToFileURL } = require("node:url");
const { threadId } = require("node:worker_threads");

const { Gauges, now } = require("./gauges.cjs");
const { evaluateInWorker, scriptsOf, snapshot, startProfiling } = require("./inspect.cjs");
const { Origins } = require("./origins.cjs");
const { isProgram, samplesOf, stacksOf } = require("./profile.cjs");
const { declaredRoutes, describe } = require("./requests.cjs");

const BEATS_PER_BUDGET = 10;
const SAMPLES_PER_BUDGET = 5;
const LONGEST_PROFILE_MS = 10_000;
// A stall this long may never end, so what its report needs is gathered during it.
const STUCK_MS = 1000;
// An origin with less of a stall than this is not written down.
const LEAST_SHARE = 0.002;
const INTERRUPT_KEY = "stallcheck.interrupt";

/**
 * @typedef {import('./profile.cjs').Frame} Frame
 * @typedef {import('./origins.cjs').Origin} Origin
 * @typedef {import('./origins.cjs').Slice} Slice
 * @typedef {{ms: number, shares: {origin: number, ms: number}[]} & ReturnType<typeof stacksOf>} Part
 * @typedef {{type: 'process', pid: number, thread: number, node: string, script: string}
 *   | {type: 'listening', gap: number}
 *   | {type: 'snapshot', gap: number, origin?: number, frames: Frame[]}
 *   | {type: 'stall', gap: number, ms: number}
 *   | {type: 'part', gap: number} & Part
 *   | {type: 'origin', id: number, request?: import('./requests.cjs').Description, timer?: string}
 *   | {type: 'routes', names: string[]}
 *   | {type: 'script', url: string, source: string}
 *   | {type: 'exit', status: import('./gauges.cjs').Status}} Entry one line of a thread's log
 */

/** @param {number} ms */
const sensibleInterval = (ms) => Math.min(20, Math.max(1, ms));

/**
 * Several requests may be served in one gap. Each that passes the budget alone is a part, and so is the rest if it does.
 * @param {number} gapMs
 * @param {Slice[]} slices in order
 * @param {import('./profile.cjs').Sample[]} samples in order
 * @param {number} budgetMs
 */
function divide(gapMs, slices, samples, budgetMs) {
  /** @type {Map<Origin, number>} */
  const times = new Map();
  for (const { origin, ms } of slices) times.set(origin, Math.min(gapMs, (times.get(origin) ?? 0) + ms));
  const shares = [...times].map(([origin, ms]) => ({ origin, ms })).filter(({ ms }) => ms >= gapMs * LEAST_SHARE);
  const long = shares.filter(({ ms }) => ms >= budgetMs);

  const parts = long.map((share) => ({ ms: share.ms, shares: [share], samples: samples.slice(0, 0) }));
  const rest = {
    ms: long.reduce((left, { ms }) => left - ms, gapMs),
    shares: shares.filter(({ ms }) => ms < budgetMs),
    samples: samples.slice(0, 0),
  };
  let at = 0;
  for (const sample of samples) {
    while (at < slices.length && slices[at].to < sample.at) at++;
    const origin = slices[at]?.from <= sample.at ? slices[at].origin : undefined;
    (parts.find((part) => part.shares[0].origin === origin) ?? rest).samples.push(sample);
  }
  return rest.ms >= budgetMs ? [...parts, rest] : parts;
}

/**
 * @param {string} files the start of the paths of this thread's files
 * @param {number} budgetMs
 * @param {typeof import('node:worker_threads').Worker} Worker
 */
function record(files, budgetMs, Worker) {
  /** @param {Entry} entry */
  const log = (entry) => appendFileSync(`${files}.log`, `${JSON.stringify(entry)}\n`);
  log({ type: "process", pid: process.pid, thread: threadId, node: process.execPath, script: process.argv[1] ?? "" });

  const beatMs = sensibleInterval(budgetMs / BEATS_PER_BUDGET);
  const takeProfile = startProfiling(sensibleInterval(budgetMs / SAMPLES_PER_BUDGET));
  const gauges = new Gauges();
  const origins = new Origins(budgetMs, (origin) => loggedOrigins.has(origin) && harmless(() => logOrigin(origin))());
  const { nodeTiming } = performance;
  const loggedScripts = new Set();
  const loggedOrigins = new WeakSet();
  let idleMs = nodeTiming.idleTime;
  let profiledSince = now();
  let gapOpenedAt = 0;
  let reporting = false;
  /** @type {Frame[]} those of the last snapshot */
  let sighted = [];

  /** @param {Frame[]} frames */
  function logScripts(frames) {
    const fresh = frames.filter((frame) => isProgram(frame) && !loggedScripts.has(frame.url)).map((frame) => frame.url);
    if (fresh.length === 0) return;
    for (const url of fresh) loggedScripts.add(url);
    const urls = new Set(fresh.flatMap((url) => [url, pathToFileURL(url).href]));
    for (const script of scriptsOf((url) => urls.has(url))) log({ type: "script", ...script });
  }

  /** @param {Origin} origin */
  function logOrigin(origin) {
    const { id, request, timer } = origin;
    loggedOrigins.add(origin);
    if (declaredRoutes.length > 0) log({ type: "routes", names: declaredRoutes.splice(0) });
    log({ type: "origin", id, request: request && describe(request), timer });
    return id;
  }

  function openGap() {
    gauges.openGap();
    gapOpenedAt = now();
    origins.openGap(gapOpenedAt);
    reporting = false;
  }

  /**
   * @param {number} ms
   * @param {number} endedAt
   * @param {Slice[]} slices
   * @returns {number} the share of it that went into loading modules
   */
  function logStall(ms, endedAt, slices) {
    const { gap } = gauges;
    log({ type: "stall", gap, ms });
    const profile = takeProfile();
    const samples = (profile ? samplesOf(profile) : []).filter(({ at }) => at >= gapOpenedAt && at <= endedAt);
    let loadingMs = 0;
    const frames = divide(ms, slices, samples, budgetMs).flatMap((part) => {
      const stacks = stacksOf(part.samples);
      const shares = part.shares.map((share) => ({ origin: logOrigin(share.origin), ms: share.ms }));
      log({ type: "part", gap, ms: part.ms, shares, ...stacks });
      loadingMs += part.ms * stacks.loadingShare;
      return [...stacks.running, ...stacks.loading];
    });
    logScripts([...frames, ...sighted]);
    return loadingMs / ms;
  }

  function beat() {
    const { gapMs } = gauges;
    const { idleTime } = nodeTiming;
    // Time spent waiting for events is no stall, even when a suspended machine makes it hours.
    const busyMs = Math.max(0, gapMs - (idleTime - idleMs));
    const lagMs = Math.max(0, Math.min(busyMs, gapMs - beatMs));
    const endedAt = now();
    const stalled = busyMs >= budgetMs;
    const slices = origins.closeGap(stalled);
    idleMs = idleTime;
    let ownShare = 1;
    if (stalled) {
      reporting = true;
      ownShare -= logStall(busyMs, endedAt, slices);
      profiledSince = endedAt;
    } else if (endedAt - profiledSince > LONGEST_PROFILE_MS) {
      takeProfile();
      profiledSince = endedAt;
    }
    gauges.count(gapMs * ownShare, busyMs * ownShare, lagMs * ownShare);
    openGap();
  }

  function takeSnapshot() {
    // A call may have waited for native code to return, and so come after its gap.
    if (reporting || gauges.gapMs < budgetMs / 2) return;
    const start = now();
    origins.interrupted();
    const frames = snapshot(stallcheckInterrupt);
    if (frames.some(isProgram) || gauges.gapMs >= budgetMs) {
      sighted = frames;
      log({ type: "snapshot", gap: gauges.gap, origin: origins.current && logOrigin(origins.current), frames });
      if (gauges.gapMs > STUCK_MS) logScripts(frames);
    }
    const ownMs = now() - start;
    gauges.leaveOut(ownMs);
    origins.leaveOut(ownMs);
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

  const hook = `globalThis[Symbol.for('${INTERRUPT_KEY}')]`;
  /**
   * The watchdog has V8 call this on top of whatever the main thread is running, which passes it on to a worker.
   * @param {number} thread
   */
  function stallcheckInterrupt(thread) {
    if (thread === threadId) takeSnapshot();
    else evaluateInWorker(thread, `${hook}(${thread})`);
  }
  Object.defineProperty(globalThis, Symbol.for(INTERRUPT_KEY), { value: stallcheckInterrupt });
  const workerData = {
    memory: gauges.memory,
    statusFile: `${files}.status`,
    budgetMs,
    expression: `${hook}(${threadId})`,
  };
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

  let listened = false;
  const firstListen = harmless(() => {
    beat();
    gauges.forgetCounts();
    log({ type: "listening", gap: gauges.gap });
  });
  return {
    /** @param {import('node:net').Server} server */
    listening(server) {
      if (!listened) firstListen();
      listened = true;
      origins.listening(server);
    },
  };
}

module.exports = { record };
