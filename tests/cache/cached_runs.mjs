import assert from "node:assert/strict";
import { temporaryFolder } from "../support/project.mjs";

/**
 * Gives a function that runs a command with a cache of its own, and compares the answer with that of a fresh run. Its
 * result counts the programs whose rules ran: `solved` were linked anew, and `restored` had their links in the cache.
 */
export function cachedRuns(app) {
  const cache = temporaryFolder();
  return (...args) => {
    const warm = app.run(...args, "--root", ".", "--format", "json", "--timings", "--cache-dir", cache);
    assert.ok(warm.status <= 1, warm.stderr);
    assert.equal(warm.stdout, app.run(...args, "--root", ".", "--format", "json", "--no-cache").stdout);
    return { solved: warm.stderr.match(/^link /gm)?.length ?? 0, restored: warm.stderr.match(/^stored link /gm)?.length ?? 0 };
  };
}
