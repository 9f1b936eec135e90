// Finds the stalls in a CPU profile that has no heartbeat beside it. A profile does not show the loop's turns, and a
// loop that is never idle may still be turning. So a stall is one task: a callback with the ticks and promises after it.
"use strict";

const { isInPackage, isProgram, stackOf } = require("./profile.cjs");

// V8 drops the outer frames of a deeper stack.
const DEEPEST_SAMPLE = 255;
// A sample stands for the time halfway to its neighbours, but not for a pause of the whole process.
const LONGEST_REACH_IN_INTERVALS = 5;
const LEAST_SAMPLES = 2;
const LONGEST_WRITTEN_LINE = 500;

/**
 * @typedef {import('./profile.cjs').Call} Call
 * @typedef {import('./profile.cjs').Frame} Frame
 * @typedef {import('./profile.cjs').Sample} Sample
 *
 * @typedef {object} Activity what a sample says about the loop
 * @property {'idle' | 'unseen' | 'callback' | 'continuation' | 'any'} kind
 * @property {number} [root] for a callback, the node through which the loop called it
 * @property {number} [handler] the innermost of the user's functions that a package or Node had called
 */

// Node's queues of ticks and promises, which it empties after each callback.
const WITHIN_TASK = /^node:internal\/(process\/task_queues|async_hooks|fixed_queue|promise_hooks)|^node:async_hooks/;

/** @param {{url: string}} frame */
const isOwn = (frame) => isProgram(frame) && !isInPackage(frame.url);

/**
 * @param {Call} call
 * @returns {Activity}
 */
function activityOf(call) {
  const name = call.node.callFrame.functionName;
  if (name === "(idle)") return { kind: "idle" };
  if (name === "(program)") return { kind: "unseen" };
  const nodes = stackOf(call);
  if (nodes.length === 0 || nodes.length >= DEEPEST_SAMPLE) return { kind: "any" };
  const frames = nodes.map((node) => node.callFrame);
  const entered = frames.findLastIndex((frame, at) => isOwn(frame) && !(at > 0 && isOwn(frames[at - 1])));
  const handler = nodes[entered]?.id;
  const fromLoop = frames[0].url.startsWith("node:") && !WITHIN_TASK.test(frames[0].url);
  return fromLoop ? { kind: "callback", root: nodes[0].id, handler } : { kind: "continuation", handler };
}

class Timeline {
  /** @param {Sample[]} samples by time; not empty */
  constructor(samples) {
    this.samples = samples;
    /** @type {Map<Call, Activity>} */
    const known = new Map();
    this.activities = samples.map(
      ({ call }) => /** @type {Activity} */ (known.get(call) ?? known.set(call, activityOf(call)).get(call)),
    );
    const intervals = Float64Array.from(samples, ({ at }, index) => (samples[index + 1]?.at ?? at) - at).sort();
    this.intervalMs = intervals[intervals.length >> 1];
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  msOf(first, last) {
    const { samples } = this;
    /** @param {number} index */
    const reachAfter = (index) => {
      const gapMs = samples[index] && samples[index + 1] ? samples[index + 1].at - samples[index].at : 0;
      return Math.min(gapMs / 2, LONGEST_REACH_IN_INTERVALS * this.intervalMs);
    };
    return reachAfter(first - 1) + samples[last].at - samples[first].at + reachAfter(last);
  }

  get utilisation() {
    return this.activities.filter(({ kind }) => kind !== "idle").length / this.activities.length;
  }

  /**
   * @param {number} longestUnseenMs V8 sees no code for a sample or two within a task; some profilers, while idle too
   * @returns {Generator<[number, number]>} the first and last sample of each task
   */
  *tasks(longestUnseenMs) {
    let [first, last] = [-1, -1];
    /** @type {Activity | undefined} the last that showed code */
    let previous;
    let seenAt = -1;
    for (const [index, activity] of this.activities.entries()) {
      if (activity.kind === "unseen") continue;
      const unseenMs = first < 0 || index === last + 1 ? 0 : this.samples[index - 1].at - this.samples[last + 1].at;
      const isNew = activity.kind === "callback" && previous !== undefined && !this.#continues(seenAt, index);
      if (first >= 0 && (activity.kind === "idle" || isNew || unseenMs > longestUnseenMs)) {
        yield [first, last];
        [first, previous] = [-1, undefined];
      }
      if (activity.kind === "idle") continue;
      if (first < 0) first = index;
      last = index;
      if (activity.kind !== "any") [previous, seenAt] = [activity, index];
    }
    if (first >= 0) yield [first, last];
  }

  /**
   * Whether a callback's sample can be of the same task as an earlier one.
   * @param {number} earlier
   * @param {number} index
   */
  #continues(earlier, index) {
    const [before, now] = [this.activities[earlier], this.activities[index]];
    const isUnbroken = this.activities.slice(earlier + 1, index).every(({ kind }) => kind === "any");
    return before.root === now.root && (isUnbroken || (now.handler !== undefined && before.handler === now.handler));
  }

