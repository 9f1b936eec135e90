// Names that only a framework or a package manager gives, each of which must lead from a route to a blocking call.
import assert from "node:assert/strict";
import test from "node:test";
import { write } from "./workspaces.mjs";

const helper = 'import fs from "node:fs";\nexport function load() {\n  fs.readFileSync("a");\n}\n';
const route = (imports, express = "express") => `import express from "${express}";\n${imports}\nexpress().get("/", () => load());\n`;
const through = (specifier) => route(`import { load } from "${specifier}";`);
const depends = (dependencies, more) => ({ dependencies, ...more });

// The blocking call is in the last file of each.
const cases = {
  "SvelteKit's $lib": { "package.json": depends({ "@sveltejs/kit": "2" }), "src/app.js": through("$lib/load"), "src/lib/load.js": helper },
  "an alias that svelte.config.js computes": {
    "svelte.config.js": 'const config = { kit: { alias: { $db: path.resolve(__dirname, "store") } } };\nexport default config;',
    "src/app.js": through("$db/load"),
    "store/load.js": helper,
  },
  "Nuxt's root": { "nuxt.config.ts": "export default defineNuxtConfig({});", "server/app.ts": through("~~/lib/load"), "lib/load.ts": helper },
  "Nuxt's auto-imports": { "package.json": depends({ nuxt: "3" }), "server/app.ts": route(""), "server/utils/files.ts": helper },
  "Nuxt's #imports": { "package.json": depends({ nuxt: "3" }), "server/app.ts": through("#imports"), "server/utils/files.ts": helper },
  "module-alias": {
    "package.json": depends({ "module-alias": "2" }, { _moduleAliases: { "@lib": "lib" } }),
    "app.js": through("@lib/load"),
    "lib/load.js": helper,
  },
  "Deno's import map": {
    "deno.json": { imports: { "@/": "./lib/", web: "npm:express@4" } },
    "app.ts": route('import { load } from "@/load.ts";', "web"),
    "lib/load.ts": helper,
  },
  "Deno's npm: specifier": { "app.ts": route('import { load } from "./load.ts";', "npm:express@^4.18"), "load.ts": helper },
  "Meteor's absolute path": { "package.json": {}, "server/main.js": through("/imports/load"), "imports/load.js": helper },
  "a Meteor package": {
    "package.json": {},
    "packages/files/package.js": 'Package.describe({ name: "acme:files" });\nPackage.onUse((api) => api.mainModule("load.js", "server"));',
    "server/main.js": through("meteor/acme:files"),
    "packages/files/load.js": helper,
  },
  "an npm: alias": { "package.json": depends({ web: "npm:express@4" }), "app.js": route('import { load } from "./load.js";', "web"), "load.js": helper },
  "a stray package named like a dependency": {
    "package.json": depends({ express: "^4.0.0" }),
    "examples/fake/package.json": { name: "express", version: "4.0.0" },
    "examples/fake/index.js": "export default () => ({ get() {} });",
    "app.js": through("./load.js"),
    "load.js": helper,
  },
  "a pnpm workspace": {
    "pnpm-workspace.yaml": "packages:\r\n  - 'libs/*'\r\n",
    "package.json": depends({ files: "workspace:*" }),
    "copy/package.json": { name: "files" },
    "copy/index.js": "export function load() {}",
    "libs/files/package.json": { name: "files", main: "dist/index.js" },
    "app.js": through("files"),
    "libs/files/src/index.ts": helper,
  },
};

for (const [name, files] of Object.entries(cases)) {
  test(name, () => assert.deepEqual(write(files).findings(), [`${Object.keys(files).at(-1)}:3 warning sync-call`]));
}
