// All stages share one include path, so the compiler would let a file include a stage that its own does not link.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { repository } from "../support/project.mjs";

const folders = new Map(
  fs.readdirSync(path.join(repository, "analyzer")).map((name) => [name, path.join(repository, "analyzer", name)]),
).set("rules", path.join(repository, "rules"));

function dependenciesOf(stage) {
  const lists = fs.readFileSync(path.join(folders.get(stage), "CMakeLists.txt"), "utf8");
  const calls = lists.match(/^(stallcheck_stage|target_link_libraries)\([^)]*/gm) ?? [];
  const names = calls.flatMap((call) => [...call.matchAll(/\sstallcheck_(\w+)/g)].map(([, name]) => name));
  return names.filter((name) => name !== stage && folders.has(name));
}

function below(stage, above = []) {
  assert.ok(!above.includes(stage), `a cycle: ${[...above, stage].join(" > ")}`);
  return new Set([stage, ...dependenciesOf(stage).flatMap((next) => [...below(next, [...above, stage])])]);
}

test("a stage includes only what it depends on, and no stage depends on itself", () => {
  const strays = [];
  let seen = 0;
  for (const [stage, folder] of folders) {
    const allowed = below(stage);
    for (const file of fs.readdirSync(folder, { recursive: true }).filter((name) => /\.(h|cpp)$/.test(name))) {
      for (const [, other] of fs.readFileSync(path.join(folder, file), "utf8").matchAll(/^#include "(\w+)\//gm)) {
        seen++;
        if (folders.has(other) && !allowed.has(other)) strays.push(`${stage}/${file} includes ${other}/`);
      }
    }
  }
  assert.ok(seen > 100 && !below("report").has("engine"));
  assert.deepEqual(strays, []);
});
