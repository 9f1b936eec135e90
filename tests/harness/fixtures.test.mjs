// The fixtures are the rules' evidence, so the analyzer must agree with them, and the shipped figures must cover them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { brief, program, run } from "../support/project.mjs";
import { findingsOf, shippedFixtures, shippedMeasurements } from "./fixtures.mjs";

const fixtures = shippedFixtures();
const withoutClang = !fs.existsSync(path.join(path.dirname(program), "stallcheck-cxx"));

for (const { name, rule, language, forms } of fixtures) {
  for (const form of forms) {
    const skip = language === "cxx" && withoutClang;
    test(`${name}/${path.basename(form)}`, { skip }, () => {
      const findings = findingsOf(form).filter(({ severity }) => severity !== "note");
      if (path.basename(form).startsWith("fixed")) assert.deepEqual(findings.map(brief), []);
      else assert.deepEqual([...new Set(findings.map((finding) => finding.rule))], [rule]);
    });
  }
}

test("every rule has a fixture in JavaScript, and five have one in C++", () => {
  const rulesIn = (language) =>
    new Set(fixtures.filter((fixture) => fixture.language === language).map(({ rule }) => rule));
  const rules = run(["rules"]).stdout.match(/^[a-z]+(-[a-z]+)+(?= )/gm);
  assert.deepEqual(rulesIn("js"), new Set(rules));
  assert.ok(rulesIn("cxx").size >= 5);
});

test("the shipped figures are of the shipped fixtures", () => {
  assert.deepEqual(
    shippedMeasurements().fixtures.map(({ name }) => name),
    fixtures.map(({ name }) => name),
  );
});
