// Usage: node tests/benchmarks/harness/stalls.mjs
// For four in five of the JavaScript fixtures that have a size, the formula of `stallcheck costs` must give the measured
// stall within a factor of two, at the measured size whose stall is nearest to the budget. It times nothing itself.
import fs from "node:fs";

import { shippedFixtures, shippedMeasurements } from "../../harness/fixtures.mjs";
import { project } from "../../support/project.mjs";
import { grouped, markdown, runAlone } from "./table.mjs";

const TARGET = 2;
const SHARE = 0.8;
const BYTES_PER_RECORD = 100;

/** The route's stall when each size that can grow is `size`. A request's own body counts only when it is the size. */
function predict({ terms, sizes }, size, unit) {
  const amount = ({ origin, unit: own, judgedAt }) => {
    if (origin === "constant" || origin === "unknown") return judgedAt;
    if (own !== "bytes" || unit === "bytes") return unit === "bytes" && own !== "bytes" ? size / BYTES_PER_RECORD : size;
    return origin === "client" ? 0 : size * BYTES_PER_RECORD;
  };
  const factor = ({ size: index, power, log }) => amount(sizes[index]) ** power * (log ? Math.log2(amount(sizes[index])) : 1);
  return terms.reduce((sum, { ns, factors }) => sum + factors.reduce((product, each) => product * factor(each), ns), 0) / 1e6;
}

export function stalls() {
  const { fixtures, budgetMs } = shippedMeasurements();
  const rows = [];
  for (const { name, language, forms } of shippedFixtures()) {
    const { unit, measures, curves } = fixtures.find((result) => result.name === name);
    if (language !== "js" || measures !== "loop") continue;
    const folder = project();
    fs.cpSync(forms[0], fs.statSync(forms[0]).isDirectory() ? folder.root : folder.path("server.mjs"), { recursive: true });
    const [route] = folder.json("costs").routes;
    if (route.terms[0]?.factors.length === 0 || route.terms.length === 0) continue;
    const distance = ({ stallMs }) => Math.abs(Math.log(stallMs / budgetMs));
    const [{ size, stallMs }] = curves[0].points.filter(({ stopped }) => !stopped).sort((a, b) => distance(a) - distance(b));
    const predicted = predict(route, size, unit);
    rows.push([`\`${name}\``, `${grouped(size)} ${unit}`, predicted.toFixed(0), stallMs.toFixed(0), Math.max(predicted / stallMs, stallMs / predicted).toFixed(1)]);
  }
  const near = rows.filter((row) => Number(row.at(-1)) <= TARGET).length;
  return { table: markdown(["fixture", "size", "predicted ms", "measured ms", "factor"], rows), met: rows.length > 0 && near >= SHARE * rows.length };
}

await runAlone(import.meta.url, stalls);
