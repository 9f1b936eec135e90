// Turns the frames that were recorded into places in the source that people wrote.
"use strict";

const { readFileSync } = require("node:fs");
const { SourceMap } = require("node:module");
const { isAbsolute } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");

const { isProgram } = require("./profile.cjs");

const DEEPEST_STACK = 40;
const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

/**
 * @typedef {import('./profile.cjs').Frame} Frame
 * @typedef {{line: number, column: number}} Position
 * @typedef {{file: string, line: number, function: string, functionLine: number}} Place
 */

/** @param {string} url a path, or an address that may name a file */
function pathOf(url) {
  try {
    return fileURLToPath(url);
  } catch {
    return url;
  }
}

/** @param {string} path */
function readOrNothing(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/**
 * A map that is missing or damaged leaves the places in the code that ran.
 * @param {string} path
 * @param {string} source
 */
function sourceMapOf(path, source) {
  const address = [...source.matchAll(/\/[/*][#@] sourceMappingURL=(\S+)/g)].at(-1)?.[1];
  if (!address) return undefined;
  try {
    const inline = address.startsWith("data:");
    const base = inline ? pathToFileURL(path) : new URL(address, pathToFileURL(path));
    const text = inline
      ? Buffer.from(address.slice(address.indexOf(",") + 1), "base64").toString()
      : readOrNothing(fileURLToPath(base));
    const payload = JSON.parse(text.trimStart());
    const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, "/") : "";
    /** @param {string} name */
    const fileOf = (name) =>
      isAbsolute(name) ? name : pathOf(new URL(root + name.replace(/[%#?]/g, encodeURIComponent), base).href);
    return { map: new SourceMap(payload), fileOf };
  } catch {
    return undefined;
  }
}

class Script {
  /**
   * @param {string} path
   * @param {string} source
   */
  constructor(path, source) {
    this.path = path;
    this.lines = source.split(LINE_BREAK);
    this.mapping = sourceMapOf(path, source);
  }

  /** @param {Position} position */
  original({ line, column }) {
    const entry = this.mapping?.map.findEntry(line - 1, column - 1);
    if (!this.mapping || !entry || !("originalSource" in entry) || !entry.originalSource)
      return { file: this.path, line };
    return { file: this.mapping.fileOf(entry.originalSource), line: entry.originalLine + 1 };
  }

  /** @param {number} line */
  indentation(line) {
    return Math.max(0, (this.lines[line - 1] ?? "").search(/\S/));
  }

  /**
   * The first mention of `name` in a function, which is taken to end where the indentation returns to its own.
   * @param {string} name
   * @param {Frame} frame
   * @returns {Position | undefined}
   */
  mention(name, { functionLine, functionColumn }) {
    if (!/^[\w$]+$/.test(name)) return undefined;
    const word = new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}\\)?\\(`);
    for (let line = functionLine; line <= this.lines.length; line++) {
      const from = line === functionLine ? functionColumn : 0;
      const found = this.lines[line - 1]?.slice(from).search(word) ?? -1;
      if (found >= 0) return { line, column: from + found + 1 };
      const closes = /^\s*\}/.test(this.lines[line - 1]) && this.indentation(line) <= this.indentation(functionLine);
      if (line > functionLine && closes) break;
    }
    return undefined;
  }
}

/**
 * A profile places a function at its parameters, and a snapshot at its first keyword.
 * @param {Frame} seen in a snapshot
 * @param {Frame} frame in a profile
 */
function sameFunction(seen, frame) {
  const lead = frame.functionColumn - seen.functionColumn;
  const near = lead >= 0 && lead <= "async function* ".length + frame.function.length;
  return near && seen.functionLine === frame.functionLine && pathOf(seen.url) === pathOf(frame.url);
}

/**
 * @param {Frame} frame
 * @param {Frame | undefined} callee
 */
const callsItself = (frame, callee) =>
  callee?.url === frame.url &&
  callee.functionLine === frame.functionLine &&
  callee.functionColumn === frame.functionColumn;

/**
 * A profile names functions but not the lines of their calls. A snapshot has those, though it cannot be taken inside
 * a native call and then shows what ran next; so it is believed only where it agrees with the profile.
 * @param {Frame[]} stack
 * @param {number} index
 * @param {Frame[][]} snapshots
 * @param {Script} script
 * @returns {Position}
 */
function positionOf(stack, index, snapshots, script) {
  const frame = stack[index];
  if (frame.line && frame.column) return { line: frame.line, column: frame.column };
  const callee = stack.slice(0, index).findLast((inner) => isProgram(inner) || inner.url.startsWith("node:"));
  const sightings = snapshots.flatMap((frames) =>
    frames.flatMap((seen, at) => (sameFunction(seen, frame) ? [{ seen, inner: frames.slice(0, at) }] : [])),
  );
  /**
   * @param {(line: number, inner: Frame[]) => boolean} agrees
   * @returns {Position | undefined}
   */
  const sighted = (agrees) =>
    sightings
      .map(({ seen: { line = 1, column = 1 }, inner }) => ({ line, column, inner }))
      .find(({ line, inner }) => agrees(line, inner));
  const start = { line: frame.functionLine, column: frame.functionColumn };
  if (frame.line) {
    const hottest =
      frame.line === start.line ? start : { line: frame.line, column: script.indentation(frame.line) + 1 };
    return sighted((line) => line === frame.line) ?? hottest;
  }
  const name = (callee ?? stack[index - 1])?.function ?? "";
  return (
    sighted((_, inner) => callee !== undefined && inner.some((call) => sameFunction(call, callee))) ??
    sighted((line) => name !== "" && script.lines[line - 1]?.includes(name)) ??
    script.mention(name, frame) ??
    sighted((_, inner) => callee === undefined && !inner.some(isProgram)) ??
    start
  );
}

/** @param {{url: string, source: string}[]} recorded the scripts of one process; any other is read from disk */
function placesIn(recorded) {
  const sources = new Map(recorded.map(({ url, source }) => [pathOf(url), source]));
  /** @type {Map<string, Script>} */
  const scripts = new Map();

  /** @param {string} url */
  function scriptAt(url) {
    const path = pathOf(url);
    const script = scripts.get(path) ?? new Script(path, sources.get(path) ?? readOrNothing(path));
    scripts.set(path, script);
    return script;
  }

  /**
   * The program's own frames, innermost first, and the part of Node.js that the innermost had called.
   * @param {Frame[]} stack
   * @param {Frame[][]} snapshots
   */
  return (stack, snapshots) => {
    /** @type {Place[]} */
    const places = [];
    stack.forEach((frame, index) => {
      if (!isProgram(frame) || places.length === DEEPEST_STACK || callsItself(frame, stack[index - 1])) return;
      const script = scriptAt(frame.url);
      const functionLine = script.original({ line: frame.functionLine, column: frame.functionColumn }).line;
      places.push({
        ...script.original(positionOf(stack, index, snapshots, script)),
        function: frame.function,
        functionLine,
      });
    });
    const called = places.length > 0 ? stack.slice(0, stack.findIndex(isProgram)) : stack;
    const named = called.findLast((frame) => frame.function && (frame.url === "" || frame.url.startsWith("node:")));
    return { stack: places, call: named?.function ?? "" };
  };
}

module.exports = { placesIn };
