import assert from "node:assert/strict";
import test from "node:test";
import { project } from "../support/project.mjs";

const reading = (flag = "") => `---\nimport fs from "node:fs"; ${flag}\nconst text: string = fs.readFileSync("a --- b", "utf8");\n---\n<p>{text} isn't code</p>\n`;
const endpoint = (flag = "") => `import fs from "node:fs"; ${flag}\nexport const GET = () =>\n  new Response(fs.readFileSync("a"));\n`;
const site = (output, files) =>
  project({
    "package.json": '{"dependencies": {"astro": "5", "@astrojs/node": "9"}}',
    "astro.config.mjs": `export default defineConfig({ output: "${output}" });`,
    ...files,
  });

test("only what is rendered on demand serves; the rest runs once, in the build", () => {
  const files = Object.fromEntries(
    Object.entries({ built: "export const prerender = true;", live: "export const prerender = false;", plain: "" }).flatMap(([name, flag]) => [
      [`src/pages/${name}.astro`, reading(flag)],
      [`src/pages/${name}.json.ts`, endpoint(flag)],
    ]),
  );
  const warned = (...names) => names.flatMap((name) => [`src/pages/${name}.astro:3 warning sync-call`, `src/pages/${name}.json.ts:3 warning sync-call`]);
  assert.deepEqual(site("static", files).findings(), warned("live"));
  assert.deepEqual(site("server", files).findings(), warned("live", "plain"));
});

test("a page renders its components, and hands on the client's text", () => {
  const { findings, problems } = site("server", {
    "src/Card.astro": "\ufeff<!-- a card -->\r\n" + reading().replaceAll("\n", "\r\n"),
    "src/Plain.astro": "<hr>\n---\n",
    "src/middleware.ts": 'import { defineMiddleware } from "astro:middleware";\nexport const onRequest = defineMiddleware(({ url }) => /^(a+)+$/.test(url.pathname));',
    "src/pages/[id].astro": '---\nimport Card from "../Card.astro";\nif (/^(a+)+$/.test(Astro.params.id)) return Astro.redirect("/");\n---\n<Card />\n',
  }).json();
  assert.deepEqual(problems, []);
  assert.deepEqual(
    findings.map(({ file, line, severity, entry }) => `${file}:${line} ${severity} ${entry?.name}`),
    ["src/Card.astro:4 warning GET /[id]", "src/middleware.ts:2 error middleware", "src/pages/[id].astro:3 error GET /[id]"],
  );
});

test("the components of Vue and Svelte are counted as skipped", () => {
  const app = project({ "app.js": "", "a.vue": "", "b/c.svelte": "", "old/d.vue": "" });
  assert.equal(app.json("--exclude", "old").summary.componentFiles, 2);
  assert.match(app.run().stdout, /Skipped 3 Vue or Svelte components/);
});

test("a line of dashes in a template or a comment does not end the script", () => {
  const app = site("server", { "src/pages/a.astro": reading("const matter = `\n---\n`;"), "src/pages/b.astro": reading("/*\n---\n*/") });
  assert.deepEqual(app.findings(), ["src/pages/a.astro:5 warning sync-call", "src/pages/b.astro:5 warning sync-call"]);
});
