// Programs of awkward shapes, for scaling.mjs. Each maps a size to files. A request's data flows through the whole of
// each, and into a blocking call and a nested loop, so that every analysis has work to do.
export const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");

const server = (routes) => `import express from "express";
import fs from "node:fs";
const app = express();
app.use(express.json());
${routes}
app.listen(3000);
`;

const route = (n, callee) => `app.post("/r${n}", (req, res) => res.json(${callee}(req.body.items, req.query.name)));`;

const hazards = `
  fs.appendFileSync("audit.log", name);
  return items.filter((item, at) => items.indexOf(item) === at);`;

const sink = `function sink(items, name) {${hazards}\n}`;

const relay = (name, callee) => `function ${name}(items, name) {
  const kept = items.filter((item) => item.owner !== name);
  return ${callee}(kept, name);
}`;

export const callChain = (size) => {
  const links = times(size, (n) => relay(`f${n}`, n + 1 < size ? `f${n + 1}` : "sink"));
  return { "app.js": server(`${route(0, "f0")}\n${links}\n${sink}`) };
};

export const manyCallers = (size) => ({
  "app.js": server(`${times(size, (n) => `${route(n, `f${n}`)}\n${relay(`f${n}`, "sink")}`)}\n${sink}`),
});

/** Each module imports and calls the next, and the last the first. Every tenth has a route. */
export function importCycle(size) {
  const member = (n) => `import { step as next } from "./m${(n + 1) % size}.js";
import { sink } from "../app.js";
export function step(items, name) {
  const kept = items.filter((item) => item.owner !== name);
  return kept.length % 2 ? next(kept, name) : sink(kept, name);
}
`;
  const routes = times(size / 10, (n) => `import { step as f${n} } from "./cycle/m${10 * n}.js";\n${route(n, `f${n}`)}`);
  const members = Array.from({ length: size }, (_, n) => [`cycle/m${n}.js`, member(n)]);
  return { "app.js": server(`${routes}\nexport ${sink}`), ...Object.fromEntries(members) };
}

/** `keep` makes the statement that a step ends with, from the name of the step's list. */
const oneFunction = (keep) => (size) => {
  const step = (n) => `  const list${n} = items.filter((item) => item.kind !== ${n});
  if (name === "n${n}") return list${n};
  for (const item of list${n}) total += item.price;
  if (total > ${n}) ${keep(`list${n}`)}`;
  const long = `function long(items, name) {\n  let total = 0;\n${times(size, step)}${hazards}\n}`;
  return { "app.js": server(`${route(0, "long")}\n${long}`) };
};

export const longFunction = oneFunction((list) => `total -= ${list}.length;`);

/** The same, but every list may flow back into the variable that all are made from. */
export const reassignments = oneFunction((list) => `items = ${list};`);
