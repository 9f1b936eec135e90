import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { repository } from "./project.mjs";

/** The first block of code in that language on a page of docs/, so that tests run what the manual shows. */
export function codeBlock(page, language) {
  const text = fs.readFileSync(path.join(repository, "docs", page), "utf8");
  const block = text.split(`\`\`\`${language}\n`)[1]?.split("```")[0];
  assert.ok(block, `docs/${page} has no block of ${language}`);
  return block;
}
