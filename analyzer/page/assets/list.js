// The entry points against the budget. Only the rows in view exist, so thousands cost no more than twenty.
/* global byId, data, duration, element, placeOf, timeOf, toneOf */
/* exported RouteList */

const ROW_HEIGHT = 48;
const SPARE_ROWS = 5;
// A gauge spans these powers of ten around the budget.
const GAUGE = { below: 3, above: 2 };

/** @param {number} ms */
function gaugeShare(ms) {
  const share = (Math.log10(ms / data.budgetMs) + GAUGE.below) / (GAUGE.below + GAUGE.above);
  return `${100 * Math.min(1, Math.max(ms > 0 ? 0.01 : 0, share))}%`;
}

/** @param {Route} route */
function rowOf({ entry, stallMs, growth, terms, observed }) {
  const bar = element("span", { style: `width: ${gaugeShare(stallMs)}` });
  const seen = observed && element("span", { class: "observed" }, `seen ${duration(observed.maxMs)} `);
  const grows = !observed && terms.length > 0 && growth !== "1" && element("span", { class: "faint" }, `${growth} `);
  const time = terms.length > 0 ? timeOf(stallMs) : element("span", { class: "faint" }, "no known cost");
  return element(
    "div",
    { class: "row", role: "option", title: entry.name },
    element("span", {}, entry.name),
    element("span", { class: "figure" }, seen, grows, time),
    element("span", { class: "faint" }, `${entry.kind}, ${entry.exposure}, ${placeOf(entry)}`),
    element("span", { class: `gauge ${toneOf(stallMs)}` }, bar),
  );
}

class RouteList {
  #box = byId("routes");
  #rows = byId("rows");
  /** @type {Route[]} */
  #routes = [];
  #chosen = -1;
  #onChoice;

  /** @param {(route: Route | undefined) => void} onChoice */
  constructor(onChoice) {
    this.#onChoice = onChoice;
    this.#box.style.setProperty("--budget", gaugeShare(data.budgetMs));
    this.#box.addEventListener("scroll", () => this.#draw());
    this.#box.addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("resize", () => this.#draw());
  }

  /**
   * @param {Route[]} routes
   * @param {Route | undefined} wanted it is chosen if it is among them, else the first is
   */
  show(routes, wanted = this.#routes[this.#chosen]) {
    this.#routes = routes;
    this.#rows.style.height = `${routes.length * ROW_HEIGHT}px`;
    this.#choose(routes.indexOf(wanted));
  }

  /** @param {number} index */
  #choose(index) {
    this.#chosen = Math.min(this.#routes.length - 1, Math.max(0, index));
    const top = this.#chosen * ROW_HEIGHT;
    this.#box.scrollTop = Math.min(top, Math.max(this.#box.scrollTop, top + ROW_HEIGHT - this.#box.clientHeight));
    this.#draw();
    this.#onChoice(this.#routes[this.#chosen]);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const page = Math.floor(this.#box.clientHeight / ROW_HEIGHT);
    /** @type {Record<string, number | undefined>} */
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    this.#choose(this.#chosen + move);
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.#box.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.#box.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const rows = this.#routes.slice(first, first + count).map((route, at) => {
      const [row, index] = [rowOf(route), first + at];
      row.id = `route-${index}`;
      Object.assign(row.style, { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
      row.setAttribute("aria-selected", String(index === this.#chosen));
      row.setAttribute("aria-posinset", String(index + 1));
      row.setAttribute("aria-setsize", String(this.#routes.length));
      row.addEventListener("click", () => this.#choose(index));
      return row;
    });
    this.#rows.replaceChildren(...rows);
    this.#box.setAttribute("aria-activedescendant", this.#chosen < 0 ? "" : `route-${this.#chosen}`);
  }
}
