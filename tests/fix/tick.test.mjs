import assert from "node:assert/strict";
import test from "node:test";
import { project } from "../support/project.mjs";
import { server } from "../support/route.mjs";

const polling = (next) =>
  server(
    "let ready = false;",
    "setTimeout(() => (ready = true), 10);",
    `function poll() { if (ready) res.end(); else ${next}(poll); }`,
    "poll();",
  );

for (const next of ["process.nextTick", "queueMicrotask"]) {
  test(`a cycle of ${next} gets setImmediate, but only as an unsafe fix`, () => {
    const folder = project({ "app.js": polling(next) });
    assert.equal(folder.run("--fix").status, 1);
    assert.equal(folder.read("app.js"), polling(next));
    const { status, stdout } = folder.run("--fix", "--unsafe-fixes");
    assert.equal(folder.read("app.js"), polling("setImmediate"));
    assert.match(stdout, /unsafe fix: app\.js: .*other requests now run between the steps\nFixed 1 finding in 1 file/);
    assert.equal(status, 0);
  });
}
