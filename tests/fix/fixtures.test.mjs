import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { fixable, fixedText } from "./fixtures.mjs";

for (const fixture of fixable) {
  test(`--fix clears ${fixture.name}`, { skip: fixture.skip }, () => {
    assert.notEqual(fixedText(fixture), fs.readFileSync(fixture.blocking, "utf8"));
  });
}
