// Finds where a CPU profile spent one stretch of time.
"use strict";

/**
 * @typedef {import('node:inspector').Profiler.Profile} Profile
 * @typedef {import('node:inspector').Profiler.ProfileNode} ProfileNode
 *
 * @typedef {object} Frame Lines and columns start at 1, and are those of the code that ran.
 * @property {string} function
 * @property {string} url "" for native code
 * @property {number} functionLine
 * @property {number} functionColumn
 * @property {string} [scriptId]
 * @property {number} [line] a profile knows it only for the innermost frame
 * @property {number} [column] only a snapshot knows it
 */

const NOT_CODE = new Set(["(root)", "(idle)", "(program)", "(garbage collector)"]);
// A chain of ticks spends most of its time in Node's own queue, but it is the program's part that explains it.
const LEAST_TELLING_SHARE = 0.02;
const OWN_WORK = "stallcheckSnapshot";
const OWN_FOLDER = require("node:path").basename(__dirname);

/** @param {{url: string}} frame */
const isProgram = ({ url }) => url !== "" && !url.startsWith("node:") && !url.includes(OWN_FOLDER);

/** @param {{url: string, function: string}} frame */
const isLoader = ({ url, function: name }) =>
  url.startsWith("node:internal/modules/") || (url.includes("/jest-runtime/") && name.startsWith("require"));

/**
 * @param {ProfileNode} node
 * @returns {Frame}
 */
function frameOf({ callFrame: { functionName, url, scriptId, lineNumber, columnNumber } }) {
  return { function: functionName, url, scriptId, functionLine: lineNumber + 1, functionColumn: columnNumber + 1 };
}

/**
 * The stack under which most of `samples` lie, innermost frame first.
 * @param {ProfileNode[][]} samples each is a path from the outermost frame
 */
function heaviestStack(samples) {
  const telling = samples.filter((path) => path.some((node) => isProgram(node.callFrame)));
  let paths = telling.length > 0 && telling.length >= samples.length * LEAST_TELLING_SHARE ? telling : samples;
  const stack = [];
  while (paths.length > 0) {
    /** @type {Map<ProfileNode | undefined, ProfileNode[][]>} */
    const byCallee = new Map();
    for (const path of paths) {
      const group = byCallee.get(path[stack.length]);
      if (group) group.push(path);
      else byCallee.set(path[stack.length], [path]);
    }
    const [callee, group] = [...byCallee].reduce((a, b) => (b[1].length > a[1].length ? b : a));
    if (!callee) break;
    stack.push(callee);
    paths = group;
  }
  const frames = stack.reverse().map(frameOf);
  const ticks = stack[0]?.positionTicks ?? [];
  if (ticks.length > 0) frames[0].line = ticks.reduce((a, b) => (b.ticks > a.ticks ? b : a)).line;
  return frames;
}

/**
 * Splits the samples between two times into those of loading modules and the rest.
 * @param {Profile} profile
 * @param {number} fromMs
 * @param {number} toMs
 */
function cut({ nodes, startTime, samples = [], timeDeltas = [] }, fromMs, toMs) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((child) => [child, node])));
  /** @type {ProfileNode[][]} */
  const loading = [];
  /** @type {ProfileNode[][]} */
  const running = [];
  let time = startTime;
  samples.forEach((id, index) => {
    time += timeDeltas[index];
    if (time < fromMs * 1000 || time > toMs * 1000) return;
    const path = [];
    for (let node = byId.get(id); node && !NOT_CODE.has(node.callFrame.functionName); node = parents.get(node.id)) {
      path.push(node);
    }
    if (path.length === 0 || path.some((node) => node.callFrame.functionName === OWN_WORK)) return;
    (path.some((node) => isLoader(frameOf(node))) ? loading : running).push(path.reverse());
  });
  return {
    loadingShare: loading.length / Math.max(1, loading.length + running.length),
    loading: heaviestStack(loading),
    running: heaviestStack(running),
  };
}

module.exports = { cut, isLoader, isProgram };
