// One entry point: its stall at the sizes that the sliders give, and the source of each term.
/* global canGrow, counted, crossing, data, duration, element, placeOf, plot, rounded, stallMs, termMs, timeOf */
/* exported detailOf */

/** 1, 2, 5, 10, 20 and so on between two powers of ten. @type {(low: number, high: number) => number[]} */
const stopsBetween = (low, high) =>
  Array.from({ length: 3 * (high - low) + 1 }, (_, at) => Number(`${[1, 2, 5][at % 3]}e${low + Math.floor(at / 3)}`));

const STOPS = stopsBetween(-3, 3);
// A size that is not known is priced as one item.
const STOPS_OF_UNKNOWN = stopsBetween(0, 7);
const CONTEXT_LINES = 2;

/** @type {Record<string, string | undefined>} */
const ORIGINS = {
  rows: "from a query",
  client: "from the client",
  state: "kept in memory",
  file: "from a file",
  outside: "from another service",
  constant: "a constant",
  declared: "declared",
  unknown: "not known",
};

/**
 * @typedef {object} Axis what one slider moves, and the plot then shows
 * @property {string} name
 * @property {number[]} moved indexes of sizes
 * @property {number[]} stops the scales that its slider has
 * @property {Size} [size] when it is only one
 */

/**
 * @param {{file: string, line: number}} place
 * @param {number} context how many lines to show either side
 */
function excerptOf({ file, line }, context) {
  const numbers = Array.from({ length: 2 * context + 1 }, (_, at) => line - context + at);
  const lines = numbers.flatMap((number) => {
    const text = data.sources[file]?.[number];
    return text === undefined ? [] : { number, text };
  });
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)).filter((column) => column >= 0));
  const rows = lines.map(({ number, text }) =>
    element("span", { "data-line": number, class: context > 0 && number === line ? "marked" : "" }, text.slice(indent)),
  );
  return rows.length > 0 && element("pre", {}, ...rows);
}

/**
 * @param {Route} route
 * @param {Term} term
 */
function pathTo({ entry }, term) {
  const steps = [{ ...entry, message: entry.name }, ...term.trace];
  const stepOf = (/** @type {Step} */ step, /** @type {number} */ context) =>
    element("li", {}, step.message, " ", element("code", { class: "faint" }, placeOf(step)), excerptOf(step, context));
  return element("ol", {}, ...steps.map((step) => stepOf(step, 0)), stepOf({ ...term, message: "does the work" }, CONTEXT_LINES));
}

/**
 * @param {Route} route
 * @param {Term} term
 */
function formulaOf({ sizes }, { ns, factors }) {
  if (factors.length === 0) return "a fixed estimate";
  const written = factors.map(({ size, power, log }) => {
    const { name } = sizes[size];
    return `${name}${power === 1 ? "" : `^${power}`}${log ? ` × log ${name}` : ""}`;
  });
  return [duration(ns / 1e6), ...written].join(" × ");
}

/** @param {Size} size */
function originOf(size) {
  const limit = size.max === null || !canGrow(size) ? "" : `, at most ${rounded(size.max)}`;
  return `${ORIGINS[size.origin] ?? size.origin}${limit}${size.file ? `, ${placeOf(size)}` : ""}`;
}

/**
 * @param {Route} route
 * @returns {Axis[]} the one to plot first
 */
function axesOf({ sizes }) {
  const each = sizes
    .map((size, index) => ({ name: size.name, moved: [index], size, stops: size.origin === "unknown" ? STOPS_OF_UNKNOWN : STOPS }))
    .filter(({ size }) => size.judgedAt > 0);
  const growing = each.filter(({ size }) => canGrow(size));
  const moved = growing.flatMap((axis) => axis.moved);
  const together = growing.length > 1 ? [{ name: "All together", moved, stops: STOPS }] : [];
  return [...together, ...growing, ...each.filter(({ size }) => !canGrow(size))];
}

/**
 * @param {Axis} axis
 * @param {number} scale
 */
const amountOf = ({ size }, scale) =>
  size ? `${rounded(Math.ceil(size.judgedAt * scale))} ${size.unit}` : `${rounded(scale)} times each size`;

