// Times one library benchmark: at the size that stalls the loop for about the default budget, and around it.
import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

import { loadBenchmarks } from "./benchmark.mjs";
import { stopwatch } from "./clock.mjs";

const TARGET_MS = 100;
// A call that yields may never stall for the target, however long it takes.
const LONGEST_CALL_MS = 1000;
const BATCH_MS = 10;
const WARM_UP_MS = 100;
const REPEATS = 3;
const STEP = 4;
const STEEP = 1.3;
const SMALLEST = { bytes: 32, items: 1 };
const LARGEST = { bytes: 64e6, items: 4e6 };
// A shape counts as worse when it stalls at less than this share of the ordinary size.
const WORSE = 0.7;

/**
 * @typedef {import("./benchmark.mjs").Generator} Generator
 * @typedef {{stallMs: number, totalMs: number, yields?: boolean}} Timing `yields` is absent without a promise
 * @typedef {Timing & {asked: number, size: number}} Point
 * @typedef {{size: number, ns: number}[]} Curve
 * @typedef {{ordinary: Curve, worst: Curve, shape?: string, yields?: boolean, node: string}} Outcome
 */

/** @param {any} value */
const isPromise = (value) => typeof value?.then === "function";

/**
 * @param {() => unknown} call
 * @param {boolean} isPoolJob then the whole job counts, and not the longest stretch in which the loop had no turn
 * @returns {Promise<Timing>}
 */
async function timeCall(call, isPoolJob) {
  await new Promise(setImmediate);
  let [stallMs, yields] = [0, false];
  let nextTurn = setImmediate(function turn() {
    yields = true;
    if (isPoolJob) return;
    stallMs = Math.max(stallMs, stretch());
    nextTurn = setImmediate(turn);
    stretch = stopwatch();
  });
  const whole = stopwatch();
  let stretch = whole;
  try {
    const result = call();
    if (isPromise(result)) await result;
    stallMs = Math.max(stallMs, stretch());
    return { stallMs, totalMs: yields ? whole() : stallMs, yields: isPromise(result) ? yields : undefined };
  } finally {
    clearImmediate(nextTurn);
  }
}

/**
 * A library may refuse a hostile shape, but the loop was held until it did.
 * @param {import("./benchmark.mjs").Call} call
 * @returns {import("./benchmark.mjs").Call}
 */
const allowingRefusal = (call) => (input) => {
  try {
    const result = call(input);
    return isPromise(result) ? Promise.resolve(result).catch(() => {}) : result;
  } catch {
    return undefined;
  }
};

/** @param {Point[]} points */
const quickest = (points) => points.reduce((a, b) => (b.stallMs < a.stallMs ? b : a));

class Subject {
  /**
   * @param {import("./benchmark.mjs").Benchmark} benchmark
   * @param {unknown[]} modules
   * @param {import("./benchmark.mjs").Call} call
   * @param {(step: string) => void} onStep
   */
  constructor(benchmark, modules, call, onStep) {
    const { unit = "bytes", smallest = SMALLEST[unit], largest = LARGEST[unit], samples, pool = false } = benchmark;
    this.inBytes = unit === "bytes";
    this.smallest = Math.min(smallest, largest);
    this.largest = largest;
    this.samples = samples;
    this.pool = pool;
    this.modules = modules;
    this.call = call;
    this.onStep = onStep;
    this.shape = "ordinary input";
  }

  /**
   * Input is made anew for each call, since libraries cache their work or change what they are given.
   * @param {Generator} generate
   * @param {number} asked
   */
  async prepare(generate, asked) {
    this.onStep(`on ${this.shape} of size ${asked}`);
    const made = await generate(asked, ...this.modules);
    // In one piece, as from a socket, so that joining it is not timed.
    const input = typeof made === "string" ? Buffer.from(made).toString() : made;
    const hasLength = this.inBytes && (typeof input === "string" || input instanceof Uint8Array);
    return { input, size: hasLength ? Math.max(1, input.length) : asked };
  }

  /**
   * @param {Generator} generate
   * @param {number} asked
   * @param {number} [count] of calls, of which the quickest counts
   */
  async at(generate, asked, count = 1) {
    const points = [];
    while (points.length < count) {
      const { input, size } = await this.prepare(generate, asked);
      points.push({ asked, size, ...(await timeCall(() => this.call(input), this.pool)) });
    }
    return quickest(points);
  }

  /**
   * The smallest call, once it is warm. It may be too short for the clock, so it is repeated.
   * @param {Generator} generate
   * @returns {Promise<Point>}
   */
  async least(generate) {
    const first = await this.at(generate, this.smallest);
    const { input } = await this.prepare(generate, this.smallest);
    const points = [];
    const end = performance.now() + WARM_UP_MS;
    let count = 1;
    while (points.length < (this.samples ?? REPEATS) || performance.now() < end) {
      const batch = () => {
        for (let i = 1; i < count; i++) this.call(input);
        return this.call(input);
      };
      const timing = await timeCall(batch, this.pool);
      points.push({ ...first, stallMs: timing.stallMs / count });
      if (first.yields === undefined && timing.stallMs < BATCH_MS) count *= 2;
    }
    if (!this.samples) return quickest(points);
    return { ...first, stallMs: points.reduce((sum, { stallMs }) => sum + stallMs, 0) / points.length };
  }

