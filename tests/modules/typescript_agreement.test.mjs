// Wherever TypeScript's language service finds an import's source, the resolver must name the same file. The service
// chooses each file's project and each import's conditions itself. Nothing is built.
import assert from "node:assert/strict";
import test from "node:test";
import ts from "typescript";
import { chooser, conditional, importing, install, nameOf, resolved, write } from "./workspaces.mjs";

const rounds = Number(process.env.ROUNDS ?? 3);
const sources = ["index.ts", "a.ts", "view.tsx", "a/index.ts", "b.mts", "c.cts", "lib/index.ts", "lib/x.ts", "lib/x.service.ts", "lib/deep/x.ts", "library.ts"];
const subpaths = ["", "/a", "/a.js", "/view.js", "/b.mjs", "/c.cjs", "/lib", "/lib/x", "/lib/x.js", "/lib/x.service", "/lib/deep/x.js"];
const members = ["one", "two"];

function optionsOf(random, up) {
  const folders = ["src", "generated", "src/lib", "gone"].map((name) => random.pick([`${up}${name}`, `\${configDir}/${name}`]));
  const targets = (ending) => [random.pick(folders), ...random.some(folders)].map((folder) => folder + ending);
  const paths = [["@/*", targets("/*")], ["@/lib/*", targets("/*")], ["@/*.js", targets("/lib/*.js")], ["@", targets("")], ["@/a", targets("/index.ts")], ["lib/*", targets("/deep/*")]];
  const [module, moduleResolution] = random.pick([["nodenext", "nodenext"], ["Node16", "Node16"], ["esnext", "bundler"], ["preserve", "bundler"]]);
  return Object.fromEntries([
    ...random.some([
      ["baseUrl", random.pick([up, `${up}src`, "${configDir}/src", null])],
      ["paths", Object.fromEntries(random.some(paths))],
      ["rootDirs", random.some(folders)],
      ["customConditions", ["custom"]],
    ]),
    ["module", module],
    ["moduleResolution", moduleResolution],
  ]);
}

function memberOf(random, name) {
  const output = random.pick(["dist", "target/js", "build/node"]);
  const built = ["index.js", "a.js", "b.mjs", "c.cjs", "lib/x.js"].map((file) => `./${output}/${file}`);
  // TypeScript passes over a `null`, and over the missing output of a project that it does not refer to. Node does not.
  const targets = random.pick([built, built, ["./generated/a.ts", "./src/a.ts", "./src/lib/x.ts"]]);
  const exact = () => conditional(random, targets, ["import", "require", "custom", "browser", "default"], { hides: false });
  const parents = ["@acme/config/base.json", "@acme/config/base", "@acme/config", "../config/base", "./tsconfig.base.json"];
  const config = (include, more) => ({
    extends: random.pick([undefined, random.pick(parents), random.some(parents)]),
    compilerOptions: { ...optionsOf(random, "./"), noLib: true, types: [], jsx: "preserve", composite: true, ...more },
    include,
    references: name === "one" ? [{ path: "../two" }] : [],
  });
  const main = config(random.pick([["src"], ["src/**/*"], ["./src/**/*.ts", "src/**/*.tsx", "src/*.mts", "src/*.cts"]]), { rootDir: "src", outDir: output });
  const tools = config(["tools"], { outDir: "tools-out" });
  const configs = random.pick([
    { "tsconfig.json": { ...main, references: [...main.references, { path: "./tsconfig.tools.json" }] } },
    { "tsconfig.json": { files: [], references: [{ path: "./tsconfig.tools.json" }, { path: "./tsconfig.app.json" }] }, "tsconfig.app.json": main },
  ]);
  return {
    ...configs,
    "tsconfig.tools.json": tools,
    "tsconfig.base.json": { compilerOptions: optionsOf(random, "./") },
    "package.json": {
      name,
      type: random.pick(["module", undefined]),
      main: random.pick(built),
      exports: random.pick([undefined, { ".": exact(), "./a": exact(), "./lib/*": `./${output}/lib/*.js` }]),
      imports: { "#a": exact(), "#lib/*": random.pick(["./src/lib/*.js", `./${output}/lib/*.js`]) },
      devDependencies: { "@acme/config": "*" },
    },
  };
}

