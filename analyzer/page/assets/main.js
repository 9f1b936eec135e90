// Fills the page, and ties the search and the filters to the list.
/* global RouteList, byId, counted, data, detailOf, duration, element, placeOf */

const search = /** @type {HTMLInputElement} */ (byId("search"));
const filters = /** @type {const} */ (["kind", "exposure"]).map((field) => ({
  field,
  select: /** @type {HTMLSelectElement} */ (byId(field)),
}));
const searched = data.routes.map(({ entry, sizes, terms }) =>
  [entry.name, entry.file, ...sizes.map(({ name }) => name), ...terms.map(({ file }) => file)].join("\n").toLowerCase(),
);

/**
 * The address names the chosen route, so that it can be sent to somebody.
 * @param {Route} route
 */
const anchorOf = ({ entry }) => `#${new URLSearchParams({ route: entry.name, at: placeOf(entry) })}`;

/** @type {Route | undefined | null} */
let opened = null;
const list = new RouteList((route) => {
  if (route === opened) return;
  const isFirst = opened === null;
  opened = route;
  const advice = data.routes.length > 0 ? "No entry point matches." : "There is no entry point to show.";
  byId("detail").replaceChildren(route ? detailOf(route) : element("p", { class: "faint" }, advice));
  byId("detail").scrollTop = 0;
  if (route && !isFirst) history.replaceState(null, "", anchorOf(route));
});

/** @param {Route} [wanted] */
function showMatches(wanted) {
  const words = search.value.toLowerCase().split(/\s+/);
  const matches = data.routes.filter(
    ({ entry }, at) =>
      words.every((word) => searched[at].includes(word)) &&
      filters.every(({ field, select }) => select.value === "" || select.value === entry[field]),
  );
  const share = matches.length < data.routes.length ? `${matches.length.toLocaleString("en-US")} of ` : "";
  byId("count").textContent = `${share}${counted(data.routes.length, "entry point")}, worst first. The line marks the budget.`;
  list.show(matches, wanted);
}

function showHeading() {
  const over = data.routes.filter(({ stallMs }) => stallMs > data.budgetMs).length;
  document.title = `Stalls in ${data.project}`;
  document.querySelector("h1")?.append(document.title);
  byId("summary").textContent =
    `${counted(over, "entry point")} of ${data.routes.length.toLocaleString("en-US")} can hold the event loop ` +
    `past the budget of ${duration(data.budgetMs)}. Times are estimates.` +
    (data.since && ` Only those that cost more than at ${data.since} are listed.`);
}

/** @param {Unreached} unreached */
function folderOf({ folder, functions, unreached, entry, outermost }) {
  const examples = outermost.map((one) => element("div", {}, `${one.name || "a callback"} ${placeOf(one)}`));
  return element(
    "li",
    {},
    `${folder}: ${unreached.toLocaleString("en-US")} of ${counted(functions, "function")}`,
    element("div", { class: "faint" }, ...examples),
    element("code", {}, `entry = [${JSON.stringify(entry)}]`),
  );
}

function showUnreached() {
  const total = data.unreached.reduce((sum, { unreached }) => sum + unreached, 0);
  const items = data.unreached.map(folderOf);
  byId("unreached").hidden = items.length === 0;
  byId("unreached").append(
    element("summary", {}, `Code that nothing reaches: ${counted(total, "function")} in ${counted(items.length, "folder")}`),
    element("p", { class: "faint" }, "Its cost is in no route. If a folder's exports are handlers, add the setting to stallcheck.toml."),
    element("ul", {}, ...items),
  );
}

for (const { field, select } of filters) {
  const values = [...new Set(data.routes.map(({ entry }) => entry[field]))].sort();
  select.append(...values.map((value) => element("option", { value }, value)));
}
byId("filters").addEventListener("input", () => showMatches());
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  let next;
  if (event.target === search) next = ["ArrowDown", "Enter"].includes(event.key) && "routes";
  else if (event.key === "/") next = "search";
  else if (event.key === "Escape") next = "routes";
  else if (event.key === "Enter" && event.target === byId("routes")) next = "detail";
  if (!next) return;
  event.preventDefault();
  byId(next).focus();
});

showHeading();
showUnreached();
showMatches(location.hash ? data.routes.find((route) => anchorOf(route) === location.hash) : undefined);
