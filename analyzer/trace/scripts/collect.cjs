// Runs when the traced command has ended. It reads the files that its threads left in this folder, and prints their
// stalls and loop figures as JSON.
"use strict";

const { existsSync, readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

const { placesIn } = require("./places.cjs");
const { isLoader, isProgram, loadingApart } = require("./profile.cjs");
const { scriptsOnThisMachine } = require("./script.cjs");

/**
 * @typedef {import('./recorder.cjs').Entry} Entry
 * @typedef {import('./profile.cjs').Frame} Frame
 */

/** @type {{budgetMs: number, root: string}} */
const { budgetMs, root } = JSON.parse(readFileSync(join(__dirname, "settings.json"), "utf8"));

/**
 * @param {string} file
 * @returns {<T extends Entry['type']>(type: T) => Extract<Entry, {type: T}>[]}
 */
function readLog(file) {
  // What follows the last line break is empty, or was cut short when the process was killed.
  const entries = readFileSync(file, "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  return (type) => entries.filter((entry) => entry.type === type);
}

/**
 * @template {{gap: number}} T
 * @param {T[]} entries
 * @returns {(gap: number) => T[]}
 */
function byGap(entries) {
  /** @type {Map<number, T[]>} */
  const groups = new Map(entries.map(({ gap }) => [gap, []]));
  for (const entry of entries) groups.get(entry.gap)?.push(entry);
  return (gap) => groups.get(gap) ?? [];
}

/**
 * The stalls of one gap. A process that was killed in it has left only snapshots.
 * @param {number} gapMs
 * @param {Extract<Entry, {type: 'part'}>[]} parts
 * @param {Extract<Entry, {type: 'snapshot'}>[]} snapshots
 */
function stallsOf(gapMs, parts, snapshots) {
  const last = snapshots.at(-1)?.origin;
  const whole = { ms: gapMs, shares: last ? [{ origin: last, ms: gapMs }] : [], loadingShare: 0, loading: [], running: [] };
  return (parts.length > 0 ? parts : [whole]).flatMap((part) => {
    const { ms, shares } = part;
    const own = snapshots.filter(({ origin }) => parts.length === 1 || shares.some((share) => share.origin === origin));
    const seen = (parts.length > 0 ? own : snapshots).map(({ frames }) => frames);
    if (part.loading.length > 0 || part.running.some(isProgram)) {
      return loadingApart(ms, part, budgetMs).map((stall) => ({ ...stall, shares, seen }));
    }
    const best = seen.findLast((frames) => frames.some((frame) => isProgram(frame) && !frame.awaits));
    const frames = (best ?? (part.running.length > 0 ? part.running : seen.at(-1)) ?? []).filter((frame) => !frame.awaits);
    return [{ ms, frames, loading: frames.some(isLoader), shares, seen }];
  });
}

/** @param {string} files the start of the paths of one thread's files */
function collect(files) {
  const log = readLog(`${files}.log`);
  const [about] = log("process");
  if (!about) return [];
  const [listening] = log("listening");
  /** @type {import('./gauges.cjs').Status | undefined} */
  const status =
    log("exit")[0]?.status ??
    (existsSync(`${files}.status`) ? JSON.parse(readFileSync(`${files}.status`, "utf8")) : undefined);

  const gaps = log("stall").map(({ gap, ms }) => ({ gap, ms, ended: true }));
  const stuck = status && status.gapMs >= budgetMs && !gaps.some(({ gap }) => gap === status.gap);
  if (stuck) gaps.push({ gap: status.gap, ms: status.gapMs, ended: false });

  const partsIn = byGap(log("part"));
  const snapshotsIn = byGap(log("snapshot"));
  const origins = new Map(log("origin").map((origin) => [origin.id, origin]));
  const locate = placesIn(scriptsOnThisMachine(log("script"), root));
  const stalls = gaps.flatMap(({ gap, ms, ended }) =>
    stallsOf(ms, partsIn(gap), snapshotsIn(gap)).map((stall) => ({
      durationMs: stall.ms,
      ended,
      startup: stall.loading || (listening !== undefined && gap < listening.gap),
      shares: stall.shares.map((share) => {
        const { request, timer } = origins.get(share.origin) ?? {};
        return { ms: share.ms, request, timer };
      }),
      ...locate(stall.frames, stall.seen),
    })),
  );

  const stuckMs = stuck ? status.gapMs : 0;
  const served = stalls.filter((stall) => !stall.startup);
  return {
    pid: about.pid,
    thread: about.thread,
    script: about.script,
    listened: listening !== undefined,
    p99Ms: status?.p99Ms ?? 0,
    maxMs: served.reduce((longest, stall) => Math.max(longest, stall.durationMs), status?.maxMs ?? 0),
    busyMs: (status?.busyMs ?? 0) + stuckMs,
    totalMs: (status?.totalMs ?? 0) + stuckMs,
    routes: log("routes").flatMap(({ names }) => names),
    stalls,
  };
}

const logs = readdirSync(__dirname)
  .filter((name) => name.endsWith(".log"))
  .sort();
const processes = logs.flatMap((name) => collect(join(__dirname, name.slice(0, -".log".length))));
process.stdout.write(JSON.stringify({ processes, notes: [], refusals: [] }));
