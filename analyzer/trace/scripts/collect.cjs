// Runs when the traced command has ended. It reads the files that its processes left in this folder, and prints their
// stalls and loop figures as JSON.
"use strict";

const { existsSync, readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

const { placesIn } = require("./places.cjs");
const { isLoader, isProgram } = require("./profile.cjs");

/**
 * @typedef {import('./recorder.cjs').Entry} Entry
 * @typedef {import('./profile.cjs').Frame} Frame
 */

/** @type {{budgetMs: number}} */
const { budgetMs } = JSON.parse(readFileSync(join(__dirname, "settings.json"), "utf8"));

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
 * One gap can hold both the loading of modules and other work. Each part that passes the budget is a stall.
 * @param {number} ms
 * @param {Extract<Entry, {type: 'profile'}> | undefined} profile
 * @param {Frame[][]} snapshots
 */
function partsOf(ms, profile, snapshots) {
  if (!profile || profile.loading.length + profile.running.length === 0) {
    const frames = snapshots.findLast((snapshot) => snapshot.some(isProgram)) ?? snapshots.at(-1) ?? [];
    return [{ ms, frames, loading: frames.some(isLoader) }];
  }
  const loading = { ms: ms * profile.loadingShare, frames: profile.loading, loading: true };
  const running = { ms: ms - loading.ms, frames: profile.running, loading: false };
  const long = [loading, running].filter((part) => part.ms >= budgetMs);
  return long.length > 0 ? long : [{ ...(loading.ms > running.ms ? loading : running), ms }];
}

/** @param {string} files the start of the paths of one process's files */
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

  const profiles = new Map(log("profile").map((profile) => [profile.gap, profile]));
  /** @type {Map<number, Frame[][]>} */
  const snapshotsByGap = new Map(gaps.map(({ gap }) => [gap, []]));
  for (const { gap, frames } of log("snapshot")) snapshotsByGap.get(gap)?.push(frames);
  const locate = placesIn(log("script"));
  const stalls = gaps.flatMap(({ gap, ms, ended }) => {
    const snapshots = snapshotsByGap.get(gap) ?? [];
    return partsOf(ms, profiles.get(gap), snapshots).map((part) => ({
      durationMs: part.ms,
      ended,
      startup: part.loading || (listening !== undefined && gap < listening.gap),
      ...locate(part.frames, snapshots),
    }));
  });

  const stuckMs = stuck ? status.gapMs : 0;
  const served = stalls.filter((stall) => !stall.startup);
  return {
    pid: about.pid,
    script: about.script,
    listened: listening !== undefined,
    p99Ms: status?.p99Ms ?? 0,
    maxMs: served.reduce((longest, stall) => Math.max(longest, stall.durationMs), status?.maxMs ?? 0),
    busyMs: (status?.busyMs ?? 0) + stuckMs,
    totalMs: (status?.totalMs ?? 0) + stuckMs,
    stalls,
  };
}

const logs = readdirSync(__dirname)
  .filter((name) => name.endsWith(".log"))
  .sort();
process.stdout.write(JSON.stringify(logs.flatMap((name) => collect(join(__dirname, name.slice(0, -".log".length))))));