  /**
   * Requests that are served back to back can look like one task. It is cut where one long handler follows another.
   * @param {[number, number]} task
   * @param {number} budgetMs
   * @returns {[number, number][]}
   */
  byHandler([first, last], budgetMs) {
    /** @type {{handler: number, from: number, to: number}[]} */
    const runs = [];
    for (let index = first; index <= last; index++) {
      const { handler } = this.activities[index];
      const run = runs.at(-1);
      if (run && run.handler === handler) run.to = index;
      else if (handler !== undefined) runs.push({ handler, from: index, to: index });
    }
    const long = runs.filter(({ from, to }) => this.msOf(from, to) >= budgetMs);
    const starts = [first, ...long.slice(1).map(({ from }) => from)];
    return starts.map((start, at) => [start, (starts[at + 1] ?? last + 1) - 1]);
  }

  /** @param {number} budgetMs */
  stalls(budgetMs) {
    const stalls = [];
    for (const task of this.tasks(budgetMs / 10)) {
      if (task[1] - task[0] + 1 < LEAST_SAMPLES || this.msOf(...task) < budgetMs) continue;
      for (const [first, last] of this.byHandler(task, budgetMs)) {
        stalls.push({ ms: this.msOf(first, last), samples: this.samples.slice(first, last + 1) });
      }
    }
    return stalls;
  }
}

/**
 * Work that gives the loop a turn between short slices leaves the same samples as one long stall, when nothing else
 * runs in those turns. Only its code can show that.
 * @param {Frame[]} stack innermost first
 * @param {Sample[]} samples
 * @param {(url: string) => import('./script.cjs').Script} scriptAt
 */
function mayBeSliced(stack, samples, scriptAt) {
  const outermost = stack.findLast(isProgram);
  if (!outermost) return false;
  const script = scriptAt(outermost.url);
  const body = [...script.bodyOf(outermost)].filter(({ text }) => text.length < LONGEST_WRITTEN_LINE);
  if (stack.at(-1)?.function === "processImmediate") return body.some(({ text }) => /\bsetImmediate\b/.test(text));

  let loop = Infinity; // the indentation of the outermost one that is open
  const awaitsInLoop = body.filter(({ line, text }) => {
    if (/\S/.test(text) && script.indentation(line) <= loop) loop = Infinity;
    if (/\b(for|while)\s*(await\s*)?\(|\bdo\s*\{/.test(text)) loop = Math.min(loop, script.indentation(line));
    return loop < Infinity && /\bawait\b/.test(text);
  });
  if (awaitsInLoop.some(({ text }) => /immediate|yield/i.test(text))) return true;
  // The thread pool often answers before the loop has had time to be idle.
  const startsQuickWait = (/** @type {Call} */ call) =>
    stackOf(call).some(({ callFrame }) => /^node:(internal\/fs\/promises|timers)/.test(callFrame.url));
  const middle = samples.slice(samples.length * 0.1, samples.length * 0.9);
  return awaitsInLoop.length > 0 && [...new Set(middle.map(({ call }) => call))].some(startsQuickWait);
}

module.exports = { Timeline, mayBeSliced };
