import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.mjs";

test("a finding's extent is where its time is spent", () => {
  const folder = project({
    "server.js": `const express = require("express"), app = express();
      app.use(express.json({ limit: "50mb" }));
      function spin() {
        count++;
        process.nextTick(spin);
      }
      app.post("/", (req, res) => {
        for (let turn = 0; turn < req.body.turns; turn++) {
          res.total += turn;
        }
        require("fs").readFileSync("a");
        /^(a+)+$/.test(req.body.name);
        spin();
      });`,
  });
  const extents = folder.json("check", "--no-cache").findings.map(({ rule, extent }) => [rule, ...Object.values(extent)]);
  assert.deepEqual(extents, [
    ["large-json", "parser", 2, 2],
    ["recursive-tick", "code", 3, 6],
    ["unbounded-loop", "code", 8, 10],
    ["sync-call", "code", 11, 11],
    ["catastrophic-regex", "pattern", 12, 12],
  ]);
});
