// Usage: node collect.mjs FOLDER... > patterns.jsonl
// Prints each distinct regex literal of the JavaScript files below the folders.
import fs from "node:fs";
import path from "node:path";
import { tokenizer } from "acorn";

const lines = new Set();
for (const folder of process.argv.slice(2)) {
  for (const name of fs.readdirSync(folder, { recursive: true }).sort()) {
    if (!/(?<!min)\.[cm]?js$/.test(name)) continue;
    try {
      for (const { type, value } of tokenizer(fs.readFileSync(path.join(folder, name), "utf8"), { ecmaVersion: "latest" })) {
        if (type.label === "regexp") lines.add(JSON.stringify({ source: value.pattern, flags: value.flags }));
      }
    } catch (error) {
      console.error(`${name}: ${error.message}`);
    }
  }
}
console.log([...lines].join("\n"));
