// Reads a .cpuprofile file, and refuses one that is not whole. The format is the inspector's `Profiler.Profile`.
"use strict";

const { readFileSync, statSync } = require("node:fs");
const { getSystemErrorMap } = require("node:util");

const LARGEST_MB = 256;
// V8 keeps 255 frames of a stack, and adds those that it inlined.
const DEEPEST_STACK = 2000;

/** @typedef {import('./profile.cjs').Profile} Profile */

class Refusal extends Error {}

/**
 * @param {unknown} condition
 * @param {string} fault
 * @returns {asserts condition}
 */
function requireWhole(condition, fault) {
  if (!condition) throw new Refusal(`it is damaged: ${fault}`);
}

/** @param {unknown} value */
const isPlaceNumber = (value) => Number.isInteger(value) && Number(value) >= -1 && Number(value) < 2 ** 31;

/** @param {any} node */
function isNode(node) {
  const { functionName, url, lineNumber, columnNumber } = node?.callFrame ?? {};
  const ticks = node?.positionTicks ?? [];
  return (
    Number.isInteger(node?.id) &&
    [functionName, url].every((text) => typeof text === "string") &&
    [lineNumber, columnNumber].every(isPlaceNumber) &&
    Array.isArray(node.children ?? []) &&
    Array.isArray(ticks) &&
    ticks.every((tick) => isPlaceNumber(tick?.line) && Number.isFinite(tick.ticks))
  );
}

/**
 * @param {Profile['nodes']} nodes
 * @returns {Set<number>} their ids
 */
function checkTree(nodes) {
  requireWhole(nodes.length > 0 && nodes.every(isNode), "a node lacks its id or its call frame");
  const byId = new Map(nodes.map((node) => [node.id, node]));
  requireWhole(byId.size === nodes.length, "two nodes have one id");
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  const reached = new Set();
  let level = [...byId.keys()].filter((id) => !children.has(id));
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > DEEPEST_STACK) throw new Refusal(`a stack is deeper than the limit of ${DEEPEST_STACK} frames`);
    level = level.flatMap((id) => {
      const node = byId.get(id);
      requireWhole(node, "a node's child is missing");
      requireWhole(!reached.has(id), "its nodes do not form a tree");
      reached.add(id);
      return (node.children ??= []);
    });
  }
  requireWhole(reached.size === nodes.length, "its nodes do not form a tree");
  return reached;
}

/** @param {any} json */
function whatElseItIs(json) {
  if (json?.traceEvents || json?.[0]?.ph) return "it is a trace of events, not a CPU profile";
  if (json?.snapshot || json?.head?.selfSize !== undefined) return "it describes the heap, and is not a CPU profile";
  return "it is not a CPU profile, which has `nodes`, `samples` and `timeDeltas`";
}

/** @param {string} file */
function readJson(file) {
  let bytes;
  try {
    const status = statSync(file);
    if (!status.isFile()) throw new Refusal(status.isDirectory() ? "it is a folder; name its files" : "it is not a file");
    if (status.size > LARGEST_MB * 2 ** 20) {
      throw new Refusal(`it is larger than the limit of ${LARGEST_MB} MB; profile for less time, or sample less often`);
    }
    bytes = readFileSync(file);
  } catch (/** @type {any} */ error) {
    throw new Refusal(getSystemErrorMap().get(error.errno)?.[1] ?? error.message);
  }
  if (bytes.length === 0) throw new Refusal("it is empty");
  if (bytes.includes(0)) throw new Refusal("it is compressed, binary or UTF-16, and a CPU profile is JSON in UTF-8");
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Refusal("it is not JSON, or it was cut short");
  }
}

/**
 * @param {string} file
 * @returns {Profile}
 * @throws {Refusal}
 */
function readProfile(file) {
  const json = readJson(file);
  // Programs often save the inspector's whole answer.
  const profile = json?.profile ?? json?.result?.profile ?? json;
  if (!Array.isArray(profile?.nodes) || profile.snapshot) throw new Refusal(whatElseItIs(profile));
  const { nodes, startTime, samples, timeDeltas } = profile;
  const ids = checkTree(nodes);
  requireWhole(Array.isArray(samples) && Array.isArray(timeDeltas), "it lacks `samples` or `timeDeltas`");
  requireWhole(samples.length === timeDeltas.length, "`samples` and `timeDeltas` differ in length");
  requireWhole(
    samples.every((id) => ids.has(id)),
    "a sample names a node that is missing",
  );
  const isTime = (/** @type {unknown} */ time) => typeof time === "number" && Math.abs(time) < Number.MAX_SAFE_INTEGER;
  requireWhole(isTime(startTime) && timeDeltas.every(isTime), "a time is not a number of microseconds");
  if (samples.length === 0) throw new Refusal("it holds no samples");
  return profile;
}

module.exports = { Refusal, readProfile };
