// Each folder of cases/ is a project. A line that ends in `// expect: RULE` must have a warning or error of that rule,
// and no other line may. `// needs: HEADER` skips a case whose library is not installed.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { project } from "../support/project.mjs";

const cases = fileURLToPath(new URL("cases", import.meta.url));

function isInstalled(header) {
  const folders = ["", ...fs.readdirSync("/usr/include").filter((name) => name.includes("-linux-"))];
  return folders.some((folder) => fs.existsSync(path.join("/usr/include", folder, header)));
}

function read(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
}

for (const name of fs.readdirSync(cases)) {
  const files = read(path.join(cases, name));
  const needed = Object.values(files).flatMap((text) => [...text.matchAll(/\/\/ needs: (\S+)/g)].map((match) => match[1]));
  const missing = needed.filter((header) => !isInstalled(header));

  test(name, { skip: missing.length > 0 && `not installed: ${missing.join(", ")}` }, () => {
    const expected = Object.entries(files).flatMap(([file, text]) =>
      text.split("\n").flatMap((line, index) => {
        const rules = /\/\/ expect: (.*)/.exec(line)?.[1].split(", ") ?? [];
        return rules.map((rule) => `${file}:${index + 1} ${rule}`);
      }),
    );
    const report = project(files).json("check", "--no-cache", "--level", "warning");
    assert.deepEqual(report.problems, []);
    assert.deepEqual(report.findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort(), expected.sort());
  });
}
