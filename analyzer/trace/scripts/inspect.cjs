// What a thread can learn about itself from V8: a running CPU profile, its present stack and its scripts.
"use strict";

const inspector = require("node:inspector");

const DEEPEST_SNAPSHOT = 200;

/** @typedef {import('./profile.cjs').Frame} Frame */

const session = new inspector.Session();
session.connect();

/**
 * @param {number} intervalMs
 * @returns {() => import('./profile.cjs').Profile | undefined} gives the profile since its last call
 */
function startProfiling(intervalMs) {
  const profiler = /** @type {Console} */ (/** @type {unknown} */ (inspector.console));
  /** @type {import('./profile.cjs').Profile | undefined} */
  let finished;
  let count = 0;
  session.on("Profiler.consoleProfileFinished", ({ params }) => (finished = params.profile));
  session.post("Profiler.enable");
  session.post("Profiler.setSamplingInterval", { interval: Math.round(intervalMs * 1000) });
  profiler.profile(`stallcheck ${count}`);
  // The next profile starts before this one ends: V8 would otherwise list all compiled code again, itself a stall.
  return () => {
    profiler.profile(`stallcheck ${count + 1}`);
    profiler.profileEnd(`stallcheck ${count++}`);
    return finished;
  };
}

/**
 * The stack below the call of `top`, with the line and column of every call, and then the functions that await it.
 * @param {Function} top
 * @returns {Frame[]}
 */
function snapshot(top) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = DEEPEST_SNAPSHOT;
    Error.prepareStackTrace = (_, sites) => sites;
    const holder = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
    Error.captureStackTrace(holder, top);
    return holder.stack.map((site) => ({
      function: site.getFunctionName() ?? "",
      url: site.getScriptNameOrSourceURL() ?? "",
      functionLine: site.getEnclosingLineNumber() ?? 0,
      functionColumn: site.getEnclosingColumnNumber() ?? 0,
      line: site.getLineNumber() ?? 0,
      column: site.getColumnNumber() ?? 0,
      awaits: site.isAsync(),
    }));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/**
 * The text that V8 ran, which for TypeScript under ts-node, tsx or Jest is on no disk.
 * @param {(url: string) => boolean} wanted
 */
function scriptsOf(wanted) {
  /** @type {{url: string, source: string}[]} */
  const scripts = [];
  // Turning the debugger off would drop the counters of code coverage.
  if (process.env.NODE_V8_COVERAGE) return scripts;
  /** @type {inspector.Debugger.ScriptParsedEventDataType[]} */
  const parsed = [];
  session.on("Debugger.scriptParsed", ({ params }) => parsed.push(params));
  session.post("Debugger.enable");
  for (const { url, scriptId } of parsed.filter((script) => wanted(script.url))) {
    session.post("Debugger.getScriptSource", { scriptId }, (error, result) => {
      if (!error) scripts.push({ url, source: result.scriptSource });
    });
  }
  session.post("Debugger.disable");
  session.removeAllListeners("Debugger.scriptParsed");
  return scripts;
}

/**
 * Interrupts a worker, which only the main thread can do.
 * @param {number} threadId
 * @param {string} expression
 */
function evaluateInWorker(threadId, expression) {
  const message = JSON.stringify({ id: 1, method: "Runtime.evaluate", params: { expression, silent: true } });
  /** @type {inspector.NodeWorker.AttachedToWorkerEventDataType[]} */
  const attached = [];
  session.on("NodeWorker.attachedToWorker", ({ params }) => attached.push(params));
  session.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
  for (const { sessionId, workerInfo } of attached) {
    // Its `workerId` counts sessions. Only the title, such as "[worker 2] name", has the thread's id.
    const isWanted = Number(/\d+/.exec(workerInfo.title)?.[0]) === threadId;
    if (isWanted) session.post("NodeWorker.sendMessageToWorker", { sessionId, message });
    session.post("NodeWorker.detach", { sessionId });
  }
  session.post("NodeWorker.disable");
  session.removeAllListeners("NodeWorker.attachedToWorker");
}

module.exports = { evaluateInWorker, scriptsOf, snapshot, startProfiling };
