// `trace --from` runs this. It reads CPU profiles that were made elsewhere, and prints what collect.cjs does.
"use strict";

const { readFileSync } = require("node:fs");
const { basename, isAbsolute, join, relative, win32 } = require("node:path");

const { Refusal, readProfile } = require("./cpuprofile.cjs");
const { placesIn } = require("./places.cjs");
const { frameOf, isInPackage, isProgram, loadingApart, samplesOf, stackOf, stacksOf } = require("./profile.cjs");
const { Project } = require("./relocate.cjs");
const { Script, fileOfModule, pathOf, readOrNothing, remembered } = require("./script.cjs");
const { Timeline, mayBeSliced } = require("./stretches.cjs");

/**
 * @typedef {import('./profile.cjs').Frame} Frame
 * @typedef {import('./profile.cjs').Sample} Sample
 */

const SERVING = /^node:(_http_server|internal\/http2\/)/;
const LISTENING = new Set(["Server.listen", "listenInCluster", "setupListenHandle"]);
const LEAST_SAMPLES_PER_BUDGET = 5;
// A function's name stands on its first line, or a few above when its head is long.
const NAME_WITHIN_LINES = 3;

/** @type {{budgetMs: number, root: string, files: string[]}} */
const { budgetMs, root, files } = JSON.parse(readFileSync(join(__dirname, "settings.json"), "utf8"));
const project = new Project(root);
/** @type {Set<string>} */
const notes = new Set();

/** @param {Frame} frame */
const writtenName = (frame) => /[\w$]+$/.exec(frame.function.slice(-200))?.[0];

/** @param {string} path */
const isInRoot = (path) => isAbsolute(path) && !relative(root, path).startsWith("..");

/**
 * A profile is somebody's file, so it is never the reason for reading a script outside the project.
 * @param {Frame[]} frames all that it has
 */
function scriptsInProject(frames) {
  /** @type {Map<string, Set<string>>} */
  const functions = new Map();
  for (const frame of frames.filter(isProgram)) {
    const name = writtenName(frame);
    if (!functions.has(frame.url)) functions.set(frame.url, new Set());
    if (name) functions.get(frame.url)?.add(name);
  }
  const relocated = project.relocation(functions);
  /** @param {string} path */
  const findHere = (path) => (isInRoot(path) && readOrNothing(path) !== "" ? path : undefined);
  const sourceAt = remembered((file) => (isInRoot(file) || !win32.isAbsolute(file) ? file : (relocated(file) ?? file)));
  return remembered((url) => {
    const named = fileOfModule(url, root);
    const path = findHere(named) ?? relocated(url);
    return new Script(path ?? named, path ? readOrNothing(path) : "", root, sourceAt);
  });
}

/**
 * Wrong lines are worse than none, so the user is told when the code here is not the code that ran.
 * @param {Frame[]} stack
 * @param {(url: string) => Script} scriptAt
 */
function noteStrangers(stack, scriptAt) {
  for (const frame of stack.filter((one) => isProgram(one) && !isInPackage(one.url))) {
    const { path, lines } = scriptAt(frame.url);
    const name = writtenName(frame);
    const head = lines.slice(Math.max(0, frame.functionLine - NAME_WITHIN_LINES), frame.functionLine);
    if (!isInRoot(path) || lines.join("") === "") {
      notes.add(`no file of the project matches ${pathOf(frame.url)}; if it is a built file, build the project first`);
    } else if (frame.functionLine > lines.length || (name && !head.some((line) => line.includes(name)))) {
      notes.add(`${relative(root, path)} differs from the code that was profiled, so its lines may be wrong`);
    }
  }
}

/**
 * When start-up ended, as far as the samples show. A call of `listen` is short, and often has none.
 * @param {Sample[]} samples
 * @param {boolean} servesSinceStart
 */
function endOfStartup(samples, servesSinceStart) {
  const seen = new Set();
  let firstIdle;
  for (const { at, call } of samples) {
    if (seen.has(call)) continue;
    seen.add(call);
    if (call.node.callFrame.functionName === "(idle)") firstIdle ??= at;
    const frames = stackOf(call).map(frameOf);
    if (frames.some(({ url, function: name }) => url === "node:net" && LISTENING.has(name))) return at;
    if (frames.some(({ url, function: name }) => SERVING.test(url) && name.startsWith("parserOn"))) {
      firstIdle ??= -Infinity;
      break;
    }
  }
  return servesSinceStart ? (firstIdle ?? -Infinity) : -Infinity;
}

/** @param {string} file */
function stallsIn(file) {
  const profile = readProfile(file);
  const frames = profile.nodes.map(frameOf);
  const ran = (/** @type {RegExp} */ module) => frames.some(({ url }) => module.test(url));
  // As `node --cpu-prof` names its files.
  const [, pid, thread] = /^CPU\.\d+\.\d+\.(\d{1,9})\.(\d{1,9})\.\d+\.cpuprofile$/.exec(basename(file)) ?? [];
  const serves = frames.some(({ url, function: name }) => SERVING.test(url) && name !== "");
  const computes = !serves && (Number(thread) > 0 || ran(/^node:internal\/main\/worker_thread/));
  if (computes) notes.add(`${file} is of a worker thread that served no request, so its long tasks are no stalls`);

  const timeline = new Timeline(samplesOf(profile));
  if (timeline.intervalMs > budgetMs / LEAST_SAMPLES_PER_BUDGET) {
    notes.add(`${file} has one sample in ${Math.round(timeline.intervalMs)} ms, too few to time a stall of ${budgetMs} ms`);
  }
  const scriptAt = scriptsInProject(frames);
  const locate = placesIn(scriptAt);
  const startedAt = endOfStartup(timeline.samples, serves && ran(/^node:internal\/main\//));
  const stalls = (computes ? [] : timeline.stalls(budgetMs)).flatMap(({ ms, samples }) =>
    loadingApart(ms, stacksOf(samples), budgetMs).map((part) => {
      const startup = part.loading || samples[samples.length >> 1].at < startedAt;
      if (!startup) noteStrangers(part.frames, scriptAt);
      return {
        durationMs: part.ms,
        ended: samples.at(-1) !== timeline.samples.at(-1),
        startup,
        mayBeSliced: !startup && mayBeSliced(part.frames, samples, scriptAt),
        shares: [],
        ...locate(part.frames, []),
      };
    }),
  );
  const totalMs = computes ? 0 : timeline.msOf(0, timeline.samples.length - 1);
  return {
    pid: Number(pid ?? 0),
    thread: Number(thread ?? 0),
    profile: file,
    script: "",
    listened: serves,
    maxMs: stalls.reduce((most, one) => (one.startup || one.mayBeSliced ? most : Math.max(most, one.durationMs)), 0),
    busyMs: totalMs * timeline.utilisation,
    totalMs,
    routes: [],
    stalls,
  };
}

/** @type {string[]} */
const refusals = [];
const processes = files.flatMap((file) => {
  try {
    return stallsIn(file);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refusals.push(`cannot read ${file}: ${error.message}`);
    return [];
  }
});
process.stdout.write(JSON.stringify({ processes, notes: [...notes], refusals }));