/** @param {Route} route */
function detailOf(route) {
  const { entry, sizes, terms, observed } = route;
  const axes = axesOf(route);
  let scales = sizes.map(() => 1);
  /** @type {(axis: Axis, scale: number) => number[]} */
  const scalesWith = ({ moved }, scale) => scales.map((old, index) => (moved.includes(index) ? scale : old));

  const answer = element("p", { id: "answer", role: "status" });
  const figure = element("div");
  const times = terms.map(() => element("span"));
  const sliders = axes.map((axis) => {
    const input = element("input", { type: "range", min: 0, max: axis.stops.length - 1 });
    input.setAttribute("aria-label", axis.name);
    input.addEventListener("focus", () => update(axis));
    input.addEventListener("input", () => {
      scales = scalesWith(axis, axis.stops[input.valueAsNumber]);
      update(axis);
    });
    return { axis, input, output: element("output", { "aria-hidden": "true" }) };
  });

  /** @param {Axis | undefined} plotted */
  function update(plotted) {
    for (const { axis, input, output } of sliders) {
      const scale = scales[axis.moved[0]];
      const alike = axis.moved.every((index) => scales[index] === scale);
      const pastLimit = axis.size?.max != null && canGrow(axis.size) && axis.size.judgedAt * scale > axis.size.max;
      const amount = axis.size ? `: ${amountOf(axis, scale)}${pastLimit ? ", past its limit" : ""}` : "";
      if (alike) input.valueAsNumber = axis.stops.indexOf(scale);
      output.textContent = alike ? `×${rounded(scale)}${amount}` : "mixed";
      input.setAttribute("aria-valuetext", output.textContent);
    }
    terms.forEach((term, at) => times[at].replaceChildren(timeOf(termMs(route, term, scales))));
    const ms = stallMs(route, scales);
    answer.replaceChildren(timeOf(ms), `, ${ms > data.budgetMs ? "over" : "within"} the budget.`);
    if (!plotted) return;

    const msAt = (/** @type {number} */ scale) => stallMs(route, scalesWith(plotted, scale));
    const reached = crossing(msAt);
    const unit = plotted.size?.judgedAt ?? 1;
    if (reached !== undefined && (!plotted.size || reached * unit >= 1)) {
      const of = plotted.size ? ` of ${plotted.name}` : "";
      answer.append(` It takes ${duration(data.budgetMs)} at about ${amountOf(plotted, reached)}${of}.`);
    }
    const from = Math.max(plotted.size ? Math.min(1, unit) : 0, unit * plotted.stops[0]);
    const curve = {
      msAt: (/** @type {number} */ x) => msAt(x / unit),
      from,
      to: unit * Math.max(...plotted.stops),
      now: Math.max(from, unit * plotted.stops[sliders[axes.indexOf(plotted)].input.valueAsNumber]),
      label: plotted.size ? `${plotted.name}, in ${plotted.size.unit}` : "all sizes, as a multiple",
    };
    figure.replaceChildren(plot({ ...curve, observedMs: observed?.maxMs }));
  }
  update(axes[0]);

  const sliderRows = sliders.map(({ axis: { name, size }, input, output }) => {
    const label = element(size ? "code" : "span", {}, name);
    const about = size && element("small", { class: "faint" }, originOf(size));
    return element("div", { class: "size" }, element("span", {}, label, about), input, output);
  });
  const termRows = terms.map((term, at) => {
    const place = element("code", { class: "faint" }, placeOf(term), term.fingerprint && ", a finding");
    const summary = element("summary", {}, times[at], element("code", {}, formulaOf(route, term)), " ", place);
    return element("details", { class: "term", ...(at === 0 && { open: "" }) }, summary, pathTo(route, term));
  });
  return element(
    "div",
    {},
    element("h2", {}, entry.name),
    element("p", { class: "faint" }, `${entry.kind}, ${entry.exposure}, `, element("code", {}, placeOf(entry))),
    terms.length > 0 ? answer : element("p", {}, "No work that has a known cost was found on its path."),
    data.since && element("p", {}, route.previousMs === null ? "It is new." : `It took ${duration(route.previousMs)} at ${data.since}.`),
    observed &&
      element("p", { class: "observed" }, `Observed: ${counted(observed.stalls, "stall")}, the longest ${duration(observed.maxMs)}.`),
    figure,
    ...sliderRows,
    terms.length > 0 && element("h3", {}, "Where the time goes"),
    ...termRows,
  );
}
