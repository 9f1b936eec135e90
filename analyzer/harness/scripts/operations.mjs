// Usage: node operations.mjs KEY. Times one operation of rules/costs.toml, once, and prints nanoseconds for each unit.
// Few costs are quite linear, so each runs at a size that takes about the default budget, and cold, as in a request.
import { execSync } from "node:child_process";
import { pbkdf2Sync, randomBytes, scryptSync } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { gzipSync } from "node:zlib";

import { threadTime } from "./scheduler.mjs";

/** @typedef {{units: number, run: () => unknown}} Work its input is built beforehand */

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T} make
 */
const list = (length, make) => Array.from({ length }, (_, index) => make(index));
/** @param {number} count */
const records = (count) => list(count, (id) => ({ id, user: `user-${id}`, seen: true, tags: ["a", "b"] }));
/** @param {string} text in one piece, as from a socket, so that joining it is not timed */
const flat = (text) => Buffer.from(text).toString();
/** @param {number} count */
const names = (count) => list(count, (id) => flat(`user-${id}`));
/** @param {number} count */
const triangle = (count) => (count * count) / 2;

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647);

/**
 * @param {number} count
 * @param {() => unknown} call
 * @returns {Work}
 */
const repeated = (count, call) => ({ units: count, run: () => list(count, call) });

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} call
 * @returns {Work}
 */
const forEach = (items, call) => ({ units: items.length, run: () => items.map((item) => call(item)) });

/**
 * @template T
 * @param {T[]} items
 * @param {(a: T, b: T) => number} compare
 * @returns {Work}
 */
const sorting = (items, compare) => ({ units: items.length * Math.log2(items.length), run: () => items.sort(compare) });

/**
 * @param {string} text
 * @returns {Work}
 */
function parsing(text) {
  const json = flat(text);
  return { units: json.length, run: () => JSON.parse(json) };
}

/**
 * @param {number} n
 * @returns {number}
 */
const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

