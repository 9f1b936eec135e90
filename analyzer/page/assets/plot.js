// A stall against a size, on logarithmic axes.
/* global data, duration, rounded, shape, toneOf */
/* exported plot */

const PLOT = { width: 680, height: 220, left: 58, right: 664, top: 8, bottom: 184 };
const CURVE_POINTS = 60;
const MOST_TICKS = 7;
const SHORT = new Intl.NumberFormat("en-US", { notation: "compact", compactDisplay: "long" });
// The stall's axis reaches at most this many powers of ten either side of the budget.
const WIDEST_DECADES = 5;

/**
 * Powers of ten between two exponents.
 * @param {number} low
 * @param {number} high
 */
function ticksBetween(low, high) {
  const ticks = [];
  for (let at = Math.ceil(low); at <= high; at += Math.ceil((high - low) / MOST_TICKS)) ticks.push(10 ** at);
  return ticks;
}

/**
 * @param {object} curve
 * @param {(x: number) => number} curve.msAt it rises
 * @param {number} curve.from
 * @param {number} curve.to
 * @param {number} curve.now
 * @param {string} curve.label of the size's axis
 * @param {number} [curve.observedMs]
 */
function plot({ msAt, from, to, now, label, observedMs }) {
  const { width, height, left, right, top, bottom } = PLOT;
  const [first, last, budget] = [from, to, data.budgetMs].map(Math.log10);
  const low = Math.floor(Math.max(budget - WIDEST_DECADES, Math.min(budget - 1, Math.log10(msAt(from)))));
  const high = Math.ceil(Math.min(budget + WIDEST_DECADES, Math.max(budget + 1, Math.log10(msAt(to)))));
  const x = (/** @type {number} */ size) => left + ((right - left) * (Math.log10(size) - first)) / (last - first);
  const y = (/** @type {number} */ ms) =>
    bottom - ((bottom - top) * (Math.min(high + 9, Math.max(low - 9, Math.log10(ms))) - low)) / (high - low);
  const inside = (/** @type {number} */ ms) => Math.min(bottom, Math.max(top, y(ms)));
  /** @type {(kind: string, ms: number) => SVGElement} */
  const level = (kind, ms) => shape("line", { class: kind, x1: left, x2: right, y1: inside(ms), y2: inside(ms) });

  const anchorAt = (/** @type {number} */ at) => (at < left + 10 ? "start" : at > right - 30 ? "end" : "middle");
  const sizes = Array.from({ length: CURVE_POINTS + 1 }, (_, at) => from * (to / from) ** (at / CURVE_POINTS));
  const frame = { x: left, y: top, width: right - left, height: bottom - top };
  const description = `The stall against ${label}: from ${duration(msAt(from))} to ${duration(msAt(to))}`;
  return shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    shape("clipPath", { id: "frame" }, shape("rect", frame)),
    shape("rect", { ...frame, class: "excess", height: y(data.budgetMs) - top }),
    ...ticksBetween(low, high).flatMap((ms) => [
      level("grid", ms),
      shape("text", { x: left - 6, y: y(ms) + 4, "text-anchor": "end" }, ms < 1000 ? duration(ms) : `${rounded(ms / 1000)} s`),
    ]),
    ...ticksBetween(first, last).flatMap((size) => [
      shape("line", { class: "grid", x1: x(size), x2: x(size), y1: top, y2: bottom }),
      shape("text", { x: x(size), y: bottom + 14, "text-anchor": anchorAt(x(size)) }, size < 1e6 ? rounded(size) : SHORT.format(size)),
    ]),
    level("budget", data.budgetMs),
    shape("text", { x: left + 6, y: y(data.budgetMs) - 5 }, "budget"),
    observedMs !== undefined && level("seen", observedMs),
    observedMs !== undefined && shape("text", { x: right - 6, y: inside(observedMs) + 12, "text-anchor": "end" }, "observed"),
    shape("polyline", {
      class: "curve",
      "clip-path": "url(#frame)",
      points: sizes.map((size) => `${x(size)},${y(msAt(size))}`).join(" "),
    }),
    shape("circle", { class: toneOf(msAt(now)), cx: x(now), cy: inside(msAt(now)), r: 6 }),
    shape("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, label),
  );
}