function workspaceOf(random) {
  const files = {
    "package.json": { workspaces: ["packages/*"], devDependencies: { library: "^1.0.0" } },
    "packages/config/package.json": { name: "@acme/config", tsconfig: random.pick([undefined, "base.json"]) },
    "packages/config/base.json": { compilerOptions: optionsOf(random, "../one/") },
    "packages/config/tsconfig.json": { compilerOptions: optionsOf(random, "../two/") },
  };
  const specifiers = [
    ...[".", "../src", "@", "src", ...members].flatMap((start) => subpaths.map((subpath) => start + subpath)),
    ...subpaths.slice(1).flatMap((subpath) => [subpath.slice(1), subpath.replace("/", "#")]),
    "library",
  ];
  for (const name of members) {
    const own = memberOf(random, name);
    for (const folder of ["src", "generated"]) {
      for (const source of random.some(sources)) own[`${folder}/${source}`] = "export {};";
    }
    // Where a manifest's target is missing, TypeScript tries the next condition, and Node fails.
    for (const target of ["src/index.ts", "src/a.ts", "src/b.mts", "src/c.cts", "src/lib/x.ts", "generated/a.ts"]) own[target] = "export {};";
    for (const user of ["src/user.ts", "src/user.mts", "src/user.cts", "tools/user.ts"]) {
      own[user] = importing(specifiers, ['export * from "…";', 'import("…");', 'import _ = require("…");']);
    }
    for (const [file, value] of Object.entries(own)) files[`packages/${name}/${file}`] = value;
  }
  return { folder: write(files), users: Object.keys(files).filter((name) => name.includes("/user.")) };
}

function languageService() {
  const nothing = () => undefined;
  const watch = () => ({ close: nothing });
  return new ts.server.ProjectService({
    host: { ...ts.sys, watchFile: watch, watchDirectory: watch, setTimeout: nothing, clearTimeout: nothing, setImmediate: nothing, clearImmediate: nothing },
    logger: new Proxy({}, { get: () => nothing }),
    cancellationToken: ts.server.nullCancellationToken,
    useSingleInferredProject: true,
    useInferredProjectPerProjectRoot: false,
    session: undefined,
  });
}

/** For each line of the file, the source that it imports, or undefined. */
function foundByTypeScript(service, file) {
  service.openClientFile(file);
  const program = service.getDefaultProjectForFile(ts.server.toNormalizedPath(file), true).getLanguageService().getProgram();
  return program.getSourceFile(file).statements.map((statement) => {
    const specifier = statement.moduleSpecifier ?? statement.moduleReference?.expression ?? statement.expression.arguments[0];
    return program.getTypeChecker().getSymbolAtLocation(specifier)?.declarations?.[0].fileName;
  });
}

for (let seed = 1; seed <= rounds; seed++) {
  test(`workspace ${seed}`, () => {
    const { folder, users } = workspaceOf(chooser(seed));
    const before = resolved(folder);
    install(folder, "library");
    const after = resolved(folder);
    const service = languageService();
    const differences = [];
    let files = 0;
    for (const user of users) {
      const lines = folder.read(user).split("\n");
      foundByTypeScript(service, folder.path(user)).forEach((found, index) => {
        if (found === undefined) return;
        const [place, expected] = [`${user}:${index + 1}`, nameOf(folder, found)];
        if (expected !== "") files++;
        if (before.get(place) !== expected || after.get(place) !== expected) {
          differences.push(`${place} ${lines[index]} is "${expected}", not "${before.get(place)}" or "${after.get(place)}"`);
        }
      });
    }
    assert.deepEqual(differences, []);
    assert.ok(files > 100, `TypeScript found only ${files} files`);
  });
}
