// Random workspaces, in which every package imports a spread of specifiers, one on each line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { environment, program, project, randomInts } from "../support/project.mjs";

export function chooser(seed) {
  const below = randomInts(seed * 7919);
  const pick = (list) => list[below(list.length)];
  const some = (list) =>
    list
      .filter(() => below(3) > 0)
      .map((item) => [below(1000), item])
      .sort(([left], [right]) => left - right)
      .map(([, item]) => item);
  return { below, pick, some };
}

/** A value of `exports` or `imports`: a target, or conditions nested around targets. */
export function conditional(random, targets, conditions, { hides = true, depth = 0 } = {}) {
  const shape = random.below(depth === 0 ? 4 : 12);
  if (shape === 11 && hides) return null;
  if (shape === 10) return [random.pick(targets), random.pick(targets)];
  if (shape > 2 || depth === 2) return random.pick(targets);
  return Object.fromEntries(random.some(conditions).map((name) => [name, conditional(random, targets, conditions, { hides, depth: depth + 1 })]));
}

/** Each specifier in each form, such as `require("…")`. */
export function importing(specifiers, forms) {
  return forms.flatMap((form) => specifiers.map((specifier) => form.replace("…", specifier))).join("\n");
}

/** Files that are not text are written as JSON. `links` maps each symbolic link to its target. */
export function write(files, links = {}) {
  const texts = Object.entries(files).map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  const folder = project(Object.fromEntries(texts));
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, folder.path(name));
  return folder;
}

/** Has npm link the workspace's members and its `file:` dependencies. `library` stands in for one from a registry. */
export function install(folder, library) {
  const manifest = folder.read("package.json");
  folder.write({ "package.json": JSON.stringify({ ...JSON.parse(manifest), devDependencies: {} }) });
  const options = ["--offline", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"];
  const result = spawnSync("npm", ["install", ...options], { cwd: folder.root, env: environment, encoding: "utf8" });
  assert.equal(result.status, 0, result.stderr);
  folder.write({ "package.json": manifest, [`node_modules/${library}/index.js`]: "", [`node_modules/${library}/index.d.ts`]: "export {};" });
}

/** What the product's resolver gives each import, by "file:line": a file, or "" for a library or nothing. */
export function resolved(folder) {
  const result = spawnSync(path.join(path.dirname(program), "modules_probe"), [folder.root], { encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(result.status, 0, result.stderr);
  const texts = new Map();
  const answers = new Map();
  for (const row of result.stdout.split("\n").filter(Boolean)) {
    const [file, offset, , target] = row.split("\t");
    if (!texts.has(file)) texts.set(file, folder.read(file));
    answers.set(`${file}:${texts.get(file).slice(0, Number(offset)).split("\n").length}`, target);
  }
  return answers;
}

/** A real resolver's answer in the terms of `resolved`. */
export function nameOf(folder, file) {
  const name = path.relative(folder.root, file);
  return !path.isAbsolute(file) || name.includes("node_modules/") ? "" : name;
}
