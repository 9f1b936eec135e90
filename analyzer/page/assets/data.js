// What the page is given, and the arithmetic of a route's stall. The scripts of this folder share one scope.
/* exported data, canGrow, termMs, stallMs, crossing */

/**
 * @typedef {{name: string, origin: string, unit: string, expected: ?number, max: ?number, judgedAt: number,
 *   file?: string, line?: number}} Size
 * @typedef {{file: string, line: number, message: string}} Step
 * @typedef {{size: number, power: number, log: boolean}} Factor
 * @typedef {{file: string, line: number, ms: number, ns: number, factors: Factor[], fingerprint: ?string,
 *   trace: Step[]}} Term
 * @typedef {{kind: string, name: string, file: string, line: number, exposure: string}} Entry
 * @typedef {{entry: Entry, stallMs: number, growth: string, previousMs: ?number, sizes: Size[], terms: Term[],
 *   observed: ?{stalls: number, maxMs: number}}} Route
 * @typedef {{folder: string, functions: number, unreached: number, entry: string,
 *   outermost: {file: string, line: number, name: string}[]}} Unreached
 *
 * @typedef {object} Data
 * @property {string} project
 * @property {number} budgetMs
 * @property {Route[]} routes as `costs --format json` gives them, worst first
 * @property {string} since the commit that the routes were compared with, or ""
 * @property {Record<string, Record<number, string> | undefined>} sources lines by file and number
 * @property {Unreached[]} unreached
 */

/**
 * Sizes, terms and steps are written once in `shared`, and a route has their indexes.
 * @param {{routes: any[], shared: any[]} & Omit<Data, "routes">} packed
 * @returns {Data}
 */
function unpack({ routes, shared, ...rest }) {
  const itemsAt = (/** @type {number[]} */ indexes) => indexes.map((index) => shared[index]);
  const termOf = (/** @type {[number, number[]]} */ [term, trace]) => ({ ...shared[term], trace: itemsAt(trace) });
  return { ...rest, routes: routes.map((one) => ({ ...one, sizes: itemsAt(one.sizes), terms: one.terms.map(termOf) })) };
}

const data = unpack(JSON.parse(document.getElementById("data")?.textContent ?? ""));

/** @param {Size} size */
const canGrow = (size) => size.origin !== "constant" && size.origin !== "unknown";

/**
 * A term is scaled from the time that the analysis gave it, so that the page starts at the command's own figures.
 * @param {Route} route
 * @param {Term} term
 * @param {number[]} scales for each size, the multiple of what it was judged at
 */
function termMs(route, term, scales) {
  const log = (/** @type {number} */ count) => Math.log2(Math.max(2, count));
  return term.factors.reduce((ms, factor) => {
    const [{ judgedAt }, scale] = [route.sizes[factor.size], scales[factor.size]];
    return ms * scale ** factor.power * (factor.log ? log(judgedAt * scale) / log(judgedAt) : 1);
  }, term.ms);
}

/**
 * @param {Route} route
 * @param {number[]} scales
 */
const stallMs = (route, scales) =>
  route.terms.reduce((ms, term) => Math.max(0, ms + (termMs(route, term, scales) - term.ms)), route.stallMs);

/**
 * The scale at which a rising curve reaches the budget, if it does so anywhere that matters.
 * @param {(scale: number) => number} msAt
 */
function crossing(msAt) {
  let [low, high] = [1e-9, 1e9];
  if (msAt(low) >= data.budgetMs || msAt(high) < data.budgetMs) return undefined;
  while (high / low > 1.001) {
    const middle = Math.sqrt(low * high);
    if (msAt(middle) < data.budgetMs) low = middle;
    else high = middle;
  }
  return high;
}
