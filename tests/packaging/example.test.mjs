import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { brief, repository, run } from "../support/project.mjs";

const cwd = path.join(repository, "examples/server");
const { findings } = JSON.parse(run(["check", "--format", "json", "--level", "warning"], { cwd }).stdout);

test("the example server has one finding of each headline rule", () => {
  assert.deepEqual(findings.map(brief), [
    "lib/passwords.js:5 error sync-call",
    "lib/printer.js:13 error recursive-tick",
    "routes/accounts.js:4 error catastrophic-regex",
    "routes/orders.js:13 error large-json",
    "routes/orders.js:21 warning nested-loop",
  ]);
});
