import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { project, repository } from "../support/project.mjs";

const top = path.join(repository, "fixtures");
const foldersIn = (folder) =>
  fs.readdirSync(folder).filter((name) => fs.statSync(path.join(folder, name)).isDirectory());

/** `forms` are paths, the blocking one first. */
export function shippedFixtures() {
  const names = foldersIn(top).flatMap((rule) => foldersIn(path.join(top, rule)).map((name) => `${rule}/${name}`));
  const isFixture = (name) => fs.existsSync(path.join(top, name, "fixture.toml"));
  return names.filter(isFixture).sort().map((name) => {
    const files = fs.readdirSync(path.join(top, name)).filter((file) => /^(blocking|fixed)/.test(file));
    const forms = files.sort().map((file) => path.join(top, name, file));
    return { name, rule: path.dirname(name), language: forms[0].endsWith(".cpp") ? "cxx" : "js", forms };
  });
}

export const shippedMeasurements = () => JSON.parse(fs.readFileSync(path.join(top, "measured.json"), "utf8"));

/** What `check` finds in a project that holds this form and `more` files. It must see the form's handler. */
export function findingsOf(form, more = {}) {
  const folder = project(more);
  const inFolder = fs.statSync(form).isDirectory();
  fs.cpSync(form, inFolder ? folder.root : folder.path(`server${path.extname(form)}`), { recursive: true });
  if (form.endsWith(".cpp")) {
    const command = {
      directory: folder.root,
      file: "server.cpp",
      arguments: ["c++", "-std=c++20", "-c", "server.cpp"],
    };
    folder.write({ "compile_commands.json": JSON.stringify([command]) });
  }
  const { findings, problems, summary } = folder.json("check");
  assert.deepEqual(problems, []);
  assert.ok(summary.entryPoints > 0, `no entry point was seen in ${form}`);
  return findings;
}
