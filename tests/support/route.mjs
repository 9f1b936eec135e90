// Small servers for tests that are about something other than the analysis.

/** Statements, each of which gives one `sync-call` finding in a route. */
export const warns = 'fs.readFileSync("page.html");';
export const errs = 'cp.execSync("ls");';

/** An Express server with one route, whose statements start on line 4. */
export function server(...statements) {
  return [
    'const fs = require("fs"), cp = require("child_process");',
    'const app = require("express")();',
    'app.get("/page", function page(req, res) {',
    ...statements.map((statement) => `  ${statement}`),
    "});",
    "app.listen(3000);",
    "",
  ].join("\n");
}

/** A route in app.js that reaches a blocking call on line 3 of lib/load.js. */
export const acrossFiles = {
  "package.json": "{}",
  "app.js": server('require("./lib/load").load();'),
  "lib/load.js": `const fs = require("fs");\nexports.load = function load() {\n  ${warns}\n};\n`,
};
