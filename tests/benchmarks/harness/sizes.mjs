// Usage: node tests/benchmarks/harness/sizes.mjs
// The size at which a finding says that the budget is reached must be within a factor of three of the measured one.
// It reads fixtures/measured.json and the costs files of rules/, and times nothing itself.
import fs from "node:fs";
import path from "node:path";

import { findingsOf, shippedFixtures, shippedMeasurements } from "../../harness/fixtures.mjs";
import { repository } from "../../support/project.mjs";
import { grouped, markdown, runAlone } from "./table.mjs";

const TARGET = 3;

export function sizes() {
  const costs = {
    "stallcheck.toml": 'costs = "costs.toml"',
    "costs.toml": ["costs", "library-costs"].map((name) => fs.readFileSync(path.join(repository, `rules/${name}.toml`))).join("\n"),
  };
  const measured = new Map(shippedMeasurements().fixtures.map((result) => [result.name, result]));
  const rows = [];
  let met = true;
  for (const { name, rule, forms } of shippedFixtures()) {
    const cost = findingsOf(forms[0], costs).find((finding) => finding.rule === rule)?.cost;
    if (!cost?.budgetReachedAt) continue;
    const { budgetReachedAt, unit } = measured.get(name);
    const factor = budgetReachedAt
      ? Math.max(cost.budgetReachedAt / budgetReachedAt, budgetReachedAt / cost.budgetReachedAt)
      : undefined;
    met &&= factor <= TARGET;
    const observed = budgetReachedAt ? `${grouped(budgetReachedAt)} ${unit}` : "not between two of its sizes";
    rows.push([`\`${name}\``, `${grouped(cost.budgetReachedAt)} ${cost.unit}`, observed, factor?.toFixed(1) ?? "-"]);
  }
  return { table: markdown(["fixture", "predicted", "measured", "factor"], rows), met: met && rows.length > 0 };
}

await runAlone(import.meta.url, sizes);
