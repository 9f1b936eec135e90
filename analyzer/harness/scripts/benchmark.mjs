// What a `.bench.mjs` file exports. docs/measuring.md describes each key.
import { pathToFileURL } from "node:url";

/**
 * @typedef {(size: number, ...modules: any[]) => unknown} Generator
 *
 * @typedef {object} Benchmark
 * @property {string} [summary]
 * @property {string | string[]} [imports] none for the language's own functions
 * @property {(...modules: any[]) => Call | Promise<Call>} call
 * @property {Generator} [input]
 * @property {Record<string, Generator>} [worst]
 * @property {'bytes' | 'items'} [unit]
 * @property {number} [smallest]
 * @property {number} [largest]
 * @property {number} [samples]
 * @property {boolean} [pool]
 * @property {number} [deadlineMs]
 *
 * @typedef {(input: any) => unknown} Call
 * @typedef {Record<string, Benchmark>} Benchmarks
 */

/** @param {unknown} value */
const isFunction = (value) => typeof value === "function";
/** @param {unknown} value */
const isText = (value) => typeof value === "string" && value !== "";
/** @param {unknown} value */
const isCount = (value) => Number.isSafeInteger(value) && Number(value) > 0;

/** @type {Record<string, [string, (value: any) => boolean]>} */
const expected = {
  summary: ["text", isText],
  imports: ["a module's name, or a list of them", (value) => [value].flat().every(isText) && value.length > 0],
  call: ["a function", isFunction],
  input: ["a function", isFunction],
  worst: ["an object of functions", (value) => value?.constructor === Object && Object.values(value).every(isFunction)],
  unit: ['"bytes" or "items"', (value) => value === "bytes" || value === "items"],
  smallest: ["a whole number above 0", isCount],
  largest: ["a whole number above 0", isCount],
  samples: ["a whole number above 0", isCount],
  pool: ["true or false", (value) => typeof value === "boolean"],
  deadlineMs: ["a whole number above 0", isCount],
};

/**
 * @param {string} key
 * @param {Record<string, unknown>} benchmark
 */
function validate(key, benchmark) {
  if (!/^[\w-]+$/.test(key)) throw new Error(`${JSON.stringify(key)} may have only letters, digits, _ and -`);
  for (const name of new Set(["call", ...Object.keys(benchmark)])) {
    if (!Object.hasOwn(expected, name)) {
      const known = Object.keys(expected).join(", ");
      throw new Error(`\`${key}\` has the unknown key ${JSON.stringify(name)}; expected one of ${known}`);
    }
    const [what, holds] = expected[name];
    if (!holds(benchmark[name])) throw new Error(`\`${name}\` of \`${key}\` must be ${what}`);
  }
  if (benchmark.worst && !benchmark.input) throw new Error(`\`${key}\` needs \`input\` beside \`worst\``);
}

/**
 * @param {string} file
 * @returns {Promise<Benchmarks>}
 */
export async function loadBenchmarks(file) {
  const { default: benchmarks } = await import(pathToFileURL(file).href);
  if (benchmarks?.constructor !== Object) throw new Error("its default export must be an object of benchmarks");
  for (const [key, benchmark] of Object.entries(benchmarks)) validate(key, Object(benchmark));
  return benchmarks;
}
