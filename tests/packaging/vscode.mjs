// For `.ci/full vscode`: the packed extension in a real editor. SCREENSHOT names a file for the picture in the docs.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import test, { after } from "node:test";
import { environment, program, project, repository, temporaryFolder } from "../support/project.mjs";

const { chromium } = createRequire(path.join(repository, "editors/vscode/"))("playwright-core");
const built = path.dirname(program);
const vsix = path.join(built, fs.readdirSync(built).find((name) => name.endsWith(".vsix")));

const app = `const express = require("express");

const app = express();
app.use(express.json({ limit: "1mb" }));

app.post("/contacts/new", (req, res) => {
  const known = req.body.known.map(String);
  res.json(req.body.emails.filter((email) => !known.includes(email)));
});

app.listen(3000);
`;

const find = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
// code-server needs the Node.js that was installed with it.
const PATH = path.dirname(find("code-server")) + path.delimiter + environment.PATH;
const executablePath = find("chromium");
const browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--disable-gpu"] });
after(() => browser.close());

async function openEditor(t, folder, settings) {
  const home = project({
    "config.yaml": "auth: none\n",
    "data/User/settings.json": JSON.stringify({
      "workbench.startupEditor": "none",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "chat.disableAIFeatures": true,
      "editor.minimap.enabled": false,
      "extensions.autoCheckUpdates": false,
      "typescript.disableAutomaticTypeAcquisition": true,
      "javascript.validate.enable": false,
      ...settings,
    }),
  });
  const options = { env: { ...environment, PATH, HOME: temporaryFolder(), EXTENSIONS_GALLERY: "{}" } };
  const common = ["--config", home.path("config.yaml"), "--user-data-dir", home.path("data")];
  common.push("--extensions-dir", home.path("extensions"));
  execFileSync("code-server", [...common, "--install-extension", vsix], options);
  const quiet = ["--disable-telemetry", "--disable-update-check"];
  const server = spawn("code-server", [...common, ...quiet, "--bind-addr", "127.0.0.1:0"], { ...options, detached: true });
  const page = await browser.newPage({ viewport: { width: 1100, height: 480 } });
  t.after(async () => {
    await page.close();
    process.kill(-server.pid);
    await once(server, "exit");
  });
  const address = await new Promise((resolve, reject) => {
    let printed = "";
    server.stdout.on("data", (text) => {
      const match = /http:\/\/127\.0\.0\.1:\d+\//.exec((printed += text));
      if (match) resolve(match[0]);
    });
    server.once("exit", () => reject(new Error(printed)));
  });
  page.setDefaultTimeout(180_000);
  await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
  await page.goto(`${address}?folder=${encodeURIComponent(folder.root)}`);
  await page.getByRole("treeitem", { name: "app.js" }).click();
  await page.locator(".view-line", { hasText: "includes" }).waitFor();
  return page;
}

// The editor forgets a request that comes before its extensions have started.
async function retried(action, result) {
  for (let tries = 0; tries < 60 && !(await result.isVisible()); tries++) {
    await action();
    await result.waitFor({ timeout: 5000 }).catch(() => {});
  }
  assert.ok(await result.isVisible());
}

test("the bundled program gives a cost, a diagnostic, a hover and a quick fix", async (t) => {
  const folder = project({ "package.json": "{}", "app.js": app });
  const page = await openEditor(t, folder, { "security.workspace.trust.enabled": false });
  await page.locator(".squiggly-error").waitFor();
  await page.locator(".codelens-decoration", { hasText: /POST.\/contacts\/new:.stalls.about/ }).waitFor();

  const scan = page.locator(".view-line span span", { hasText: "includes" });
  await scan.hover({ force: true });
  await page.locator(".monaco-hover", { hasText: /nested-loop/ }).filter({ hasText: "while serving" }).waitFor();
  await retried(async () => {
    await page.keyboard.press("Escape");
    await scan.click({ force: true });
    await page.keyboard.press("Control+.");
  }, page.locator(".action-widget").getByText("Fix: index"));
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await page.keyboard.press("Enter");
  await page.locator(".view-line", { hasText: "knownSet.has" }).waitFor();
  await page.locator(".squiggly-error").waitFor({ state: "detached" });
});

test("the project's own program starts only once the workspace is trusted", async (t) => {
  const own = `node_modules/stallcheck-${process.platform}-${process.arch}/bin/stallcheck`;
  const folder = project({
    "package.json": "{}",
    "app.js": app,
    "node_modules/stallcheck/launcher.cjs": "",
    [own]: '#!/bin/sh\ntouch "$0.started"\nexec "$0.real" "$@"\n',
  });
  fs.chmodSync(folder.path(own), 0o755);
  fs.symlinkSync(program, folder.path(`${own}.real`));
  const page = await openEditor(t, folder, { "security.workspace.trust.startupPrompt": "never" });
  // The editor's own extension for JavaScript is started by the same event.
  await page.locator(".view-line span span", { hasText: "includes" }).click({ force: true });
  const hover = page.locator(".monaco-hover", { hasText: /any|loading/ });
  await retried(() => page.keyboard.press("Control+k").then(() => page.keyboard.press("Control+i")), hover);
  assert.ok(!fs.existsSync(folder.path(`${own}.started`)));

  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await page.locator('.statusbar-item[aria-label*="Errors: 1"]').waitFor();
  assert.ok(fs.existsSync(folder.path(`${own}.started`)));
});
