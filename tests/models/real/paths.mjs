// Run by `.ci/full models`. Every path that a model names in a pinned package must exist there.
import assert from "node:assert/strict";
import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { test } from "node:test";

import { apis, installed, load, packageOf } from "./models.mjs";
import { otherVersions } from "./other_versions.mjs";

const isPinned = (root) => installed.has(packageOf(root)) || isBuiltin(root);
const attempt = (promise) => promise.catch(() => undefined);

function memoized(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

/** The words of a package's files that have one of these endings. */
const wordsIn = (endings) =>
  memoized((name) => {
    const folder = path.join(installed.get(name), "node_modules", name);
    const words = new Set();
    for (const entry of fs.readdirSync(folder, { recursive: true, withFileTypes: true })) {
      if (!entry.isFile() || !endings.test(entry.name)) continue;
      for (const [word] of fs.readFileSync(path.join(entry.parentPath, entry.name), "utf8").matchAll(/[\w$]+/g))
        words.add(word);
    }
    return words;
  });
const declared = wordsIn(/\.d\.[cm]?ts$/);
const written = wordsIn(/\.[cm]?[jt]s$/);

const subpaths = memoized((name) => {
  const { exports = {} } = JSON.parse(fs.readFileSync(path.join(installed.get(name), "node_modules", name, "package.json")));
  return Object.keys(exports).filter((key) => /^\.\/[^*]+$/.test(key) && !key.endsWith(".json"));
});

const withDefault = (module) => (module ? [module, module.default].filter(Boolean) : []);
const modulesOf = memoized(async (root) => withDefault((await attempt(load(root))) ?? (await attempt(load(`${root}.js`)))));
// A model finds `name/part` as `name:` or `name:part`.
const partsOf = memoized(async (root) => {
  const parts = [];
  for (const key of isBuiltin(root) ? [] : subpaths(packageOf(root))) {
    const name = path.basename(key).split(".")[0];
    const modules = await modulesOf(path.join(packageOf(root), key));
    parts.push(...modules, { [name]: modules[0] }, { [name]: modules[1] });
  }
  return parts;
});

function namesOf(value) {
  const names = [];
  for (let at = Object(value); at && at !== Object.prototype; at = Object.getPrototypeOf(at))
    names.push(...Object.getOwnPropertyNames(at));
  return names;
}

function membersOf(value, name) {
  const pattern = new RegExp(`^${name.replaceAll("$", "\\$").replaceAll("*", ".*")}$`);
  return (name.includes("*") ? namesOf(value).filter((one) => pattern.test(one)) : [name]).flatMap((one) => {
    try {
      return value[one] ?? [];
    } catch {
      return [{}]; // a getter that needs an instance
    }
  });
}

const follow = (values, names) => names.reduce((at, name) => at.flatMap((value) => membersOf(value, name)), values);
const namesIn = (steps) => steps.split(/\.|\(\)/).filter(Boolean);
const isNamed = (words, name) => name.includes("*") || words.has(name);

/**
 * What stands before the first call is looked up in the loaded module, or among its declared types. Nothing is called,
 * so a name after a call needs only to be in the package's code.
 */
async function exists(root, steps) {
  const [head, ...rest] = steps.split("()");
  const names = namesIn(head);
  let values = follow(await modulesOf(root), names);
  if (values.length === 0) values = follow(await partsOf(root), names);
  if (values.length === 0 && names.length > 0) values = follow(await modulesOf(`${root}/${names[0]}`), names.slice(1));
  if (isBuiltin(root)) return values.length > 0;
  const name = packageOf(root);
  const typed = installed.has(`@types/${name}`) ? `@types/${name}` : name;
  const isType = () => rest.length > 0 && /^[A-Z]/.test(names.at(-1)) && names.every((one) => isNamed(declared(typed), one));
  return (values.length > 0 || isType()) && namesIn(rest.join(".")).every((one) => isNamed(written(name), one));
}

const split = (text) => [text.slice(0, text.indexOf(":")), text.slice(text.indexOf(":") + 1)];

for (const file of new Set(apis.map((api) => api.file))) {
  // In `{a,b}:{x,y}`, each of x and y needs only one of the packages, so all of those must be at hand.
  const groups = apis
    .filter((api) => api.file === file)
    .flatMap((api) => api.groups)
    .filter((group) => group.every((one) => !one.startsWith("<") && isPinned(split(one)[0])));
  if (groups.length === 0) continue;
  test(`${file}: ${new Set(groups.flat()).size} paths`, async () => {
    const missing = new Set();
    for (const group of groups) {
      const found = new Set();
      for (const [root, steps] of group.map(split)) {
        if (!found.has(steps) && (await exists(root, steps))) found.add(steps);
      }
      for (const one of group) {
        if (!found.has(split(one)[1]) && !otherVersions.some((pattern) => pattern.test(one))) missing.add(one);
      }
    }
    assert.equal([...missing].join(" "), "");
  });
}
