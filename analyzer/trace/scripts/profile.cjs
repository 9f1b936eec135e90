// Finds where a CPU profile spent one stretch of time.
"use strict";

/**
 * @typedef {import('node:inspector').Profiler.Profile} Profile
 * @typedef {import('node:inspector').Profiler.ProfileNode} ProfileNode
 *
 * @typedef {object} Call a node of a profile's tree
 * @property {ProfileNode} node
 * @property {Call} [caller] none for the outermost frame
 *
 * @typedef {{at: number, call: Call}} Sample
 *
 * @typedef {object} Frame Lines and columns start at 1, and are those of the code that ran.
 * @property {string} function
 * @property {string} url "" for native code
 * @property {number} functionLine
 * @property {number} functionColumn
 * @property {number} [line] a profile knows it only for the innermost frame
 * @property {number} [column] only a snapshot knows it
 * @property {boolean} [awaits] it is not on the stack, but waits for what is; only a snapshot knows these
 */

const NOT_CODE = new Set(["(root)", "(idle)", "(program)", "(garbage collector)"]);
// A chain of ticks spends most of its time in Node's own queue, but it is the program's part that explains it.
const LEAST_TELLING_SHARE = 0.02;
const OWN_WORK = "stallcheckInterrupt";
const OWN_FOLDER = require("node:path").basename(__dirname);

/** @param {{url: string}} frame */
const isProgram = ({ url }) => url !== "" && !url.startsWith("node:") && !url.includes(OWN_FOLDER);

/** @param {string} file a path or an address */
const isInPackage = (file) => /(^|[/\\])node_modules[/\\]/.test(file);

/** @param {{url: string, function: string}} frame */
const isLoader = ({ url, function: name }) =>
  url.startsWith("node:internal/modules/") || (url.includes("/jest-runtime/") && name.startsWith("require"));

/**
 * @param {ProfileNode} node
 * @returns {Frame}
 */
function frameOf({ callFrame: { functionName, url, lineNumber, columnNumber } }) {
  return { function: functionName, url, functionLine: lineNumber + 1, functionColumn: columnNumber + 1 };
}

/**
 * @param {Profile} profile
 * @returns {Sample[]} by time, in milliseconds
 */
function samplesOf({ nodes, startTime, samples = [], timeDeltas = [] }) {
  /** @type {Map<number, Call>} */
  const calls = new Map(nodes.map((node) => [node.id, { node }]));
  const callAt = (/** @type {number} */ id) => /** @type {Call} */ (calls.get(id));
  for (const { id, callFrame, children = [] } of nodes) {
    if (callFrame.functionName !== "(root)") for (const child of children) callAt(child).caller = callAt(id);
  }
  let time = startTime;
  return samples
    .map((id, index) => ({ at: (time += timeDeltas[index]) / 1000, call: callAt(id) }))
    .sort((a, b) => a.at - b.at);
}

/**
 * @param {Call} innermost
 * @returns {ProfileNode[]} from the outermost frame; empty when no code was running
 */
function stackOf(innermost) {
  const nodes = [];
  for (let /** @type {Call | undefined} */ call = innermost; call; call = call.caller) {
    if (!NOT_CODE.has(call.node.callFrame.functionName)) nodes.push(call.node);
  }
  return nodes.reverse();
}

/** @typedef {{nodes: ProfileNode[], count: number}} Tally a stack, and how many samples it has */

/** @param {Tally[]} tallies */
const total = (tallies) => tallies.reduce((sum, { count }) => sum + count, 0);

/**
 * The stack under which most samples lie, innermost frame first.
 * @param {Tally[]} all
 */
function heaviestStack(all) {
  const telling = all.filter(({ nodes }) => nodes.some((node) => isProgram(node.callFrame)));
  let tallies = telling.length > 0 && total(telling) >= total(all) * LEAST_TELLING_SHARE ? telling : all;
  const stack = [];
  while (tallies.length > 0) {
    /** @type {Map<ProfileNode | undefined, Tally[]>} */
    const byCallee = new Map();
    for (const tally of tallies) {
      const group = byCallee.get(tally.nodes[stack.length]);
      if (group) group.push(tally);
      else byCallee.set(tally.nodes[stack.length], [tally]);
    }
    const [callee, group] = [...byCallee].reduce((a, b) => (total(b[1]) > total(a[1]) ? b : a));
    if (!callee) break;
    stack.push(callee);
    tallies = group;
  }
  const frames = stack.reverse().map(frameOf);
  const ticks = stack[0]?.positionTicks ?? [];
  if (ticks.length > 0) frames[0].line = ticks.reduce((a, b) => (b.ticks > a.ticks ? b : a)).line;
  return frames;
}

/**
 * The heaviest stack of the samples that were loading modules, and that of the rest.
 * @param {Sample[]} samples
 */
function stacksOf(samples) {
  /** @type {Map<Call, number>} */
  const counts = new Map();
  for (const { call } of samples) counts.set(call, (counts.get(call) ?? 0) + 1);
  /** @type {Tally[]} */
  const loading = [];
  /** @type {Tally[]} */
  const running = [];
  for (const [call, count] of counts) {
    const nodes = stackOf(call);
    if (nodes.length === 0 || nodes.some((node) => node.callFrame.functionName === OWN_WORK)) continue;
    (nodes.some((node) => isLoader(frameOf(node))) ? loading : running).push({ nodes, count });
  }
  return {
    loadingShare: total(loading) / Math.max(1, total(loading) + total(running)),
    loading: heaviestStack(loading),
    running: heaviestStack(running),
  };
}

/**
 * One stretch can hold both the loading of modules and other work. Each that passes the budget is a stall.
 * @param {number} ms
 * @param {ReturnType<typeof stacksOf>} stacks
 * @param {number} budgetMs
 */
function loadingApart(ms, stacks, budgetMs) {
  const loading = { ms: ms * stacks.loadingShare, frames: stacks.loading, loading: true };
  const running = { ms: ms - loading.ms, frames: stacks.running, loading: false };
  const long = [loading, running].filter((part) => part.ms >= budgetMs);
  return long.length > 0 ? long : [{ ...(loading.ms > running.ms ? loading : running), ms }];
}

module.exports = { frameOf, isInPackage, isLoader, isProgram, loadingApart, samplesOf, stackOf, stacksOf };