  /**
   * Raises the size until a call stalls for the target beyond `fixedMs`. Each step aims by the growth so far.
   * @param {Generator} generate
   * @param {number} fixedMs
   * @param {number} largest
   * @param {number} repeats at the last size; the compiler may make it so much quicker that the climb goes on
   */
  async climb(generate, fixedMs, largest, repeats) {
    let [asked, before] = [this.smallest, { asked: 0, ms: 0 }];
    for (;;) {
      let point = await this.at(generate, asked);
      const isLast = (/** @type {number} */ share) =>
        asked >= largest || point.stallMs - fixedMs >= share * TARGET_MS || point.totalMs > LONGEST_CALL_MS + fixedMs;
      if (isLast(0.9)) {
        point = quickest([point, await this.at(generate, asked, repeats - 1)]);
        if (isLast(0.6)) return point;
      }
      const ms = Math.max(point.stallMs - fixedMs, 0.001);
      const growth = before.ms > 0.05 ? Math.log(ms / before.ms) / Math.log(asked / before.asked) : 1;
      const factor = Math.min(STEP, ((1.2 * TARGET_MS) / ms) ** (1 / Math.min(Math.max(growth, 1), 4)));
      before = { asked, ms };
      asked = Math.min(largest, Math.ceil(asked * factor));
    }
  }

  /**
   * The points that show the growth. Linear work looks steeper at the size where its data outgrows the collector's
   * young generation, so steep growth is checked at a larger size too.
   * @param {Generator} generate
   * @param {number} fixedMs
   * @param {Point} top
   */
  async around(generate, fixedMs, top) {
    if (top.asked / 3 <= this.smallest) return [top];
    const below = await this.at(generate, Math.round(top.asked / 3), REPEATS);
    const growth = Math.log((top.stallMs - fixedMs) / (below.stallMs - fixedMs)) / Math.log(top.size / below.size);
    const larger = Math.ceil(top.asked * Math.min(3, 6 ** (1 / growth)));
    if (!(growth > STEEP) || larger > this.largest) return [below, top];
    return [below, top, await this.at(generate, larger, 2)];
  }

  /**
   * The shape that stalls at the smallest size, if any does so well before ordinary input.
   * @param {Record<string, Generator>} shapes
   * @param {number} fixedMs
   * @param {Point} ordinary
   */
  async worstOf(shapes, fixedMs, ordinary) {
    const perUnit = (/** @type {Point} */ { stallMs, size }) => (stallMs - fixedMs) / size;
    let worst = { shape: "", top: ordinary };
    this.call = allowingRefusal(this.call);
    for (const [shape, generate] of Object.entries(shapes)) {
      this.shape = shape;
      const top = await this.climb(generate, fixedMs, worst.top.asked, 2);
      if (perUnit(worst.top) < WORSE * perUnit(top)) worst = { shape, top };
    }
    if (worst.top === ordinary) return { points: [] };
    this.shape = worst.shape;
    return { shape: worst.shape, points: await this.around(shapes[worst.shape], fixedMs, worst.top) };
  }
}

/** @param {Point[]} points */
const curveOf = (points) => points.map(({ size, stallMs }) => ({ size, ns: stallMs * 1e6 }));

/**
 * @param {import("./benchmark.mjs").Benchmark} benchmark
 * @param {Subject} subject
 * @returns {Promise<Outcome>}
 */
async function measure({ input, worst = {} }, subject) {
  const { node } = process.versions;
  const least = await subject.least(input ?? (() => undefined));
  if (!input) return { ordinary: curveOf([least]), worst: [], yields: least.yields, node };
  const top = await subject.climb(input, least.stallMs, subject.largest, REPEATS);
  const points = await subject.around(input, least.stallMs, top);
  // By now the compiler has seen as much of the library as it would have in a server.
  const warm = quickest([least, await subject.least(input)]);
  const { shape, points: worstPoints } = await subject.worstOf(worst, warm.stallMs, top);
  return { ordinary: curveOf([warm, ...points]), worst: curveOf(worstPoints), shape, yields: top.yields, node };
}

// A call that never ends must not outlive a parent that was killed outright, and only another thread can see to that.
const WATCHDOG = `setInterval(() => process.ppid === ${process.ppid} || process.kill(-process.pid, "SIGKILL"), 200)`;

/**
 * Until `output` holds an `Outcome`, it says which step is under way, for the reason if this process has to be stopped.
 * @param {string[]} args the benchmarks' file, a key, and `output`
 * @param {(specifier: string) => Promise<unknown>} importPackage
 */
export async function main([file, key, output], importPackage) {
  new Worker(WATCHDOG, { eval: true, execArgv: [] }).unref();
  process.chdir(dirname(output));
  let step = "";
  const onStep = (/** @type {string} */ next) => writeFileSync(output, JSON.stringify({ step: (step = next) }));
  try {
    onStep("while it was set up");
    const benchmark = (await loadBenchmarks(file))[key];
    const modules = [];
    for (const name of [benchmark.imports ?? []].flat())
      modules.push(await importPackage(name.startsWith(".") ? new URL(name, pathToFileURL(file)).href : name));
    const subject = new Subject(benchmark, modules, await benchmark.call(...modules), onStep);
    writeFileSync(output, JSON.stringify(await measure(benchmark, subject)));
  } catch (error) {
    writeFileSync(output, JSON.stringify({ step, error: String(error).split("\n")[0].slice(0, 300) }));
  }
  process.exit(0);
}
