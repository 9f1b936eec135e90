// What the operating system's scheduler did to a measurement. Only Linux says how a thread spent its time; elsewhere
// these readings are zero, so all of a wait counts as sleep and all CPU use as other programs'. That errs on the safe side.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";

const MS_PER_CLOCK_TICK = 10;

/** @typedef {{ranMs: number, queuedMs: number}} ThreadTime time on a core, and waiting for one */

/** @param {string} path */
function readProc(path) {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

/**
 * @param {number | 'thread-self'} thread a process id stands for its main thread
 * @returns {ThreadTime}
 */
export function threadTime(thread) {
  const [ran = 0, queued = 0] = readProc(`${thread}/schedstat`).split(" ").map(Number);
  return { ranMs: ran / 1e6, queuedMs: queued / 1e6 };
}

/** @param {number} pid */
function processMs(pid) {
  const stat = readProc(`${pid}/stat`);
  const ownAndChildren = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 15);
  return ownAndChildren.reduce((sum, ticks) => sum + Number(ticks), 0) * MS_PER_CLOCK_TICK;
}

/**
 * Starts a watch on the machine. Its result gives the mean number of cores that programs other than this one and
 * `pid` have kept busy since. A hypervisor's other guests count too, as their time is missing from the idle time.
 * @param {number} pid
 * @returns {() => {busyCores: number, cores: number}}
 */
export function watchOtherPrograms(pid) {
  const read = () => {
    const cores = cpus();
    const idleMs = cores.reduce((sum, core) => sum + core.times.idle, 0);
    const { user, system } = process.cpuUsage();
    const accountedMs = idleMs + (user + system) / 1000 + processMs(pid);
    return { at: performance.now(), cores: cores.length || 1, accountedMs };
  };
  const before = read();
  return () => {
    const { at, cores, accountedMs } = read();
    const busyCores = cores - (accountedMs - before.accountedMs) / (at - before.at);
    return { busyCores: Math.min(cores, Math.max(0, busyCores)), cores };
  };
}

/**
 * The least that a wait would have lasted on a machine with nothing else to do.
 * @param {{ms: number, server: ThreadTime, client: ThreadTime}} wait
 * @param {{busyCores: number, cores: number}} others
 */
export function withoutNoise({ ms, server, client }, { busyCores, cores }) {
  // Others can have kept us from a core for no longer than they ran themselves.
  const queuedBehindOthers = Math.min(server.queuedMs + client.queuedMs, busyCores * ms);
  // A sleeping server waits for a child or a pool thread, which others slow in proportion to their share.
  const asleepMs = Math.max(0, ms - server.ranMs - server.queuedMs);
  return Math.max(0, ms - queuedBehindOthers - (asleepMs * busyCores) / cores);
}