/** @type {Record<string, (...args: string[]) => Work>} */
const operations = {
  "loop-turn"() {
    const units = 200_000_000;
    const run = () => {
      let count = 0;
      for (let i = 0; i < units; i++) count++;
      return count;
    };
    return { units, run };
  },
  pair() {
    const items = records(6000);
    const run = () => {
      let matches = 0;
      for (const a of items) for (const b of items) if (a.id === b.id) matches++;
      return matches;
    };
    return { units: items.length ** 2, run };
  },
  // Strings cost several times what integers do, and a finding cannot tell which it has.
  "scan-callback"() {
    /** @type {ReturnType<typeof records>} */
    const items = JSON.parse(JSON.stringify(records(4000)));
    const run = () => [
      items.filter((a) => items.some((b) => b.id === -1 - a.id)),
      items.filter((a) => items.find((b) => b.user === a.tags[0])),
    ];
    return { units: 2 * items.length ** 2, run };
  },
  "scan-value"() {
    const lists = [list(12_000, (i) => i), list(6000, (i) => `user-${i}`)];
    const run = () =>
      lists.map((/** @type {unknown[]} */ items) => items.filter((item, i) => items.indexOf(item) === i));
    return { units: triangle(lists[0].length) + triangle(lists[1].length), run };
  },
  "copy-item"() {
    const items = records(10_000);
    const run = () => items.reduce((/** @type {unknown[]} */ all, item) => [...all, item], []);
    return { units: triangle(items.length), run };
  },
  "copy-key"() {
    const items = records(1100);
    return {
      units: triangle(items.length),
      run: () => items.reduce((all, item) => ({ ...all, [item.user]: item }), {}),
    };
  },
  "copy-chunk"() {
    const chunks = list(1200, () => Buffer.alloc(1024));
    return { units: triangle(chunks.length), run: () => chunks.reduce((all, chunk) => Buffer.concat([all, chunk])) };
  },
  "move-item"() {
    const items = list(50_000, (i) => i);
    const run = () => {
      while (items.length > 0) items.shift();
    };
    return { units: triangle(items.length), run };
  },
  "visit-item"() {
    const items = records(500_000);
    const run = () => [
      items.map(({ user }) => user),
      items.filter(({ seen }) => seen),
      items.map(({ id, user }) => ({ id, user })),
    ];
    return { units: 3 * items.length, run };
  },
  allocate() {
    const units = 2_000_000;
    // Half are kept, as a loop that builds a result keeps them; the collector's time is most of the cost.
    const run = () => {
      const kept = [];
      for (let id = 0; id < units / 2; id++) {
        const pair = [id, id + 1];
        kept.push({ id, sum: Math.max(...pair) });
      }
      return kept;
    };
    return { units, run };
  },
  text: () => forEach(records(500_000), ({ id, user }) => `${user}:${id}`),
  lookup() {
    const keys = names(300_000);
    const run = () => {
      const map = new Map();
      for (const key of keys) map.set(key, key);
      return keys.filter((key) => map.has(key));
    };
    return { units: 2 * keys.length, run };
  },
  "field-key"() {
    const keys = names(150_000);
    const run = () => {
      /** @type {Record<string, string>} */
      const object = {};
      for (const key of keys) object[key] = key;
      return keys.filter((key) => object[key]);
    };
    return { units: 2 * keys.length, run };
  },
  "library-call"() {
    const texts = names(250_000).map((name) => flat(` Ada ${name} `));
    const run = () => texts.filter((text) => /^ada/.test(text.trim().toLowerCase().split(" ")[0]));
    return { units: 4 * texts.length, run };
  },
  "scan-text"() {
    const text = flat("The quick brown fox jumps over the lazy dog, and then some more of them do.\n".repeat(13_000));
    const words = list(100, (i) => `${"toeahs"[i % 6]}erm${i}`);
    const run = () => [words.filter((word) => text.includes(word)), list(20, () => text.split("\n").length)];
    return { units: (words.length + 20) * text.length, run };
  },
  "copy-byte"() {
    const chunks = list(1000, () => Buffer.alloc(65_536, "text "));
    return { units: 2 * chunks.length * 65_536, run: () => Buffer.concat(chunks).toString() };
  },
  date: () => forEach(list(150_000, random), (seconds) => new Date(seconds * 1000).toISOString()),
  require() {
    const source = list(40, (i) => `exports.f${i} = (a, b) => ({ sum: a + b + ${i}, list: [a, b] });`).join("\n");
    const files = list(500, (i) => resolve(`module-${i}.cjs`));
    for (const file of files) writeFileSync(file, `// ${file}\n${source}`);
    return forEach(files, createRequire(import.meta.url));
  },
  "json-parse": () => parsing(JSON.stringify(records(120_000))),
  "json-parse-worst": () => parsing(JSON.stringify(list(700_000, () => ({})))),
  "json-stringify"() {
    const items = records(150_000);
    return { units: JSON.stringify(items).length, run: () => JSON.stringify(items) };
  },
  clone() {
    const items = records(60_000);
    return { units: JSON.stringify(items).length, run: () => structuredClone(items) };
  },
  compare: () => sorting(list(300_000, random), (a, b) => a - b),
  "compare-locale": () =>
    sorting(
      list(80_000, () => `name-${random()}`),
      (a, b) => a.localeCompare(b),
    ),
  "compare-locale-options": () =>
    sorting(
      list(2000, () => `name-${random()}`),
      (a, b) => a.localeCompare(b, "en", { sensitivity: "base" }),
    ),
  tick() {
    const units = 1_000_000;
    const run = async () => {
      let left = units / 2;
      await new Promise((resolve) => {
        const step = () => (left-- > 0 ? process.nextTick(step) : resolve(undefined));
        step();
      });
      for (let i = 0; i < units / 2; i++) await 0;
    };
    return { units, run };
  },
  call: () => ({ units: 2 * 14_930_352 - 1, run: () => fibonacci(35) }), // fibonacci(n) makes 2 F(n + 1) - 1 calls
  "regex-step": (pattern, subject, steps) => ({ units: Number(steps), run: () => new RegExp(pattern).test(subject) }),
  "file-metadata": () => repeated(20_000, () => existsSync(process.execPath)),
  "file-access"() {
    writeFileSync("sample", Buffer.alloc(4096));
    return repeated(5000, () => readFileSync("sample").length);
  },
  "child-process": () => repeated(30, () => execSync("true")),
  "key-derivation": () => repeated(2, () => scryptSync("password", "salt", 64)),
  "pbkdf2-round": () => ({ units: 100_000, run: () => pbkdf2Sync("password", "salt", 100_000, 64, "sha512") }),
  compress() {
    const bytes = randomBytes(4_000_000);
    return { units: bytes.length, run: () => gzipSync(bytes) };
  },
  "thread-start": () => repeated(16, () => new Worker("", { eval: true })),
};

/** Time that was spent waiting for a core is no cost of the work. */
const clockMs = () => performance.now() - threadTime("thread-self").queuedMs;

const [key, ...args] = process.argv.slice(2);
if (key in operations) {
  const { units, run } = operations[key](...args);
  const start = clockMs();
  const result = run();
  if (result instanceof Promise) await result;
  console.log(((clockMs() - start) * 1e6) / units);
}
