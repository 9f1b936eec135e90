// Functions before and after their fixes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { project } from "../support/project.mjs";

const require = createRequire(import.meta.url);

/** A server with one route for each module, which hands two posted lists to the module's `run`. */
export function serving(modules, { extension = "js", limit = "1mb" } = {}) {
  const files = { "package.json": "{}" };
  const lines = ['const express = require("express");', "const app = express();", `app.use(express.json({ limit: "${limit}" }));`];
  Object.values(modules).forEach((text, number) => {
    files[`case${number}.${extension}`] = text;
    lines.push(`app.post("/${number}", (req, res) => res.json(require("./case${number}").run(req.body.a, req.body.b)));`);
  });
  return project({ ...files, "app.js": [...lines, "app.listen(3000);", ""].join("\n") });
}

/** Fixes each of `{ title: body of run(a, b) }` in one run of the program. */
export function fixAll(bodies, { rule, top = "", async = false, limit } = {}) {
  const modules = Object.values(bodies).map(
    (body) => `${top}exports.run = ${async ? "async " : ""}function (a, b) {\n  ${body}\n};\n`,
  );
  const [before, after] = [serving(modules, { limit }), serving(modules, { limit })];
  const options = ["--level", "note", "--rule", rule ?? "nested-loop"];
  const found = before.json(...options).findings;
  const patched = serving(modules, { limit });
  const input = patched.run(...options, "--diff", "--unsafe-fixes").stdout;
  if (input) assert.equal(spawnSync("git", ["apply"], { cwd: patched.root, input }).status, 0, input);
  const left = after.json(...options, "--fix", "--unsafe-fixes");
  assert.deepEqual(left.problems, []);
  assert.equal(after.run(...options, "--diff", "--unsafe-fixes").stdout, "", "a second run changes nothing");
  return Object.keys(bodies).map((title, number) => {
    const file = `case${number}.js`;
    assert.equal(patched.read(file), after.read(file), "the patch makes the same change");
    return {
      title,
      found: found.filter((finding) => finding.file === file),
      left: left.findings.filter((finding) => finding.file === file),
      before: before.read(file),
      after: after.read(file),
      load: () => [before, after].map((folder) => require(folder.path(file)).run),
    };
  });
}

export function assertFixed({ found, left, before, after }) {
  assert.ok(found.length > 0, "the code has a finding");
  assert.notEqual(after, before);
  assert.deepEqual(left.filter(({ severity }) => severity !== "note").map(({ message }) => message), [], after);
}
