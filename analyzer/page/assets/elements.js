// Makes elements and words. Users' text enters the page only as text nodes, through `append`.
/* global data */
/* exported element, shape, byId, rounded, duration, counted, toneOf, timeOf, placeOf */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {Element} T
 * @param {T} made
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Record<string, string | number>, ...children: Child[]) => HTMLElementTagNameMap[K]} */
const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => SVGElement} */
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @param {number} number */
const rounded = (number) => (number >= 1e12 ? number.toExponential(0).replace("+", "") : THREE_DIGITS.format(number));

/** @type {[number, string][]} */
const TIME_UNITS = [[3_600_000, "h"], [60_000, "min"], [1000, "s"], [1, "ms"], [1e-3, "µs"], [1e-6, "ns"]];

/** @param {number} ms */
function duration(ms) {
  if (ms > 24 * TIME_UNITS[0][0]) return "over a day";
  const [length, unit] = TIME_UNITS.find(([least]) => ms >= least * 0.9995) ?? (ms > 0 ? [1e-6, "ns"] : [1, "ms"]);
  return `${rounded(ms / length)} ${unit}`;
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} ms */
const toneOf = (ms) => (ms > data.budgetMs ? "over" : "under");

/** @param {number} ms */
const timeOf = (ms) => element("span", { class: `time ${toneOf(ms)}` }, duration(ms));

/** @param {{file?: string, line?: number}} place */
const placeOf = ({ file, line }) => `${file}:${line}`;
