// For `.ci/full fixes`: what `--fix` makes of each fixture takes the place of its own fixes, and is measured.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { project, run } from "../support/project.mjs";
import { fixable, fixedText } from "./fixtures.mjs";

for (const fixture of fixable) {
  test(`measure confirms the fix of ${fixture.name}`, { skip: fixture.skip }, (t) => {
    const { blocking } = fixture;
    const folder = project({ [`${fixture.name}/fixed${path.extname(blocking)}`]: fixedText(fixture) });
    const filter = (source) => !path.basename(source).startsWith("fixed");
    fs.cpSync(path.dirname(blocking), folder.path(fixture.name), { recursive: true, filter });
    const { stdout } = run(["measure", folder.path(fixture.name), "--format", "json"], { timeout: 600_000 });
    const [{ verdict, reason, blockingMs, fixedMs }] = JSON.parse(stdout).fixtures;
    t.diagnostic(`${blockingMs} ms before, ${fixedMs} ms after`);
    assert.equal(verdict, "confirmed", reason);
  });
}
