// Wherever Node can load an import, the resolver must name the same file, before and after `npm install`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chooser, conditional, importing, install, nameOf, resolved, write } from "./workspaces.mjs";

const rounds = Number(process.env.ROUNDS ?? 3);
const modules = ["index.js", "a.js", "a.cjs", "a.mjs", "a.ts", "a/index.js", "b.ts", "b/index.js", "lib/index.js", "lib/x.js", "lib/x.y.js", "lib/deep/x.js", "esm/x.js", "esm/deep/x.js", "main.js"];
const conditions = ["import", "require", "node", "default", "browser", "types", "development", "source"];
const subpaths = ["", "/a", "/a.js", "/b", "/lib", "/lib/", "/lib/x", "/lib/x.js", "/lib/x.y", "/lib/deep/x", "/lib/deep/x.js", "/inner"];
const folders = { one: "packages/one", "@acme/two": "packages/two", three: "packages/three", four: "vendor/four" };
const names = [...Object.keys(folders), "renamed", "library", "events"];

function packageOf(random, name) {
  const present = random.some(modules);
  const exact = () => conditional(random, present.map((file) => `./${file}`), conditions);
  const pattern = (ending) => conditional(random, [`./lib/*${ending}`, `./esm/*${ending}`], conditions);
  const table = (start) => [[`${start}a`, exact()], [`${start}lib/*`, pattern(".js")], [`${start}lib/*.js`, pattern(".js")], [`${start}lib/deep/*`, pattern("")], [`${start}*`, pattern(".js")]];
  const manifest = {
    name,
    version: "1.0.0",
    type: random.pick(["module", "commonjs", undefined]),
    main: random.pick([undefined, "main", "./main.js", "lib", "lib/x.js", "gone.js"]),
    module: random.pick([undefined, "esm/x.js"]),
    exports: random.pick([undefined, exact(), Object.fromEntries(random.some([[".", exact()], ...table("./")]))]),
    imports: Object.fromEntries([...random.some(table("#")), ["#other", conditional(random, [...names, "./a.js"], conditions)]]),
  };
  return { manifest, present };
}

function workspaceOf(random) {
  const files = {
    "package.json": { workspaces: ["packages/*"], dependencies: { four: "file:vendor/four", renamed: "file:./vendor/four" }, devDependencies: { library: "^1.0.0" } },
    "examples/stray/package.json": { name: "library", version: "1.0.0" },
    "examples/stray/index.js": "",
    "examples/copy/package.json": { name: "one", version: "1.0.0" },
    "examples/copy/index.js": "",
  };
  const links = {};
  const specifiers = [
    ...[".", "../one", "./linked", "./linked.js", ...names].flatMap((start) => subpaths.map((subpath) => start + subpath)),
    ...["#other", ...subpaths.slice(1).map((subpath) => subpath.replace("/", "#")), "./a.js?v=2", "node:events"],
  ];
  for (const [name, folder] of Object.entries(folders)) {
    const { manifest, present } = packageOf(random, name);
    const dependencies = Object.fromEntries(random.some(["one", "@acme/two", "three"]).map((other) => [other, random.pick(["*", "^1.0.0", "1.x"])]));
    files[`${folder}/package.json`] = { ...manifest, ...(name === "four" ? {} : { dependencies }) };
    files[`${folder}/inner/package.json`] = { main: "../main.js" };
    for (const file of present) files[`${folder}/${file}`] = "";
    files[`${folder}/user.cjs`] = importing(specifiers, ['require("…");', 'import("…");']);
    files[`${folder}/user.js`] = importing(specifiers, ['import "…";', 'require("…");']);
    links[`${folder}/linked`] = random.pick(["../three", "../../vendor/four", "linked"]);
    links[`${folder}/linked.js`] = random.pick(["lib/x.js", "linked/a.js"]);
  }
  return { folder: write(files, links), users: Object.keys(files).filter((name) => /user\.c?js$/.test(name)) };
}

// Only a flag gives `import.meta.resolve` its second parameter.
function resolveImports(pairs) {
  const script = `const pairs = JSON.parse((await import("node:fs")).readFileSync(0));
    console.log(JSON.stringify(pairs.map((pair) => { try { return import.meta.resolve(...pair); } catch { return null; } })));`;
  const flags = ["--experimental-import-meta-resolve", "--no-deprecation", "--input-type=module", "--eval", script];
  return JSON.parse(spawnSync(process.execPath, flags, { input: JSON.stringify(pairs), encoding: "utf8", maxBuffer: 1 << 28 }).stdout);
}

function loadedByNode(folder, file) {
  const lines = folder.read(file).split("\n");
  const specifiers = lines.map((line) => line.split('"')[1]);
  const urls = resolveImports(specifiers.map((specifier) => [specifier, pathToFileURL(folder.path(file))]));
  return lines.map((line, index) => {
    try {
      if (line.startsWith("require")) return createRequire(folder.path(file)).resolve(specifiers[index]);
      if (urls[index].startsWith("node:")) return urls[index];
      return fs.statSync(fileURLToPath(urls[index])).isFile() ? fs.realpathSync(fileURLToPath(urls[index])) : null;
    } catch {
      return null;
    }
  });
}

process.noDeprecation = true;
for (let seed = 1; seed <= rounds; seed++) {
  test(`workspace ${seed}`, () => {
    const { folder, users } = workspaceOf(chooser(seed));
    const before = resolved(folder);
    install(folder, "library");
    const after = resolved(folder);
    const differences = [];
    let files = 0;
    for (const user of users) {
      const lines = folder.read(user).split("\n");
      loadedByNode(folder, user).forEach((loaded, index) => {
        if (loaded === null) return;
        const [place, expected] = [`${user}:${index + 1}`, nameOf(folder, loaded)];
        if (expected !== "") files++;
        if (before.get(place) !== expected || after.get(place) !== expected) {
          differences.push(`${place} ${lines[index]} loads "${expected}", not "${before.get(place)}" or "${after.get(place)}"`);
        }
      });
    }
    assert.deepEqual(differences, []);
    assert.ok(files > 200, `Node loaded only ${files} files`);
  });
}
