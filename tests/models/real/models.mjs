// The shipped models, and the real packages that `.ci/full models` has installed to compare them with.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { repository } from "../../support/project.mjs";

const top = path.resolve(process.env.REAL_PACKAGES ?? path.join(repository, "build-models"));

/** For each pinned package, the folder whose node_modules holds it. */
export const installed = new Map(
  ["priced", "servers"].flatMap((name) => {
    const folder = path.join(top, name);
    const { dependencies } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
    // A bare name is resolved from the module that imports it.
    fs.writeFileSync(path.join(folder, "load.mjs"), "export default (name) => import(name);\n");
    return Object.keys(dependencies).map((dependency) => [dependency, folder]);
  }),
);

export const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

const folderOf = (specifier) => installed.get(packageOf(specifier)) ?? path.join(top, "servers");

export async function load(specifier) {
  const { default: importThere } = await import(pathToFileURL(path.join(folderOf(specifier), "load.mjs")));
  return importThere(specifier);
}

export const requireReal = (specifier) => createRequire(path.join(folderOf(specifier), "load.mjs"))(specifier);

const { parse } = await load("smol-toml");
const { expand } = requireReal("braces");
const folder = path.join(repository, "rules/models");

/** Every `[[api]]`. `groups` has a list of plain paths for each path that is written with braces. */
export const apis = fs.readdirSync(folder).flatMap((file) =>
  (parse(fs.readFileSync(path.join(folder, file), "utf8")).api ?? []).map((api) => ({
    ...api,
    file,
    // Parentheses would keep `braces` from splitting at commas.
    groups: [api.path].flat().map((text) => expand(text.replaceAll("()", "§")).map((one) => one.replaceAll("§", "()"))),
  })),
);
