// Turns the frames that were recorded into places in the source that people wrote.
"use strict";

const { isInPackage, isProgram } = require("./profile.cjs");
const { pathOf } = require("./script.cjs");

// For the user's frames, and again for those of packages, so that these cannot crowd the others out.
const DEEPEST_STACK = 40;

/**
 * @typedef {import('./profile.cjs').Frame} Frame
 * @typedef {import('./script.cjs').Position} Position
 * @typedef {import('./script.cjs').Script} Script
 * @typedef {{file: string, line: number, function: string, functionLine: number}} Place
 */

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

/** @param {(url: string) => Script} scriptAt */
function placesIn(scriptAt) {
  /**
   * @param {Frame[]} stack
   * @param {Frame[][]} snapshots
   */
  function placesOf(stack, snapshots) {
    const room = { own: DEEPEST_STACK, packages: DEEPEST_STACK };
    /** @type {Place[]} */
    const places = [];
    stack.forEach((frame, index) => {
      if (!isProgram(frame) || callsItself(frame, stack[index - 1])) return;
      const script = scriptAt(frame.url);
      const start = script.original({ line: frame.functionLine, column: frame.functionColumn });
      if (room[isInPackage(start.file) ? "packages" : "own"]-- <= 0) return;
      places.push({
        ...script.original(positionOf(stack, index, snapshots, script)),
        function: frame.function,
        functionLine: start.line,
      });
    });
    return places;
  }

  /**
   * The program's frames, innermost first; those that await them; and the part of Node.js that the innermost had called.
   * @param {Frame[]} stack
   * @param {Frame[][]} snapshots
   */
  return (stack, snapshots) => {
    const running = snapshots.map((frames) => frames.filter((frame) => !frame.awaits));
    const places = placesOf(stack, running);
    const outermost = stack.findLast(isProgram);
    const agreeing = running.findIndex((frames) => outermost && frames.some((seen) => sameFunction(seen, outermost)));
    const awaiters = (snapshots[agreeing] ?? []).filter((frame) => frame.awaits);
    const called = places.length > 0 ? stack.slice(0, stack.findIndex(isProgram)) : stack;
    const named = called.findLast((frame) => frame.function && (frame.url === "" || frame.url.startsWith("node:")));
    return { stack: places, awaiters: placesOf(awaiters, []), call: named?.function ?? "" };
  };
}

module.exports = { placesIn };
